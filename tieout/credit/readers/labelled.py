"""A deal's labelled lines and table rows, read by code from their exact labels."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from tieout.credit.deal.entries import numbers_in, rates_in
from tieout.credit.deal.glossary import YEAR, Label, Measure, folded, glossary, parsed
from tieout.credit.deal.lines import LABELLED, RUN_IN, lines_of
from tieout.credit.deal.numbers import typed_amount
from tieout.credit.deal.records import Basis, Term
from tieout.credit.papers import Citation, Paper
from tieout.credit.readers.columns import DATE, Cell, cells_of, opens_with_borrower, recency
from tieout.evidence import Passage
from tieout.text.digits import writes_decimal_comma
from tieout.text.figures import figures_in
from tieout.text.markup import plain
from tieout.text.units import unit_in

_LONGEST = 1500
_MOST_FIGURES = 20
_ASIDE = re.compile(r" ?\(([^()]*)\)")
_DATED = re.compile(r"(?im)^\W*(?:date|sent)\W.{0,30}?\b(20\d\d)\b")
_ADJUSTED = re.compile(r"(?i)^\W*adj(?:usted|\.)? ")
# What may follow a figure and leave it what its label says: its period, or last year's figure.
_HARMLESS = re.compile(
    rf"(?i)^\W*(?:(?:up to|p\.?a\.?|per annum|a year|:1(?:\.0+)?|(?:as of |as at )?{DATE}|20\d\d: [^)]*\))\W*)*"
)
_SUM = re.compile(r"(?i)(?:an? |up to |\D+ (?:loan|facility|credit) of (?:up to )?)?")
_SENTENCE = re.compile(r"(?P<label>[^\d,]+?) (?:is|was|are|were) (?P<value>.+)\.")
_DEFINED = re.compile(r"(?P<name>(?:[A-Z][\w&.-]*,?\s+){2,7})\((?:the\s)?[\"“]Borrower\b")
_NAME_GOES_ON = re.compile(r"[A-Z]\S*\s+(?:[a-z]{2,3}|&)\s+$")
_UNDER_A_HEADING = ("amount", "tenor", "margin")
# Any of these near a figure may mean that it is not the borrower's own, or not an actual.
_OTHERS = re.compile(
    r"(?i)guarant|sponsor|personal|parent|comparable|peer|tenant|quarter|\b[QH][1-4]\b|interim"
    r"|months(?<!1[2-9] months)(?<![2-9]\d months)"
)
_BASES: dict[Basis, re.Pattern[str]] = {
    "covenant": re.compile(r"(?i)covenant|\bpolicy|\blimits?\b|\bm(?:ax|in)imum"),
    "stressed": re.compile(r"(?i)stress|downside|sensitivit"),
    "projected": re.compile(r"(?i)projected|projection|forecast|budget|stabili[sz]ed|completion|expect"),
}
_NOT_THIS_LOAN = re.compile(
    r"(?i)existing|\blease|current (?:debt|loan|facilit)|prior|mezzanine|subordinated"
)


class Statement(NamedTuple):
    """A line, sentence or cell, and the facts that code reads in it."""

    words: str
    passage: Passage
    terms: list[Term]

    @property
    def is_unread(self) -> bool:
        return len(figures_in(self.words)) > len(self.terms)


class _Place(NamedTuple):
    """Where a label stands."""

    passage: Passage
    comma: bool
    open_year: int
    """The year in which the paper is dated, if it is."""
    above: str = ""
    before: str = ""
    """The words just before it, which may say whose figures follow."""


def statements_in(paper: Paper) -> list[Statement]:
    found: list[Statement] = []
    lines, comma = list(lines_of(paper)), writes_decimal_comma(paper.text)
    year = int(dated[1]) if (dated := _DATED.search(paper.text[:1000])) else 0
    rows = Counter(line.passage.headers for line in lines)
    before: dict[tuple[str, ...], tuple[str, bool]] = {}
    for at, line in enumerate(lines):
        passage = line.passage
        last, was_a_term = before.get(passage.headings, ("", False))
        # A line that is a term of its own does not introduce what follows it.
        above = " ".join(each for each in line.above if not (was_a_term and each == passage.lead))
        place = _Place(passage, comma, year, above)
        if passage.cells:
            place = place._replace(before=" ".join((last, *passage.headers[:1])))
            if opens_with_borrower(passage):
                found.append(_in_cell(Cell(passage.headers[0], passage.headers[1]), place))
            found += [_in_cell(each, place) for each in cells_of(passage, rows[passage.headers] == 1)]
            continue
        match, words = LABELLED.fullmatch(line.words), plain(line.words)
        if (run_in := RUN_IN.match(passage.text)) and parsed(run_in["label"]).measures:
            if found and found[-1].passage == passage:
                continue
            words = plain(passage.text[run_in.end() :])
            terms = _terms(run_in["label"], words, place)
        elif match:
            terms = _terms(match["label"], plain(match["value"]), place)
        else:
            earlier = lines[at - 1] if at and lines[at - 1].passage.headings == passage.headings else None
            heading = earlier.words if earlier else "".join(passage.headings[-1:])
            terms = [each for each in _terms(heading, words, place) if each.name in _UNDER_A_HEADING]
        if (named := _DEFINED.search(words)) and not _NAME_GOES_ON.search(words[: named.start()]):
            found.append(Statement("", passage, _terms("Borrower", " ".join(named["name"].split()), place)))
        before[passage.headings] = (
            (match["label"], True) if match and terms else (passage.quote[-200:], False)
        )
        found.append(Statement(words, passage, terms or list(_in_prose(words, place))))
    return [
        each._replace(terms=[term for term in each.terms if not _is_alias(term, paper)]) for each in found
    ]


def terms_of(statements: Sequence[Statement]) -> list[Term]:
    """In the glossary's order, the latest period first. A figure that is only repeated is given once."""
    found: dict[tuple[object, ...], Term] = {}
    for term in (term for each in statements for term in each.terms):
        found.setdefault((term.name, term.party, term.period, term.basis, term.number), term)
    order = list(glossary())
    return sorted(
        found.values(),
        key=lambda term: (order.index(term.name), term.basis == "estimate", -recency(term.period)),
    )


