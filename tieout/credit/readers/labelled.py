"""A deal's labelled lines and table rows, read by code from their exact labels."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from tieout.credit.deal.entries import numbers_in
from tieout.credit.deal.glossary import YEAR, Label, Measure, glossary, parsed
from tieout.credit.deal.lines import LABELLED, lines_of
from tieout.credit.deal.numbers import typed_amount
from tieout.credit.deal.records import Basis, Term
from tieout.credit.papers import Citation, Paper
from tieout.evidence import Passage
from tieout.text.digits import writes_decimal_comma
from tieout.text.figures import figures_in
from tieout.text.markup import plain
from tieout.text.units import unit_in

_ASIDE = re.compile(r"\(([^()]*)\)")
# Any of these near a figure may mean that it is not the borrower's own, or not an actual.
_OTHERS = re.compile(
    r"(?i)guarant|sponsor|personal|parent|comparable|peer|tenant|quarter|\b[QH][1-4]\b|months"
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


def statements_in(paper: Paper) -> list[Statement]:
    found: list[Statement] = []
    comma, before = writes_decimal_comma(paper.text), dict[tuple[str, ...], str]()
    for line in lines_of(paper):
        above, passage = " ".join(line.above), line.passage
        if passage.cells:
            found += _cells(passage, f"{above} {before.get(passage.headings, '')}", above, comma)
            continue
        before[passage.headings], match = passage.quote[-200:], LABELLED.fullmatch(line.words)
        terms = _terms(match["label"], plain(match["value"]), passage, above, above, comma) if match else []
        words = plain(line.words)
        found.append(Statement(words, passage, terms or list(_in_prose(words, passage, above, comma))))
    return found


def _cells(row: Passage, around: str, above: str, comma: bool) -> Iterator[Statement]:
    """Among several columns, only one that is headed by its period alone is known for what it is."""
    headers = row.headers[1:] or ("",) * (len(row.cells) - 1)
    is_pair = len(row.cells) == 2 and not re.search(r"\d", _unqualified(headers[0]))
    known = [is_pair or (bool(each) and not re.search(r"\w", _unqualified(each))) for each in headers]
    others = [each for each, is_known in zip(headers, known, strict=True) if not is_known]
    # Such as the last twelve months, which would come before any of the years.
    later = next(
        (each for each in others if not re.search(r"\d[EFBP]\b", each) and not _basis_of(each)), None
    )
    for header, cell, is_known in zip(headers, row.cells[1:], known, strict=False):
        alone = row.model_copy(update={"cells": (row.cells[0], cell), "headers": ("", header)})
        label = " ".join((row.cells[0], *YEAR.findall(header), *re.findall(r"(?i)pro[ -]?forma", header)))
        terms = (
            _terms(label, cell, alone, f"{above} {header}", f"{around} {header}", comma) if is_known else []
        )
        doubt = {} if later is None else {"doubt": f"a column beside it went unread (“{later}”)"}
        # In accounts, "margin" and "equity" are not the loan's.
        terms = [
            each for each in terms if is_pair or not (glossary()[each.name].agreed or each.name == "equity")
        ]
        cited = [each.model_copy(update={"citation": Citation.of(row), **doubt}) for each in terms]
        yield Statement(
            f"{row.cells[0]}: {cell}", row, [each for each in cited if is_pair or each.number is not None]
        )


def _basis_of(words: str) -> Basis | None:
    return next((basis for basis, cue in _BASES.items() if cue.search(words)), None)


def _unqualified(header: str) -> str:
    return re.sub(r"(?i)pro[ -]?forma|actual|audited", "", YEAR.sub("", header)).replace(
        unit_in(header).words, ""
    )


def _in_prose(sentence: str, passage: Passage, above: str, comma: bool) -> Iterator[Term]:
    """Such as "a market value of EUR 60 million", for the few labels that can mean nothing else."""
    figures, around = figures_in(sentence, comma), f"{above} {sentence}"
    if len(figures) != 1 or any(cue.search(around) for cue in (_OTHERS, _NOT_THIS_LOAN, *_BASES.values())):
        return
    before = sentence[: figures[0].start].lower()
    for measure in glossary().values():
        labels = "|".join(measure.in_prose.split(", "))
        if labels and re.search(
            rf"(?:^|\b(?:the|an?|its|and) |, )(?:{labels})(?: of the \w+ is|:| is| was| of| at) $", before
        ):
            yield from _terms(measure.label, figures[0].text, passage, "", "", comma)


def _terms(label: str, value: str, passage: Passage, above: str, around: str, comma: bool) -> list[Term]:
    found = parsed(_ASIDE.sub(_kept_aside, label).removesuffix(" p.a."))
    for measure in sorted(found.measures, key=lambda each: each.unit == "words"):
        is_anothers = not measure.agreed and found.party == "borrower" and _OTHERS.search(around)
        if _NOT_THIS_LOAN.search(above) and measure.name != "prior_debt":
            return []
        if measure.unit == "words" and value and not value.startswith("["):
            term = Term(name=measure.name, label=measure.label, value=value, citation=Citation.of(passage))
            return [term, *numbers_in(term)]
        if not is_anothers and (number := _number(measure, found, value, passage, above, comma)):
            return [number]
    return []


def _kept_aside(aside: re.Match[str]) -> str:
    """Brackets that hold initials or a unit say nothing more of the label."""
    if re.fullmatch(r"[A-Z]{2,5}|historic(?:al)?|actual", aside[1]) or unit_in(aside[0]).words:
        return ""
    return "pro forma" if "pro forma" in aside[1].lower() else aside[1]


def _number(
    measure: Measure, label: Label, value: str, passage: Passage, above: str, comma: bool
) -> Term | None:
    figures = figures_in(value, comma)
    if not (amount := typed_amount(value, measure.unit, passage, comma)):
        return None
    words = figures[0].text if figures else value
    rest = re.sub(r"(?i)^\W*(?:(?:up to|p\.?a\.?|per annum|a year|:1)\W*)*", "", value.replace(words, ""))
    if rest and measure.name == "amount" and figures and figures[0].start > len("up to "):
        return None
    basis: Basis = "pro_forma" if label.pro_forma else "actual"
    year = re.sub(r"\D", "", label.period)[-2:]
    if year and int(year) > datetime.now(UTC).year % 100:
        basis = "projected"
    if not measure.agreed:
        basis = _basis_of(f"{above} {rest}") or basis
    doubt = "its unit is not stated" if amount.unscaled else ""
    return Term(
        name=measure.name,
        label=measure.label,
        value=value if len(value) < 40 else words,
        citation=Citation.of(passage),
        number=amount.number,
        unit=amount.unit,
        party=label.party,
        period=label.period,
        basis=basis,
        rounding=Decimal(0) if measure.agreed else amount.rounding,
        doubt=doubt or f"the words beside it went unread (“{rest[:60]}”)" * bool(rest and not measure.agreed),
    )


def terms_of(statements: Sequence[Statement]) -> list[Term]:
    """In the glossary's order, the latest year first. A figure that is only repeated is given once."""
    found: dict[tuple[object, ...], Term] = {}
    for term in (term for each in statements for term in each.terms):
        found.setdefault((term.name, term.party, term.period, term.basis, term.number), term)
    order = list(glossary())
    by_year = sorted(
        found.values(), key=lambda term: re.sub(r"\D", "", term.period)[-2:] or "99", reverse=True
    )
    return sorted(by_year, key=lambda term: order.index(term.name))
