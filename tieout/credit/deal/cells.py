"""The labelled values in one row of a table."""

import re
from collections.abc import Iterator, Sequence

from tieout.credit.deal.fields import Field
from tieout.credit.deal.labels import facilities_in, only_qualifies, terms_labelled
from tieout.credit.deal.vocabulary import says
from tieout.evidence import Passage, figures_in
from tieout.text.dates import period_marks


def cells_of(row: Passage, own_name: str) -> Iterator[Field]:
    cells, headers = list(row.cells), list(row.headers) + [""] * len(row.cells)
    if len(cells) > 2 and terms_labelled(headers[0]) and is_figure(cells[0]):
        # One row of values, each under its label. The first label is no caption for the rest.
        own = row.model_copy(update={"headers": ("", *row.headers[1:])})
        yield from (Field(own, header, cell) for header, cell in zip(headers, cells, strict=False))
        return
    if len(cells) > 2 and re.fullmatch(r"[\d.()]{0,5}", cells[0]) and not period_marks(cells[0]):
        cells, headers = cells[1:], headers[1:]
    if (
        len(cells) == 4
        and terms_labelled(cells[2])
        and not (figures_in(cells[2]) or period_marks(headers[2]))
    ):
        yield from (Field(row, cells[at], cells[at + 1], headers[at + 1]) for at in (0, 2))
    elif len(cells) == 2 and (
        (terms_labelled(cells[0]) and not facilities_in(cells[0])) or not terms_labelled(headers[1])
    ):
        yield Field(row, cells[0], cells[1], headers[1])
    else:
        yield from _grid(row, cells, headers, own_name)


def _grid(row: Passage, cells: Sequence[str], headers: Sequence[str], own_name: str) -> Iterator[Field]:
    """Either the row or the column names the term, and the other says when or of which facility."""
    limits = [says("covenant", header) for header in headers]
    value_columns = _value_columns(cells, headers, own_name)
    for at, cell in enumerate(cells[1:], 1):
        if terms_labelled(headers[at]) and (facilities_in(cells[0]) or not terms_labelled(cells[0])):
            if facilities_in(cells[0]) or only_qualifies(cells[0]) or cells[0].lower() == "total uses":
                yield Field(row, headers[at], cell, cells[0])
        elif at in value_columns or "EBITDA" in headers[at]:
            yield Field(row, cells[0], cell, headers[at], any(limits[1:]) and not limits[at])


def _value_columns(cells: Sequence[str], headers: Sequence[str], own_name: str) -> list[int]:
    """Beside columns that say what they hold, another is of notes, changes or peers."""
    columns = range(1, len(cells))
    plain_ones = [at for at in columns if only_qualifies(headers[at], own_name)]
    if said := plain_ones or [at for at in columns if period_marks(headers[at])]:
        return said
    # Of like figures under unknown headers, the first is no likelier to be the deal's than the rest.
    kinds = [[figure.kind for figure in figures_in(cell)] for cell in cells[1:]]
    return [] if kinds and kinds[0] and kinds[0] in kinds[1:] else [1]


def is_figure(words: str) -> bool:
    return any(2 * len(each.text) > len(words.strip()) for each in figures_in(words))
