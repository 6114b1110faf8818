"""Values that the user types: checked as they come, and then put before those of the files."""

import re
from collections.abc import Mapping
from dataclasses import replace

from tieout.credit.deal.conflicts import flagged
from tieout.credit.deal.labels import terms_labelled, tokens
from tieout.credit.deal.mentions import Footing, Mention, when
from tieout.credit.deal.pricing import as_spread, floating_in, with_rates
from tieout.credit.deal.quantities import Quantity, quantities, taken_as
from tieout.credit.deal.records import Analysis, Conflict, Term
from tieout.credit.deal.setting import period_in
from tieout.credit.deal.units import MONEY
from tieout.credit.deal.vocabulary import Definition, definitions, says
from tieout.credit.papers import ENTRIES, Citation, Entry, entries_paper
from tieout.errors import InputError
from tieout.evidence import Passage
from tieout.text.digits import writes_decimal_comma

_LONGEST = 2000
_EXAMPLES = {
    "money": "an amount, such as $12.5 million",
    "percent": "a percentage, such as 4.3%",
    "multiple": "a multiple, such as 1.25x",
    "length": "a length of time, such as 5 years",
    "date": "a date, such as 30 June 2031",
    "count": "a number, such as 720",
}
_RULES_OUT = {"margin": "fixed_rate", "fixed_rate": "margin"}


def known_term(label: str) -> str | None:
    """None for a label of a covenant or a projection too: an entry is a value."""
    names = _terms(label)
    own = (name for name in names if tokens(label) in (tokens(name), tokens(definitions()[name].label)))
    return next(own, names[0] if names else None)


def own_name(label: str) -> str:
    return "_".join(word for word in tokens(label) if word.isalnum())


def entry_for(label: str, value: str) -> Entry:
    label, value = " ".join(label.split()).strip(":= "), " ".join(value.split())
    if not own_name(label) or not value:
        raise InputError("An entry needs a label and a value.", 'Write it as "base rate: 4.3%".')
    if len(label) + len(value) > _LONGEST:
        raise InputError(
            f"An entry can be {_LONGEST:,} characters long at most.", "Add longer text as a file."
        )
    if not (first := known_term(label)):
        return Entry(name=own_name(label), label=label, value=value)
    # "Maturity: 5 years" is a tenor, and "facility: $5m" an amount.
    possible = (definitions()[name] for name in (first, *_terms(label)))
    for definition in sorted(possible, key=lambda each: each.measure in ("name", "words")):
        words = _with_unit(definition, value)
        if definition.measure in ("name", "words") or _quantity(definition, words):
            return Entry(name=definition.name, label=label, value=words)
    wanted = definitions()[first]
    raise InputError(f'"{value}" cannot be the {wanted.label.lower()}.', f"Give {_EXAMPLES[wanted.measure]}.")


def with_entries(analysis: Analysis, entries: Mapping[str, Entry]) -> Analysis:
    read = [term for term in (*analysis.terms, *analysis.replaced) if not term.entered]
    currency = next((term.unit for term in read if len(term.unit) == 3), "")
    typed = [term for entry, line in _lines(entries) for term in _typed(entry, line, currency)]
    ruled_out = {_RULES_OUT.get(term.name) for term in typed}
    terms = [term for term in read if term.name not in ruled_out]
    for term in typed:
        terms.insert(_place(term, terms), term)
    order = {name: at for at, name in enumerate(definitions())}
    terms.sort(key=lambda term: order.get(term.name, len(order)))
    conflicts = (*analysis.conflicts, *analysis.settled)
    settled = tuple(
        each for each in conflicts if each.name in ruled_out or any(_settles(t, each) for t in typed)
    )
    still = tuple(each for each in conflicts if each not in settled)
    replaced = tuple(term for term in read if term.name in ruled_out)
    changes = {"terms": flagged(terms, still), "conflicts": still, "settled": settled, "replaced": replaced}
    return analysis.model_copy(update=changes)


