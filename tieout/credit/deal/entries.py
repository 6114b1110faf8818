"""Values that the user types: checked as they come, and then put in the place of the files' own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from tieout.credit.deal.facts import with_conflicts, with_terms
from tieout.credit.deal.glossary import Measure, folded, glossary, parsed
from tieout.credit.deal.numbers import MONEY, Amount, is_money, typed_amount
from tieout.credit.deal.records import Analysis, Term
from tieout.credit.papers import ENTRIES, Citation, Entry, entries_paper
from tieout.errors import InputError
from tieout.text.figures import figures_in

_LONGEST = 2000
_EXAMPLES = {
    "money": "an amount, such as $12.5 million",
    "%": "a percentage, such as 4.3%",
    "x": "a multiple, such as 1.25x",
    "months": "a length of time, such as 5 years",
    "count": "a number, such as 720",
}
_POSITIVE = ("amount", "value", "cost", "tenor", "amortisation")
_SPREAD = re.compile(r"(?i)(?:\+|\bplus\b|(?P<less>\s[-−]\s|\bminus\b))\s*$")
_OVER = re.compile(r"(?i) (?:p\.?a\.? |per annum )?(?:over|above|(?P<less>below)) (?!\w+ (?:year|month)s)")
_FLOOR = re.compile(r"(?i) ?\([^()]*(?:floor|currently)[^()]*\)|, [^,]*floor[^,]*$")
_BASIS_POINTS = re.compile(r"(?<=[A-Z]) ?\+ ?\d{3}$")
# A sum with any other words may well include interest.
_YEARLY = re.compile(
    r"(?i)(\S{0,4} ?[\d.,]+ ?\w*) (?:a year|per year|per annum)(?:,? (?:with )?(?:the )?balance\b\D*)?"
)
_FIXED = re.compile(r"(?i)(?:fixed(?: at)?)?\W*(?:(?:p\.?a\.?|per annum|a year)\W*)?(?:$|fixed\b)")


def known_term(label: str) -> str | None:
    """The glossary's name for a label."""
    return next((each.name for each in parsed(label).measures), None)


def own_name(label: str) -> str:
    return folded(label).replace(" ", "_")


def entry_for(label: str, value: str) -> Entry:
    label, value = " ".join(label.split()).strip(":= "), " ".join(value.split())
    if not own_name(label) or not value:
        raise InputError("An entry needs a label and a value.", 'Write it as "base rate: 4.3%".')
    if len(label) + len(value) > _LONGEST:
        raise InputError(
            f"An entry can be {_LONGEST:,} characters long at most.", "Add longer text as a file."
        )
    found = parsed(label)
    if not found.measures:
        return Entry(name=own_name(label), label=label, value=value)
    # "Maturity: 5 years" is a tenor, and "facility: $5m" an amount.
    for measure in sorted(found.measures, key=lambda each: each.unit == "words"):
        if measure.unit == "words" or _typed(measure, value):
            is_bare = (measure.unit == "%" or measure.name == "pricing") and re.fullmatch(
                r"[1-9]\d?([.,]\d+)?", value
            )
            name = own_name(f"{found.party.replace('borrower', '')} {measure.name} {found.period}")
            return Entry(name=name, label=label, value=value + "%" * bool(is_bare))
    wanted = found.measures[0]
    raise InputError(f'"{value}" cannot be the {wanted.label.lower()}.', f"Give {_EXAMPLES[wanted.unit]}.")


def with_entries(analysis: Analysis, entries: Mapping[str, Entry]) -> Analysis:
    """The deal as it was read, with just these entries. So leaving one out takes it back."""
    read = analysis.as_read or _without_entries(analysis)
    typed = [term for entry, line in entry_citations(entries) for term in _terms(entry, line, read.terms)]
    return with_terms(read, typed).model_copy(update={"as_read": read}) if typed else read


def entry_citations(entries: Mapping[str, Entry]) -> list[tuple[Entry, Citation]]:
    lines = re.finditer(r"(?m)^- (.*)", entries_paper(entries).text)
    return [
        (entry, Citation(source=ENTRIES, quote=line[1], start=line.start(1), end=line.end()))
        for entry, line in zip(entries.values(), lines, strict=False)
    ]


