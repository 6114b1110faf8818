"""A policy's `limits.json`, as the first release kept it, in today's records."""

import json
from typing import Any

from tieout.credit.deal.glossary import glossary
from tieout.credit.policy.records import Policy, Rule, Threshold


def migrated(data: bytes) -> tuple[str, Policy]:
    """The policy's name and rules. Raises ValueError if the file is damaged."""
    try:
        kept = json.loads(data)
        old = kept["policy"]
        rules = [*map(_limit, old["limits"]), *map(_rule, old["duties"])]
        return kept["source"], Policy(
            rules=rules, authorities=old["authorities"], definitions=old["definitions"]
        )
    except (LookupError, TypeError) as error:
        raise ValueError(str(error)) from error


def _rule(old: dict[str, Any]) -> Rule:
    return Rule(**{name: old[name] for name in ("criterion", "level", "rule", "applies_to")})


def _limit(old: dict[str, Any]) -> Rule:
    if old["unit"] == "rating":
        return _rule(old).model_copy(update={"question": f"Is the rating {old['shown']}?"})
    test = Threshold(**{**old, "measure": old["measure"] if old["measure"] in glossary() else ""})
    doubt = f"it is on another basis ({old['basis']})" if old["basis"] else ""
    return _rule(old).model_copy(update={"test": test, "party": old["whose"] or "borrower", "doubt": doubt})
