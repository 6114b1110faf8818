"""What code computed, as a paper that a model's prose can be tied to."""

from collections.abc import Iterator, Sequence

from tieout.credit.deal.glossary import glossary
from tieout.credit.papers import WORKINGS, Paper
from tieout.credit.policy.records import Check, Compliance, Ratio
from tieout.markdown import inline


def workings(ratios: Sequence[Ratio], compliance: Compliance | None = None) -> Paper:
    # The matrix's ratios follow the policy's definitions, so they take the place of the default ones.
    by_name = {ratio.name: ratio for ratio in (*ratios, *(compliance.ratios if compliance else ()))}
    sections = {"Ratios": [_ratio(each) for each in by_name.values()]}
    if compliance:
        sections["Limits"] = [_check(each) for each in compliance.checks if each.status != "N/A"]
        sections["Sensitivities"] = list(_sensitivities(compliance))
    parts = (
        f"## {title}\n\n" + "".join(f"- {inline(line)}\n" for line in lines)
        for title, lines in sections.items()
        if lines
    )
    return Paper(name=WORKINGS, role="workings", text="\n".join(parts))


def _ratio(ratio: Ratio) -> str:
    working = f"Working: {ratio.working}" if ratio.pieces else ratio.working
    return f"{_with_initials(ratio.label)} is {ratio.shown}. {working}"


def _check(check: Check) -> str:
    room = f"; headroom {check.headroom}" if check.headroom else ""
    return f"{_with_initials(check.criterion)} is {check.value}; policy limit {check.limit}{room}: {check.status}."


def _sensitivities(compliance: Compliance) -> Iterator[str]:
    for each in compliance.sensitivities:
        against = f", against a limit of {each.limit}: {each.status}. The headroom is {each.headroom}"
        yield f"{each.scenario}: {_with_initials(each.ratio)} is {each.value}{against if each.limit else ''}."


def _with_initials(label: str) -> str:
    """Prose says "LTV" as often as "loan to value"."""
    initials = {glossary()[name].label: name.upper() for name in ("ltv", "ltc", "dscr")}
    return f"{label} ({initials[label]})" if label in initials else label
