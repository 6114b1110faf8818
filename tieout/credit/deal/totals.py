"""Totals in tables of sources, uses, costs and facilities that their rows do not add up to."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from tieout.credit.deal.files import File
from tieout.credit.deal.labels import terms_labelled, tokens
from tieout.credit.deal.quantities import Quantity, quantities
from tieout.credit.deal.records import Conflict, Term
from tieout.credit.deal.vocabulary import says
from tieout.credit.papers import Citation
from tieout.evidence import Passage

_TOTAL = re.compile(r"(?i)(?:grand )?total\b")
_SUBTOTAL = re.compile(r"(?i)\bsub-?total|\bof which|\bnet\b")


class _Row(NamedTuple):
    label: str
    quantity: Quantity
    passage: Passage

    @property
    def number(self) -> Decimal:
        number, figure = self.quantity.exact or Decimal(0), self.quantity.figure
        return (
            -abs(number) if (figure and figure.bracketed) or self.label.lower().startswith("less") else number
        )

    @property
    def term(self) -> Term:
        words = f"{self.quantity.text} ({self.passage.unit})" if self.passage.unit else self.quantity.text
        name = "_".join(tokens(self.label))
        return Term(name=name, label=self.label, value=words, citation=Citation.of(self.passage))


def wrong_totals(file: File) -> Iterator[Conflict]:
    totals: dict[str, _Row] = {}
    for rows in () if file.is_long else _columns(file):
        for at, row in enumerate(rows):
            if _TOTAL.match(row.label):
                totals.setdefault(" ".join(tokens(row.label)[:2]), row)
                yield from _checked(row, rows[:at])
    sources, uses = totals.get("total sources"), totals.get("total uses")
    if (
        sources
        and uses
        and abs(sources.number - uses.number) > max(sources.quantity.slack, uses.quantity.slack)
    ):
        sides = (sources.term, uses.term)
        yield Conflict(name=sides[0].name, label=sources.label, sides=sides, note="Sources and uses differ.")


def _columns(file: File) -> Iterator[list[_Row]]:
    """A table that a page break cuts in two is one table, and one of sources beside uses is two."""
    for (_, corner), table in groupby(file.passages, key=lambda each: (each.section, each.headers[:1])):
        columns: dict[tuple[str, str], list[_Row]] = {}
        for row in (each for each in table if corner and says("adds_up", each.section, *each.headers)):
            for (title, label), (header, cell) in pairwise(zip(row.headers, row.cells, strict=False)):
                found = quantities(cell, file.decimal_comma)
                if (
                    len(found) == 1
                    and found[0].measure in ("money", "count")
                    and re.search(r"[^\W\d]{3}", label)
                ):
                    columns.setdefault((title, header), []).append(_Row(label, found[0], row))
        yield from columns.values()


def _checked(total: _Row, earlier: Sequence[_Row]) -> Iterator[Conflict]:
    last = max((at for at, row in enumerate(earlier) if _TOTAL.match(row.label)), default=-1)
    parts = earlier[last + 1 :]
    # A table of terms, with one row of total cost, is no sum.
    named = {name for row in parts for name in terms_labelled(row.label)} - {
        "amount",
        "product",
        "equity",
        "cost",
    }
    if len(parts) < 2 or named or any(_SUBTOTAL.search(row.label) for row in earlier):
        return
    plain = [row for row in earlier if not _TOTAL.match(row.label)]
    ways = (parts, earlier[max(last, 0) :], plain)
    slack = total.quantity.slack + sum(min(row.quantity.slack, total.quantity.slack) / 2 for row in parts)
    if all(abs(sum(row.number for row in way) - total.number) > slack for way in ways):
        name = next(iter(terms_labelled(total.label)), total.term.name)
        note = f"The rows above it add up to {sum(row.number for row in parts):,f}."
        sides = (total.term.model_copy(update={"name": name}), *(row.term for row in parts))
        yield Conflict(name=name, label=total.label, sides=sides, note=note)
