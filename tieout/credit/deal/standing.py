"""What a figure stands for: a fact, a covenant or a projection; of which period; and whose."""

import re
from dataclasses import dataclass, replace

from tieout.credit.deal.files import File
from tieout.credit.deal.labels import variant_of
from tieout.credit.deal.mentions import Mention, when
from tieout.credit.deal.parties import Parties
from tieout.credit.deal.records import Kind
from tieout.credit.deal.units import MONEY, with_currency
from tieout.credit.deal.vocabulary import Definition, cue, definitions, says
from tieout.evidence import Passage
from tieout.evidence.text.dates import period_marks

_FORECAST_YEAR = re.compile(r"(?:\b20|FY ?)\d\d(?:\d\d)? ?\(?[EFPBefp]\b|\b[Yy](?:ea)?r\.? ?\d\b")
_ACTUAL_YEAR = re.compile(r"(?:\b20|FY ?)\d\d(?:\d\d)? ?\(?A\b")
_MONTHS = re.compile(r"(?i)(?<![\d.$€£])(?:[1-9]|1[01])[ -]?(?:mos?|mths?|months?)\b")
# As a spreadsheet heads a column.
_MONTH_YEAR = re.compile(r"\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)-(?=[1-3]\d[AEF]?\b(?![-,]))")
# Labelled figures that stand above a table's own caption.
_EARLIER_LINES = re.compile(r"^.*: .*\d\S* (?=[A-Z][^\d:]*$)")


@dataclass(frozen=True)
class Setting:
    """The words around a figure."""

    near: str
    """Its label and header, or its clause."""
    period: str = ""
    earlier: str = ""
    """What came before in its sentence."""
    paragraph: tuple[str, ...] = ()
    """What came before that."""
    beside_limit: bool = False


def above(passage: Passage) -> list[str]:
    """What a passage stands under, the nearest first. A title, or a sentence that leads into nothing, tells little."""
    lead = _EARLIER_LINES.sub("", passage.lead.rpartition(". ")[2])
    lead = lead if len(lead) < 80 or not passage.cells or lead.endswith(":") else ""
    corner = "".join(passage.headers[:1])
    headings = passage.headings[:0:-1][:2] or passage.headings
    return [words for words in (passage.group, corner, lead, *headings) if words]


def placed(mention: Mention, setting: Setting, file: File, parties: Parties) -> Mention | None:
    """The mention with its kind, period and currency. None if it is not about this deal or this borrower."""
    definition = definitions()[mention.name]
    if (quantity := mention.quantity) and quantity.measure == "money":
        currency = file.code(mention.unit)
        is_bare = re.fullmatch(r"[-\d.,' ]+(?:thousand|[mb]illion)?", mention.value)
        value = with_currency(mention.value, currency) if is_bare else mention.value
        mention = replace(mention, value=value, quantity=replace(quantity, unit=currency or MONEY))
    if definition.group == "party":
        return mention
    if _is_anothers(definition, mention.passage, setting, file, parties):
        return None
    if definition.group == "loan":
        return replace(mention, variant=variant_of(setting.near) if mention.name != "amount" else "")
    if definition.flow and _is_interim(f"{setting.earlier} {setting.near} {setting.period}"):
        return None
    if not (kind := _kind(definition, mention.passage, setting, file)):
        return None
    pro_forma = kind == "value" and _is_pro_forma(definition, mention.passage, setting)
    if pro_forma and definition.group == "property" and mention.name != "ltv":
        # Of a building, "pro forma" means what is hoped for once it is let.
        kind, pro_forma = "projection", False
    variant = variant_of(setting.near) if definition.measure == "money" else ""
    period = setting.period if mention.name not in ("cost", "equity") or kind != "value" else ""
    return replace(mention, kind=kind, period=period, pro_forma=pro_forma, variant=variant)


