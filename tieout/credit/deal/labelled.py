"""The terms that a file states under a label."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tieout.credit.deal.fields import Field
from tieout.credit.deal.files import File
from tieout.credit.deal.labelled_figures import figures_of
from tieout.credit.deal.labels import facilities_in, facility_of, terms_labelled
from tieout.credit.deal.mentions import Footing, Mention, shortened, when
from tieout.credit.deal.parties import Parties, name_in, name_pattern
from tieout.credit.deal.pricing import floating_in
from tieout.credit.deal.quantities import quantities
from tieout.credit.deal.setting import Setting, above, period_in
from tieout.credit.deal.standing import placed
from tieout.credit.deal.vocabulary import Definition, cue, definitions, listed, says
from tieout.text.dates import period_marks
from tieout.text.sentences import sentences

_DEFINED = re.compile(r""" \((?:hereinafter,? )?(?:the )?["“][^()]*\)\.?$""")


def labelled(field: Field, file: File, parties: Parties) -> Iterator[Mention]:
    if cue("blank", r"\W*(?:{}(?:\W*$| \()|$)|\[.*\]$").match(field.value):
        return
    for definition in (definitions()[name] for name in _names(field, file, parties)):
        if definition.flow and _is_stub(field):
            continue
        read = _words if definition.measure in ("name", "words") else figures_of
        for mention, setting in read(definition, field, file):
            if kept := placed(replace(mention, facility=_facility(mention, field)), setting, file, parties):
                yield kept


def _names(field: Field, file: File, parties: Parties) -> list[str]:
    names = list(terms_labelled(field.label, parties.borrower))
    if field.passage.cells and (total := _totalled(field, names, file)) is not None:
        return total
    if field.column.lower() == "current" and says("proposed", *field.passage.headers):
        return [name for name in names if definitions()[name].group != "loan"]
    if names == ["margin"] and len(list(floating_in(field.value))) == 1:
        return ["pricing"]
    if "pricing" in names and "%" in field.value:
        names = ["pricing"]
    is_dated = period_marks(field.column.partition("(")[0]) and field.passage.cells
    if is_dated or says("statements", *above(field.passage)):
        # In a set of accounts, "margin", "interest" and "equity" are not the loan's.
        names = [
            name for name in names if definitions()[name].group not in ("loan", "party") and name != "cost"
        ]
        names = ["net_worth" if name == "equity" else name for name in names]
    elif field.label.lower() in listed("two_faced") and says("financials", *above(field.passage)):
        return []
    return names + [definitions()[name].as_multiple for name in names if definitions()[name].as_multiple]


def _totalled(field: Field, names: list[str], file: File) -> list[str] | None:
    """What a table's total is, from what it adds up. None for any other cell, and for a total of facilities."""
    if "amount" in names and says("whole", field.column) and says("other_debt", *field.passage.headers[1:2]):
        return []
    corner = field.passage.cells[0]
    if not cue("whole", r"{}(?i: uses)?:?").fullmatch(corner) or "%" in field.value:
        return None
    if not ("amount" in names or (field.label == corner and len(field.passage.cells) == 2)):
        return None
    rows, parts = [row.cells[0] for row in file.rows_beside(field.passage)], above(field.passage)
    if says("budget", *parts) or (says("funding", *parts) and says("bought", *rows)):
        return ["cost"]
    is_lent = any(says("loan", row) or facilities_in(row) for row in rows) and not says("funding", *parts)
    return None if is_lent else []


def _is_stub(field: Field) -> bool:
    """A last column that ends in another month than the years before it holds only part of one."""
    if field.column not in field.passage.headers[1:] or says("trailing", field.column):
        return False
    own, ends = when(period_in(field.column)), {when(period_in(each)) for each in field.passage.headers[1:]}
    earlier = {month for year, month in ends if (0, 0) < (year, month) < own}
    return len(earlier) == 1 and own[1] not in (*earlier, 12)


def _facility(mention: Mention, field: Field) -> str:
    if definitions()[mention.name].group != "loan" or mention.name in ("product", "base_rate"):
        return ""
    if says("whole", field.label, field.column):
        return mention.facility
    own = facility_of(field.label, field.column)
    is_one = len([each for each in quantities(field.value) if each.measure == "money"]) < 2
    return (own if is_one else "") or mention.facility or own or facility_of(*above(field.passage)[:2])


def _words(definition: Definition, field: Field, file: File) -> Iterator[tuple[Mention, Setting]]:
    value = _party(definition, field) if definition.group == "party" else field.value
    figures = quantities(value, file.decimal_comma)
    if (
        definition.name == "product"
        and figures
        and figures[0].measure == "money"
        and len(facilities_in(value)) < 2
    ):
        value = value[figures[0].end :].strip(" ,")
    if value and _can_be(definition.name, value, field):
        mention = Mention(definition.name, shortened(_DEFINED.sub("", value)), field.passage, Footing.LABEL)
        yield mention, Setting(f"{field.label} {field.column}")


def _party(definition: Definition, field: Field) -> str:
    """Under the heading "Borrower" may stand its name, or its history."""
    value = field.value[: next(sentences(field.value))[1]]
    if not field.headed or (
        len(value) <= 80 and not re.search(r"\b(?:is|are|was|were|has|have|had|will|owns?)\b", value)
    ):
        return name_in(value) if definition.measure == "name" else value
    opening = re.match(rf"({name_pattern()})(?: is| was| has| owns|, an?| \()", value)
    return opening[1] if opening and definition.measure == "name" else ""


def _can_be(name: str, value: str, field: Field) -> bool:
    figures = quantities(value)
    if name == "pricing":
        return any(each.measure == "percent" for each in figures) or any(floating_in(value))
    if name == "repayment":
        return not any(each.text == value for each in figures if each.measure != "percent")
    if name == "product":
        is_loan = says("loan", value) or bool(facilities_in(value)) or "type" in field.label.lower()
        return is_loan and not field.headed
    if name == "rating":
        return len(value) < 80 or not field.headed
    return bool(re.search(r"[^\W\d]{3}", value)) and all(2 * len(each.text) <= len(value) for each in figures)
