"""What a figure stands for: a fact, a covenant or a projection, and of which period."""

import re
from dataclasses import replace

from tieout.credit.deal.files import File
from tieout.credit.deal.labels import variant_of
from tieout.credit.deal.mentions import Mention, when
from tieout.credit.deal.ownership import is_anothers
from tieout.credit.deal.parties import Parties
from tieout.credit.deal.records import Kind
from tieout.credit.deal.setting import Setting, above
from tieout.credit.deal.units import MONEY, with_currency
from tieout.credit.deal.vocabulary import Definition, definitions, says
from tieout.evidence import Passage
from tieout.text.dates import period_marks

_FORECAST_YEAR = re.compile(r"(?:\b20|FY ?)\d\d(?:\d\d)? ?\(?[EFPBefp]\b|\b[Yy](?:ea)?r\.? ?\d\b")
_EARNED = ("noi", "revenue", "ebitda", "occupancy")
_ACTUAL_YEAR = re.compile(r"(?:\b20|FY ?)\d\d(?:\d\d)? ?\(?A\b")
_MONTHS = re.compile(r"(?i)(?<![\d.$€£])(?:[1-9]|1[01])[ -]?(?:mos?|mths?|months?)\b")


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
    if is_anothers(definition, mention.passage, setting, file, parties):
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
    # The year that is still running can have no full actuals.
    if when(setting.period)[0] > file.year or (
        definition.flow and not is_actual and setting.period == str(file.year)
    ):
        return "projection"
    if is_actual or says("closing", near):
        return "value"
    if definition.name in _EARNED and says("future", near) and not says("pro_forma", near, setting.earlier):
        return "projection"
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