def period_in(*texts: str) -> str:
    """The words for the period in the first of the texts that names one."""
    for text in (_MONTH_YEAR.sub(r"\1 20", each) for each in texts):
        if marks := [each for each in period_marks(text) if each.period.year or each.period.end_year]:
            trailing = cue("trailing").search(text)
            words = text[marks[-1].start : marks[-1].end]
            return f"{trailing[0]} {words}" if trailing and trailing[0] not in words else words
    return ""


def _is_anothers(
    definition: Definition, passage: Passage, setting: Setting, file: File, parties: Parties
) -> bool:
    if definition.group == "loan":
        parts = (part for part in above(passage) if part != file.title)
        return says("other_debt", setting.near) or any(map(_is_on_other_debt, parts))
    if says("other_asset", setting.near, setting.earlier, *above(passage)):
        return True
    if definition.name == "cost":
        # What was paid years ago is not what this deal costs.
        return 0 < when(setting.period)[0] < file.year - 1
    if definition.group != "accounts":
        theirs = cue("other_party", r"(?:The )?{}['’]s (?:\w+ )?(?:portfolio|properties|assets)").match
        return definition.name != "equity" and bool(theirs(setting.earlier))
    if re.search(r"(?i)\btarget\b", setting.near) and definition.measure == "money":
        return True
    if party := parties.last_named(setting.near) or parties.owner(setting.earlier, setting.paragraph):
        return party == "other"
    # Another file may be a guarantor's accounts from end to end.
    whole = () if file.paper.role == "teaser" else (*passage.headings, re.sub(r"[\W_]", " ", file.paper.name))
    for words in (file.caption_of(passage), *above(passage), *whole):
        if parties.last_named(words) or re.match(r"(?i)target\b", words):
            return not parties.names_borrower(words)
    return False


def _is_on_other_debt(heading: str) -> bool:
    """ "Interest rate and fees" is about the loan as well."""
    parts = re.split(r"(?i) and | & |, ", heading.rstrip(": ").rpartition(": ")[2])
    return all(says("other_debt", part) for part in parts) and not heading.endswith(".")


def _is_interim(words: str) -> bool:
    periods = [mark.period for mark in period_marks(words)]
    partial = any(each.quarter or each.half or 0 < each.months < 12 for each in periods)
    return bool(partial or says("interim", words) or _MONTHS.search(words)) and not says("trailing", words)


def _kind(definition: Definition, passage: Passage, setting: Setting, file: File) -> Kind | None:
    near, parts = setting.near, above(passage)
    if says("covenant", near) and not (definition.name == "cost" and says("projection", near)):
        return "covenant"
    is_actual = says("actual", near) or bool(_ACTUAL_YEAR.search(setting.period))
    if not is_actual and not setting.beside_limit and any(map(_is_on_covenants, parts)):
        # An amount there is as likely to be part of a definition.
        return "covenant" if definition.measure != "money" or not setting.earlier else None
    if definition.name in ("cost", "equity", "ltc"):
        # What a project will cost is an estimate by nature.
        return "projection" if says("stressed", near, *parts) else "value"
    if says("projection", near) or _FORECAST_YEAR.search(f"{near} {setting.period}"):
        return "projection"
    if when(setting.period)[0] > file.year:
        return "projection"
    if is_actual or says("closing", near):
        return "value"
    ahead = any(says("projection_part", part) and not says("actual", part) for part in parts)
    hoped = says("projection", setting.earlier.rpartition(", but the ")[2])
    supposed = says("shock", setting.earlier) and " would " in setting.earlier
    return "projection" if ahead or hoped or supposed else "value"


def _is_on_covenants(heading: str) -> bool:
    return says("covenant_part", heading) and not heading.endswith(".")


def _is_pro_forma(definition: Definition, passage: Passage, setting: Setting) -> bool:
    if definition.group == "asset" or (says("actual", setting.near) and not says("pro_forma", setting.near)):
        return False
    if definition.group == "accounts" and says("closing", setting.near):
        return True
    parts = (part for part in above(passage) if not says("actual", part))
    return says("pro_forma", setting.near, setting.earlier, *parts)
