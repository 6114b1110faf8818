"""Figures that are another loan's, another asset's or another party's."""

import re

from tieout.credit.deal.files import File
from tieout.credit.deal.mentions import when
from tieout.credit.deal.parties import Parties
from tieout.credit.deal.setting import Setting, above
from tieout.credit.deal.vocabulary import Definition, cue, says
from tieout.evidence import Passage

_HOLDINGS = (
    r"(?:The )?{}(?:['’]s (?:\w+ )?(?:portfolio|properties|assets)"
    r"|.* (?:owns|manages|holds|controls) (?!the |this |it ))"
)


def is_anothers(
    definition: Definition, passage: Passage, setting: Setting, file: File, parties: Parties
) -> bool:
    if definition.group == "loan":
        parts = (part for part in above(passage) if part != file.title)
        return says("other_debt", setting.near) or any(map(_is_on_other_debt, parts))
    if says("other_asset", setting.near, setting.earlier, *above(passage)):
        return True
    if definition.group != "accounts":
        return _is_another_assets(definition.name, setting, file)
    if (
        definition.name in ("leverage", "net_leverage")
        and says("senior", setting.near)
        and not says("whole", setting.near)
    ):
        return True
    # A credit score is always a person's, who stands behind the borrower.
    return definition.name != "credit_score" and _is_another_partys(
        definition, passage, setting, file, parties
    )


def _is_another_assets(name: str, setting: Setting, file: File) -> bool:
    if name == "cost":
        # What was paid years ago is not what this deal costs.
        return 0 < when(setting.period)[0] < file.year - 1
    theirs = cue("other_party", _HOLDINGS).match(setting.earlier)
    return name != "equity" and (bool(theirs) or says("other_holdings", setting.earlier))


def _is_another_partys(
    definition: Definition, passage: Passage, setting: Setting, file: File, parties: Parties
) -> bool:
    target = re.compile(r"(?!)" if parties.business else r"(?i)\btarget\b")
    if target.search(setting.near) and definition.measure == "money":
        return True
    if party := parties.last_named(setting.near) or parties.owner(setting.earlier, setting.paragraph):
        return party == "other"
    # Another file may be a guarantor's accounts from end to end.
    whole = () if file.paper.role == "teaser" else (*passage.headings, re.sub(r"[\W_]", " ", file.paper.name))
    for words in (file.caption_of(passage), *above(passage), *whole):
        if parties.last_named(words) or target.match(words):
            return not parties.names_borrower(words)
    return False


def _is_on_other_debt(heading: str) -> bool:
    """ "Interest rate and fees" is about the loan as well."""
    parts = re.split(r"(?i) and | & |, ", heading.rstrip(": ").rpartition(": ")[2])
    return all(says("other_debt", part) for part in parts) and not heading.endswith(".")