def entry_citations(entries: Mapping[str, Entry]) -> list[tuple[Entry, Citation]]:
    return [(entry, Citation.of(line)) for entry, line in _lines(entries)]


def _terms(label: str) -> tuple[str, ...]:
    label = label.replace("_", " ")
    exact = tuple(
        name for name, each in definitions().items() if tokens(label) in (tokens(name), tokens(each.label))
    )
    names = tuple(name for name in (*exact, *terms_labelled(label)) if name != "tranche")
    bounded = says("covenant", label) or says("projection", label)
    return tuple(
        name for name in names if name in exact or definitions()[name].group == "loan" or not bounded
    )


def _with_unit(definition: Definition, value: str) -> str:
    """ "4.3" can only mean 4.3%. "0.5" might mean a half, and "300" basis points."""
    is_plain = definition.measure == "percent" and re.fullmatch(r"[1-9]\d?(?:[.,]\d+)?", value)
    return f"{value}%" if is_plain and not (definition.name == "margin" and len(value) == 2) else value


def _quantity(definition: Definition, value: str) -> Quantity | None:
    found = quantities(value, writes_decimal_comma(value))
    if definition.name == "margin":
        spreads = [*(margin for *_, margin in floating_in(value)), *found]
        return next(filter(None, map(as_spread, spreads)), None)
    taken = next(filter(None, (taken_as(each, definition.measure) for each in found)), None)
    if not taken or taken.exact is None:
        return taken if definition.measure == "date" else None
    may_be_zero = definition.name not in ("amount", "value", "cost", "tenor", "amortisation")
    is_possible = taken.number > 0 or definition.signed or definition.name == "base_rate"
    return taken if is_possible or (may_be_zero and not taken.number) else None


def _lines(entries: Mapping[str, Entry]) -> list[tuple[Entry, Passage]]:
    lines, start = [], 0
    for number, (entry, line) in enumerate(
        zip(entries.values(), entries_paper(entries).text.split("\n"), strict=False), 1
    ):
        at = {"start": start + len("- "), "end": start + len(line), "text": line.removeprefix("- ")}
        lines.append((entry, Passage(id=f"YE.{number}", source=ENTRIES, section="", page=None, **at)))
        start += len(line) + 1
    return lines


def _typed(entry: Entry, line: Passage, currency: str) -> list[Term]:
    if not (definition := definitions().get(entry.name)):
        label = entry.label[:1].upper() + entry.label[1:]
        return [Term(name=entry.name, label=label, value=entry.value, citation=Citation.of(line))]
    quantity = None if definition.measure in ("name", "words") else _quantity(definition, entry.value)
    if quantity and quantity.unit in (MONEY, "$"):
        is_deals = quantity.unit == MONEY or currency.endswith("D")
        quantity = replace(quantity, unit=(currency or MONEY) if is_deals else "USD")
    mention = Mention(entry.name, entry.value, line, Footing.LABEL, quantity, period=period_in(entry.label))
    return [each.term for each in (with_rates(mention) if entry.name == "pricing" else [mention])]


def _place(typed: Term, terms: list[Term]) -> int:
    """First among its name, unless it corrects an earlier year than the latest."""
    year = when(typed.period)[0]
    later = [
        at
        for at, term in enumerate(terms, 1)
        if (term.name, term.kind) == (typed.name, "value") and 0 < year < when(term.period)[0]
    ]
    return max(later, default=0)


def _settles(typed: Term, conflict: Conflict) -> bool:
    """Any of the figures that do not fit together may be the one that was wrong."""
    year = when(typed.period)[0]
    names = {side.name for side in conflict.sides if side.kind == "value"} | {own_name(conflict.label)}
    names |= {"amount"} if conflict.name == "tranche" else set()
    return typed.name in names and (not year or when(conflict.sides[0].period)[0] in (0, year))
