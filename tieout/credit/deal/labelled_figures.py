"""The figures in a labelled value that are the term which its label names."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tieout.credit.deal.fields import Field
from tieout.credit.deal.files import File
from tieout.credit.deal.headers import unit_of, unit_of_header
from tieout.credit.deal.labels import only_qualifies, terms_labelled
from tieout.credit.deal.mentions import Footing, Mention, shortened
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
from tieout.credit.deal.pricing import as_spread, base_rate_in
from tieout.credit.deal.quantities import Quantity, taken_as
from tieout.credit.deal.ranges import with_ranges
from tieout.credit.deal.setting import Setting, period_in
from tieout.credit.deal.vocabulary import Definition, cue, says
from tieout.text.dates import period_marks
from tieout.text.units import NO_UNIT, Unit


def figures_of(definition: Definition, field: Field, file: File) -> Iterator[tuple[Mention, Setting]]:
    """The first figure, and each later one that says what it is: "62% (covenant: 70%)" states two things."""
    is_undated = False
    for quantity, clause, facility in _own_figures(definition, field, file):
        setting = _setting(definition, field, file, clause, field.value[quantity.end :])
        # In "$4m (2024: $6m)", the figure with no year is the later one.
        if (
            is_undated
            and period_marks(clause)
            and not says("projection", clause)
            and not says("covenant", clause)
        ):
            continue
        is_undated = is_undated or not setting.period
        # A tenor's extensions belong with it.
        is_whole = definition.name == "tenor" and not (quantity.start or facility or field.value.isdigit())
        words = shortened(field.value, 160) if is_whole else quantity.text
        yield (
            Mention(definition.name, words, field.passage, Footing.LABEL, quantity, facility=facility),
            setting,
        )


def _own_figures(definition: Definition, field: Field, file: File) -> Iterator[tuple[Quantity, str, str]]:
    """Each with the clause before it and its facility, up to the first that is about something else."""
    end = 0
    for quantity in _possible(definition, field, file):
        before, after = field.value[end : quantity.start], field.value[quantity.end :]
        facility = facility_beside(before, after) if definition.group == "loan" else ""
        clause = re.split(r"[;,(]", before)[-1] if end else before
        is_own = (
            (facility or _says_what(definition, clause, after)) if end else _is_own(definition, field, before)
        )
        if (
            not is_own
            or (definition.group == "accounts" and is_in_series(after))
            or is_a_part(definition.name, after)
        ):
            return
        end = quantity.end
        if definition.name == "margin" or not cue("otherwise", r" ?{}").match(after):
            yield quantity, clause, facility


def _possible(definition: Definition, field: Field, file: File) -> Iterator[Quantity]:
    unit = _unit(field, file)
    is_unit_unknown = definition.measure == "money" and unit == NO_UNIT and file.scales_figures
    for quantity in with_ranges(field.value, file.decimal_comma):
        if not (is_unit_unknown and quantity.measure == "count") and not is_former(
            field.value[: quantity.start]
        ):
            yield from filter(None, [_taken(definition, field, quantity, unit)])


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
    if re.search(r"% of (?:the |an? )?$", before):
        return False
    is_aside = before.count("(") > before.count(")") and not only_qualifies(before.rpartition("(")[2])
    return not (is_aside or says("retired", before) or says("other_debt", before)) and len(before) <= 100


def _taken(definition: Definition, field: Field, quantity: Quantity, unit: Unit) -> Quantity | None:
    value = field.value
    if definition.name == "base_rate":
        is_rate = quantity.measure == "percent" and not says("covenant", value[: quantity.end + 8])
        return quantity if is_rate and (not quantity.start or base_rate_in(value) == quantity) else None
    if definition.name == "margin":
        return as_spread(taken_as(quantity, "percent", unit) or quantity)
    if definition.name == "amortisation" and is_interest_only(value[: quantity.start], value[quantity.end :]):
        return None
    clause = re.split(r"[,;(]", value[: quantity.start])[-1]
    if definition.name == "tenor" and (says("other_period", clause) or clause.endswith("+ ")):
        return None
    if quantity.measure == "count" and definition.measure == "length":
        return _bare_length(field, quantity)
    if quantity.measure == "count" and not _is_whole_value(definition, field, quantity):
        return None
    if definition.name == "amount" and quantity.number == 0:
        return None
    taken = taken_as(quantity, definition.measure, unit)
    return taken and (_signed(definition, taken) if taken.measure == "money" else taken)


def _bare_length(field: Field, count: Quantity) -> Quantity | None:
    """The 5 of "Tenor (years): 5", and the 3 of "Term: 3+1+1"."""
    named = re.search(r"(?i)\b(?:years?|yrs|months?)\b", f"{field.label} {field.column}")
    extendable = re.fullmatch(r"[1-9](?: ?\+ ?[12])+", field.value)
    if count.start or not (extendable or (named and count.text == field.value)):
        return None
    unit = named[0].lower() if named else "years"
    return replace(count.scaled("months", 1 if unit.startswith("m") else 12), text=f"{count.text} {unit}")


def _is_whole_value(definition: Definition, field: Field, quantity: Quantity) -> bool:
    """A bare number among words may count anything, and one beside "debt" is no multiple."""
    is_named = definition.measure != "multiple" or definition.name in terms_labelled(field.label)
    return is_named and len(quantity.text) + 4 >= len(field.value.partition(" (")[0])


def _signed(definition: Definition, amount: Quantity) -> Quantity:
    if not amount.number or not amount.figure:
        return amount
    is_negative = amount.number < 0 or (amount.figure.bracketed and not amount.start)
    digits = re.sub(r"[()]", "", amount.text) if amount.figure.bracketed else amount.text
    number, text = abs(amount.number), digits.lstrip("-−– ")
    if is_negative and definition.signed:
        number, text = -number, f"-{text}"
    return replace(amount, number=number, text=text)


def _unit(field: Field, file: File) -> Unit:
    own = next(
        (unit for unit in map(unit_of_header, (field.label, field.column)) if unit != NO_UNIT), NO_UNIT
    )
    if own.power or own.percent:
        return own
    shared = unit_of(field.passage)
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