def _is_alias(term: Term, paper: Paper) -> bool:
    """Such as "The Company", which the paper defines elsewhere."""
    name = term.value.removeprefix("The ")
    return (
        term.name == "borrower" and name != term.value and any(f"{mark}{name}" in paper.text for mark in '"“')
    )


def _in_cell(cell: Cell, place: _Place) -> Statement:
    row = place.passage
    alone = row.model_copy(update={"cells": (cell.label, cell.words), "headers": ("", cell.header)})
    # In accounts, "equity" and "margin" are not the deal's.
    label = "Net worth" if cell.in_accounts and folded(cell.label) == "equity" else cell.label
    here = place._replace(passage=alone, above=f"{place.above} {cell.header}")
    terms = []
    for term in _terms(label, plain(cell.words), here, cell.period):
        is_agreed = glossary()[term.name].agreed or term.number is None
        if not (cell.in_accounts and (is_agreed or term.name == "equity")):
            doubt = term.doubt or cell.doubt * (not is_agreed)
            terms.append(term.model_copy(update={"citation": Citation.of(row), "doubt": doubt}))
    return Statement(f"{cell.label or row.cells[0]}: {cell.words}", row, terms)


def _in_prose(sentence: str, place: _Place) -> Iterator[Term]:
    """A sentence that is only a label and a sum, or a set phrase that can mean nothing else."""
    figures, around = figures_in(sentence, place.comma), f"{place.above} {sentence}"
    if len(figures) != 1 or any(cue.search(around) for cue in (_OTHERS, _NOT_THIS_LOAN, *_BASES.values())):
        return
    place = place._replace(above="")
    if (whole := _SENTENCE.fullmatch(sentence)) and whole["value"] == figures[0].text and figures[0].currency:
        terms = _terms(whole["label"], whole["value"], place._replace(before=place.passage.text))
        yield from (each for each in terms if each.number is not None and not glossary()[each.name].agreed)
    before = sentence[: figures[0].start].lower()
    for measure in glossary().values() if not (whole and parsed(whole["label"]).measures) else ():
        labels = "|".join(measure.in_prose.split(", "))
        if labels and re.search(
            rf"(?:^|\b(?:the|an?|its|and) |, )(?:{labels})(?: of the \w+ is|:| is| was| of| at) $", before
        ):
            yield from _terms(measure.label, figures[0].text, place)


