"""The terms that a file states under a label."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tieout.credit.deal.fields import Field
from tieout.credit.deal.files import File
from tieout.credit.deal.headers import unit_of_header
from tieout.credit.deal.labels import facilities_in, facility_of, only_qualifies, terms_labelled
from tieout.credit.deal.mentions import Footing, Mention, shortened, when
from tieout.credit.deal.naming import (
    clause_after,
    facility_beside,
    follows_interest_only,
    is_a_part,
    is_former,
    is_in_series,
    is_interest_only,
    limit_after,
)
from tieout.credit.deal.parties import Parties, name_in, name_pattern
from tieout.credit.deal.pricing import as_spread, base_rate_in, floating_in
from tieout.credit.deal.quantities import Quantity, quantities, taken_as
from tieout.credit.deal.standing import Setting, above, period_in, placed
from tieout.credit.deal.vocabulary import Definition, cue, definitions, listed, says
from tieout.evidence.text.dates import period_marks
from tieout.evidence.text.sentences import sentences
from tieout.evidence.text.units import NO_UNIT, Unit, unit_in

Found = Iterator[tuple[Mention, Setting]]

_DEFINED = re.compile(r""" \((?:hereinafter,? )?(?:the )?["“][^()]*\)\.?$""")


def labelled(field: Field, file: File, parties: Parties) -> Iterator[Mention]:
    if cue("blank", r"\W*(?:{}(?:\W*$| \()|$)|\[.*\]$").match(field.value):
        return
    for definition in (definitions()[name] for name in _names(field, file, parties)):
        if definition.flow and _is_stub(field):
            continue
        read = _words if definition.measure in ("name", "words") else _figures
        for mention, setting in read(definition, field, file):
            if kept := placed(replace(mention, facility=_facility(mention, field)), setting, file, parties):
                yield kept


def _names(field: Field, file: File, parties: Parties) -> list[str]:
    names = list(terms_labelled(field.label, parties.borrower))
    if field.passage.cells and (total := _totalled(field, names, file)) is not None:
        return total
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


def _words(definition: Definition, field: Field, file: File) -> Found:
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
    if not field.headed or (len(value) <= 80 and not re.search(r"\b(?:is|was|has|are|will|owns)\b", value)):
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


def _figures(definition: Definition, field: Field, file: File) -> Found:
    """The first figure, and each later one that says what it is: "62% (covenant: 70%)" states two things."""
    value, end, unit = field.value, 0, _unit(field, file)
    found = quantities(value, file.decimal_comma)
    if definition.measure == "money" and unit == NO_UNIT and file.scales_figures:
        found = tuple(each for each in found if each.measure != "count")
    taken = (_as(definition, field, each, unit) for each in found)
    for quantity in (each for each in taken if each and not is_former(value[: each.start])):
        before, after = value[end : quantity.start], value[quantity.end :]
        facility = facility_beside(before, after) if definition.group == "loan" else ""
        clause = re.split(r"[;,(]", before)[-1] if end else before
        if not (
            facility or _says_what(definition, clause, after) if end else _is_own(definition, field, before)
        ):
            return
        if (definition.group == "accounts" and is_in_series(after)) or is_a_part(definition.name, after):
            return
        end = quantity.end
        if definition.name == "margin" or not cue("otherwise", r" ?{}").match(after):
            # A tenor's extensions belong with it.
            words = (
                shortened(value, 160)
                if definition.name == "tenor" and not (before or facility)
                else quantity.text
            )
            mention = Mention(
                definition.name, words, field.passage, Footing.LABEL, quantity, facility=facility
            )
            yield mention, _setting(definition, field, file, clause, after)


def _says_what(definition: Definition, clause: str, after: str) -> bool:
    dated = period_marks(clause) or period_marks(clause_after(after))
    qualified = (
        dated
        or limit_after(after)
        or says("pro_forma", clause_after(after))
        or any(says(key, clause) for key in ("covenant", "projection", "pro_forma"))
    )
    return definition.group != "loan" and only_qualifies(clause) and bool(qualified)


def _is_own(definition: Definition, field: Field, before: str) -> bool:
    """Whether the words before a value's first figure cannot have changed the subject."""
    if definition.name == "amortisation" or field.headed:
        return only_qualifies(before) or (definition.name == "amortisation" and follows_interest_only(before))
    return not says("retired", before) and not says("other_debt", before) and len(before) <= 100


def _as(definition: Definition, field: Field, quantity: Quantity, unit: Unit) -> Quantity | None:
    value = field.value
    if definition.name == "base_rate":
        is_rate = quantity.measure == "percent" and not says("covenant", value[: quantity.end + 8])
        return quantity if is_rate and (not quantity.start or base_rate_in(value) == quantity) else None
    if definition.name == "margin":
        return as_spread(taken_as(quantity, "percent", unit) or quantity)
    if definition.name == "amortisation" and is_interest_only(value[: quantity.start], value[quantity.end :]):
        return None
    if quantity.measure == "count" and not _is_whole_value(definition, field, quantity):
        return None
    if definition.name == "amount" and quantity.number == 0:
        return None
    taken = taken_as(quantity, definition.measure, unit)
    return taken and (_signed(definition, taken) if taken.measure == "money" else taken)


def _is_whole_value(definition: Definition, field: Field, quantity: Quantity) -> bool:
    """A bare number among words may count anything, and one beside "debt" is no multiple."""
    is_named = definition.measure != "multiple" or definition.name in terms_labelled(field.label)
    return is_named and len(quantity.text) + 4 >= len(field.value.partition(" (")[0])


def _signed(definition: Definition, amount: Quantity) -> Quantity:
    if not amount.number or not amount.figure:
        return amount
    is_negative = amount.number < 0 or (amount.figure.bracketed and not amount.start)
    sign = "-" if is_negative and definition.signed else ""
    digits = re.sub(r"[()]", "", amount.text) if amount.figure.bracketed else amount.text
    return replace(amount, number=abs(amount.number) * (-1 if sign else 1), text=sign + digits.lstrip("-−– "))


def _unit(field: Field, file: File) -> Unit:
    own = next(
        (unit for unit in map(unit_of_header, (field.label, field.column)) if unit != NO_UNIT), NO_UNIT
    )
    if own.power or own.percent:
        return own
    shared = unit_in(field.passage.unit)
    if not shared.power and not shared.currency and not own.currency and field.passage.cells:
        shared = file.unit
    return shared._replace(currency=own.currency or shared.currency)


def _setting(definition: Definition, field: Field, file: File, before: str, after: str) -> Setting:
    label = cue("covenant").sub("", field.label) if field.beside_limit else field.label
    column = "" if "EBITDA" in field.column else field.column
    aside = clause_after(after) if definition.group != "loan" else ""
    period = period_in(aside, before, column, label, *field.passage.headers[:1])
    if not period and definition.flow and field.passage.cells:
        headed = period_in(*field.passage.headings[1:][-1:])
        period = column if says("trailing", column) and not headed else headed
    elif (
        not period
        and definition.group == "accounts"
        and definition.measure == "money"
        and not field.passage.cells
    ):
        period = period_in(file.caption_of(field.passage), *field.passage.headings[1:][-1:])
    if says("projection", column) or (column and not field.passage.cells):
        period = column if period in ("", period_in(column)) or period in column else f"{period} {column}"
    near = " ".join((label, column, before, limit_after(after), aside))
    return Setting(near, period, beside_limit=field.beside_limit)
