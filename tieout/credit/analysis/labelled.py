"""Statements and a scorecard from exact labels alone, in the shape of a model's reply. For the embedded model."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from tieout.credit.analysis import replies
from tieout.credit.analysis.spreads import RATIOS, Standard, standard_lines
from tieout.credit.deal.glossary import folded, labelled
from tieout.credit.readers.replies import Quote
from tieout.evidence import Passage

_YEAR = re.compile(r"(?:fy ?)?((?:19|20)\d\d) ?(?:a|actual|audited|([efpb]|budget|forecast|projected))?")
_AHEAD = {"budget", "forecast", "forecasts", "projected", "projection", "projections"}
_BOTTOM_LINES = {"net_income", "total_assets", "net_cash_flow"}
_FEWEST_ROWS = 5
_BOUNDS = {"≤": "at most", "<=": "at most", "<": "below", "≥": "at least", ">=": "at least", ">": "above"}
_BAND = re.compile(r"(≤|<=|<|≥|>=|>) ?(\S.*)")


def labelled_accounts(passages: Sequence[Passage]) -> replies.Accounts:
    return replies.Accounts(tables=[table for _, rows in _tables(passages) if (table := _statement(rows))])


def labelled_scorecard(passages: Sequence[Passage]) -> replies.Scorecard:
    """Factors have a Weight column, and one for each band with its points in the header. Grades have a Score."""
    factors, grades, lgd = [], [], None
    for head, row in ((head, row) for head, rows in _tables(passages) for row in rows):
        cells = {folded(header): cell for header, cell in zip(row.headers, row.cells, strict=False)}
        if "weight" in cells and any(map(str.isdigit, "".join(row.headers))):
            factors.append(_factor(row, head, cells["weight"]))
        elif {"grade", "score"} <= cells.keys():
            pd = Quote(passage=row.id, words=cells["pd"]) if "pd" in cells else None
            grades.append(_band(row, cells["grade"], cells["score"], pd=pd))
        elif len(row.cells) == 2 and any(each.name == "lgd" for each in labelled(row.cells[0])):
            lgd = Quote(passage=row.id, words=row.cells[1])
    return replies.Scorecard(factors=factors, grades=grades, lgd=lgd)


def _tables(passages: Sequence[Passage]) -> Iterator[tuple[str, list[Passage]]]:
    """Each table's rows, and the id of a passage that has its headers. Headers with figures come as a first row."""
    for (*_, headers), run in groupby(
        passages, lambda each: (each.source, each.headings, each.lead, each.headers)
    ):
        first, *rest = run
        if any(headers):
            yield first.id, [first, *rest]
        elif headers and rest:
            yield first.id, [row.model_copy(update={"headers": first.cells}) for row in rest]


def _statement(rows: Sequence[Passage]) -> replies.Table | None:
    around = set(
        folded(" ".join((rows[0].source, *rows[0].headings, rows[0].lead, rows[0].headers[0]))).split()
    )
    years = [
        (at, found) for at, header in enumerate(rows[0].headers) if (found := _YEAR.fullmatch(folded(header)))
    ]
    known = [
        (row, line) for row in rows if (line := _by_label().get(folded(re.sub(r"\(.*?\)", "", row.cells[0]))))
    ]
    if not years or len(known) < 2:
        return None
    # A cash flow statement repeats lines of the others, such as depreciation.
    parts = {line.part for _, line in known}
    if "Cash flow" in parts and len(parts) > 1 and len(known) < len(rows):
        known = [(row, line) for row, line in known if line.part == "Cash flow"]
    names = {line.name for _, line in known}
    return replies.Table(
        party=next((each for each in ("guarantor", "sponsor", "target") if each in around), "borrower"),
        whole=len(known) == len(rows) >= _FEWEST_ROWS and bool(names & _BOTTOM_LINES),
        periods=[
            replies.Period(cell=at, period=found[1], projected=bool(found[2] or around & _AHEAD))
            for at, found in sorted(years, key=lambda each: each[1][1])
        ],
        rows=[
            replies.Mapped(passage=row.id, line=line.name, flip=line.cost and _is_negative(row))
            for row, line in known
        ],
    )


def _is_negative(row: Passage) -> bool:
    return all(re.match(r"\D*[-−(]", cell) for cell in row.cells[1:] if any(map(str.isdigit, cell)))


@cache
def _by_label() -> dict[str, Standard]:
    lines = (each for each in standard_lines().values() if each.part != RATIOS)
    return {folded(label): each for each in lines for label in (each.label, *each.labels.split(",")) if label}


def _factor(row: Passage, head: str, weight: str) -> replies.Factor:
    measure = next((each for each in labelled(row.cells[0]) if each.unit != "words"), None)
    columns = [
        (header, cell)
        for header, cell in zip(row.headers, row.cells, strict=False)
        if re.search(r"\d", header)
    ]
    is_tested = measure and all(_BAND.fullmatch(cell) for _, cell in columns)
    return replies.Factor(
        name=row.cells[0],
        passage=row.id,
        weight=Quote(passage=row.id, words=weight),
        formula=measure.name if measure and is_tested else "",
        unit=measure.unit if measure and measure.unit != "words" else "count",
        bands=[
            _band(row, header, cell, points=Quote(passage=head, words=header)) for header, cell in columns
        ],
    )


def _band(row: Passage, label: str, cell: str, **figures: Any) -> replies.Band:
    test: dict[str, Any] = (
        {"bound": _BOUNDS[found[1]], "figure": found[2]} if (found := _BAND.fullmatch(cell)) else {}
    )
    return replies.Band(label=label, passage=row.id, **test, **figures)