def _terms(label: str, value: str, place: _Place, period: str = "") -> list[Term]:
    if (
        len(labels := label.split("/")) == len(values := value.split(" / ")) == 2
        and not parsed(label).measures
    ):
        # "Term / Amortisation: 10 years / 30 years"
        both = [_terms(*each, place, period) for each in zip(labels, values, strict=True)]
        return [*both[0], *both[1]] if all(both) else []
    if not re.search(r"[^\W\d_xX]|\d", value) or value.startswith("[") or len(value) > _LONGEST:
        return []
    if (length := re.search(r"(?i)\((months|years)\)", label)) and value.isdigit():
        label, value = label.replace(length[0], ""), f"{value} {length[1]}"
        place = place._replace(passage=place.passage.model_copy(update={"text": value, "cells": ()}))
    bare = _ASIDE.sub(_kept_aside, label).removesuffix(" p.a.")
    found = parsed(_ADJUSTED.sub("", bare))
    found = found._replace(period=period or found.period)
    is_anothers = found.party == "borrower" and _OTHERS.search(f"{place.above} {place.before}")
    terms: list[Term] = []
    for measure in sorted(found.measures, key=lambda each: each.unit == "words"):
        if _NOT_THIS_LOAN.search(place.above) and measure.name != "prior_debt":
            return []
        term = Term(name=measure.name, label=measure.label, value=value, citation=Citation.of(place.passage))
        if measure.unit == "words":
            # "Facility: $5m term loan" says two things, and "Maturity: 5 years" one.
            is_more = not terms or (
                measure.name == "product" and re.search(r"(?i)loan|facilit|credit", value)
            )
            is_words = len(figures_in(value)) <= _MOST_FIGURES
            terms += [term, *numbers_in(term)] if is_more and is_words else []
        elif (measure.agreed or not is_anothers) and (number := _number(term, measure, found, place)):
            is_adjusted = _ADJUSTED.match(bare) and number.basis == "actual"
            terms.append(number.model_copy(update={"basis": "estimate"}) if is_adjusted else number)
        elif measure.name == "margin":
            terms += [each for each in rates_in(term) if each.name == "margin"]
    return terms


def _kept_aside(aside: re.Match[str]) -> str:
    """Brackets that hold initials, a unit or a date say nothing more of the label."""
    if (
        re.fullmatch(
            rf"[A-Z]{{2,5}}|historic(?:al)?|actual|(?i:(?:as (?:of|at) |valuation of |dated )?{DATE})",
            aside[1],
        )
        or unit_in(aside[0]).words
    ):
        return ""
    return " pro forma" if "pro forma" in aside[1].lower() else f" {aside[1]}"


def _figure(value: str, measure: Measure, comma: bool) -> str:
    """The words of the figure that the label names. Blank if there are rivals to it."""
    figures = figures_in(value, comma)
    if measure.unit == "months":
        lead = re.match(r"(?i)(?:up to )?([\w.,]+(?: \(\w+\))?[ -](?:year|month)s?)\b(.*)", value)
        if not lead or not (length := typed_amount(words := _ASIDE.sub("", lead[1]), "months")):
            return ""
        # "2 years interest-only, then 30 years", or "5 years plus 2".
        lengths = [typed_amount(each, "months") for each in re.findall(r"\w+[ -](?:year|month)s?", lead[2])]
        is_whole = all(each and each.number < length.number for each in lengths)
        is_more = re.search(
            r"(?i)\+|\b(?:plus|then|or|to \d|interest.only|IO)\b",
            _ASIDE.sub("", lead[2]).partition(", after")[0],
        )
        return words if is_whole and not is_more else ""
    if not figures:
        return value
    first, *others = figures
    if measure.name == "amount":
        rivals = [each for each in others if each.kind == "amount" and value[each.end : each.end + 1] != "/"]
        return first.text if not rivals and _SUM.fullmatch(value[: first.start]) else ""
    return first.text if not others or not _HARMLESS.sub("", value.replace(first.text, "", 1)) else ""


def _number(term: Term, measure: Measure, label: Label, place: _Place) -> Term | None:
    value, words = term.value, _figure(term.value, measure, place.comma)
    within = None if measure.unit == "months" else place.passage
    if not words or not (amount := typed_amount(words, measure.unit, within, place.comma)):
        return None
    rest = _HARMLESS.sub("", value.replace(words, "", 1))
    if measure.name == "margin" and (rate := next(rates_in(term), None)) and rate.name == "margin":
        amount = amount._replace(number=rate.number or amount.number)
    basis: Basis = "pro_forma" if label.pro_forma else "actual"
    if YEAR.fullmatch(label.period):
        year = 2000 + int(recency(label.period))
        if year > datetime.now(UTC).year or (label.period.isdigit() and 0 < place.open_year <= year):
            basis = "projected"
    if not measure.agreed:
        basis = _basis_of(f"{place.above} {rest}") or basis
    is_part = measure.name == "amount" and re.search(
        r"(?i)\b(?:and|plus) an?\b|increase|existing|\bof an?\b", rest
    )
    is_open = rest and (is_part or not measure.agreed)
    doubt = "its unit is not stated" if amount.unscaled else ""
    return Term(
        name=measure.name,
        label=measure.label,
        value=value if len(value) < 40 and len(figures_in(value, place.comma)) < 2 else words,
        citation=term.citation,
        number=amount.number,
        unit=amount.unit,
        party=label.party,
        period=label.period,
        basis=basis,
        rounding=Decimal(0) if measure.agreed else amount.rounding,
        doubt=doubt or f"the words beside it went unread (“{rest[:60]}”)" * bool(is_open),
    )


def _basis_of(words: str) -> Basis | None:
    return next((basis for basis, cue in _BASES.items() if cue.search(words)), None)