def numbers_in(term: Term) -> Iterator[Term]:
    """What a term in words says in its plain form: a rate, or a set repayment such as "EUR 840,000 a year"."""
    if term.name == "pricing":
        yield from rates_in(term)
    elif term.name == "repayment" and (found := _YEARLY.fullmatch(term.value)):
        amount, label = typed_amount(found[1], MONEY), glossary()["annual_principal"].label
        if amount and not amount.unscaled:
            named = {"name": "annual_principal", "label": label, "value": found[1], "id": ""}
            yield term.model_copy(update={**named, "number": amount.number, "unit": amount.unit})


def rates_in(pricing: Term) -> Iterator[Term]:
    """The number in "5.10% fixed" or "SOFR + 2.5%". Any other pricing gives none."""
    words = _BASIS_POINTS.sub(r"\g<0> bps", _FLOOR.sub("", pricing.value))
    figures = [each for each in figures_in(words) if each.kind in ("percent", "points")]
    if len(figures) != 1 or figures[0].upto:
        return
    [figure] = figures
    before, after = words[: figure.start], words[figure.end :]
    spread = _SPREAD.search(before + "+" * (figure.sign > 0) + " - " * (figure.sign < 0)) or _OVER.match(
        after
    )
    if spread or _FIXED.match(before + after):
        measure = glossary()["margin" if spread else "fixed_rate"]
        number = figure.size / (-100 if spread and spread["less"] else 100)
        named = {
            "name": measure.name,
            "label": measure.label,
            "value": figure.words if figure.text in pricing.value else pricing.value,
        }
        yield pricing.model_copy(update={**named, "number": number, "unit": "%", "id": ""})


def _without_entries(analysis: Analysis) -> Analysis:
    """The first release kept entries among the terms, in front of those that they overruled."""
    if not any(term.entered for term in analysis.terms):
        return analysis
    terms = tuple(term for term in (*analysis.terms, *analysis.replaced) if not term.entered)
    conflicts = (*analysis.conflicts, *analysis.settled)
    changes = {"terms": terms, "conflicts": conflicts, "settled": (), "replaced": ()}
    return with_conflicts(analysis.model_copy(update=changes))


def _typed(measure: Measure, value: str) -> Amount | None:
    if measure.name == "margin":
        spread = Term(name="pricing", label="", value=value, citation=Citation(source=ENTRIES))
        if rate := next(rates_in(spread), None):
            return Amount(rate.number or Decimal(0), "%")
    amount = typed_amount(value, measure.unit)
    is_impossible = amount and measure.name in _POSITIVE and (amount.number <= 0 or amount.unscaled)
    return None if is_impossible else amount


def _terms(entry: Entry, line: Citation, read: Sequence[Term]) -> list[Term]:
    label = parsed(entry.label)
    fitting = (each for each in label.measures if each.unit == "words" or _typed(each, entry.value))
    measure = glossary().get("fixed_rate" if entry.name == "rate" else entry.name) or next(fitting, None)
    if measure:
        amount = None if measure.unit == "words" else _typed(measure, entry.value)
        is_after = measure.after_loan and (label.pro_forma or not label.period)
        term = Term(
            name=measure.name,
            label=measure.label,
            value=entry.value,
            citation=line,
            party=label.party,
            period=label.period,
            basis="pro_forma" if is_after else "actual",
        )
    elif like := next((each for each in read if entry.name in (own_name(each.title), each.name)), None):
        amount = typed_amount(entry.value, like.unit) if like.number is not None or like.doubt else None
        amount = amount or (_any_amount(entry.value) if like.doubt else None)
        kept = like.model_dump(include={"name", "label", "party", "facility", "period", "basis"})
        term = Term(value=entry.value, citation=line, **kept)
    else:
        amount = _any_amount(entry.value)
        term = Term(
            name=entry.name, label=entry.label[:1].upper() + entry.label[1:], value=entry.value, citation=line
        )
    if amount:
        currency = next((each.unit for each in read if each.number and is_money(each.unit)), MONEY)
        is_deals = amount.unit == MONEY or (
            amount.unit == "USD" and currency.endswith("D") and "US" not in entry.value
        )
        term = term.model_copy(
            update={"number": amount.number, "unit": currency if is_deals else amount.unit}
        )
    return [*numbers_in(term), term]


def _any_amount(value: str) -> Amount | None:
    """For a value that is one figure, whose unit shows."""
    figures = figures_in(value)
    if len(figures) != 1 or figures[0].words != value:
        return None
    units = {"percent": "%", "points": "%", "multiple": "x", "time": "months"}
    return typed_amount(value, units.get(figures[0].kind, "count" if figures[0].bare else MONEY))
