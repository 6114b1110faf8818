"""A chart as the table of the values that it draws."""

import re

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

from tieout.documents.blocks import Block, Table
from tieout.documents.number_formats import displayed
from tieout.documents.office import Element, text_in
from tieout.documents.text import tidy

_DISPLAY_UNITS = {"thousands": "#,##0,", "millions": "#,##0,,", "billions": "#,##0,,,"}


def chart_tables(chart: Element) -> list[Block]:
    """One table for each set of categories, under the titles of the chart and its axes."""
    caption = ". ".join(filter(None, (tidy(text_in(title)) for title in chart.iter("{*}title"))))
    unit = chart.find(".//{*}builtInUnit")
    code = "" if unit is None else _DISPLAY_UNITS.get(unit.get("val", "thousands"), "")
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in chart.iter("{*}ser"):
        name = " ".join(_points(series.find("{*}tx")).values()) or series.findtext("{*}tx/{*}v", "")
        labels = _points(next(series.iterchildren("{*}cat", "{*}xVal"), None))
        values = _points(next(series.iterchildren("{*}val", "{*}yVal"), None), code)
        tables.setdefault(tuple(labels.items()), []).append((tidy(name), values))
    return [_table(dict(labels), columns, caption) for labels, columns in tables.items()]


def _table(labels: dict[int, str], columns: list[tuple[str, dict[int, str]]], caption: str) -> Table:
    places = sorted({place for _, values in columns for place in values})
    rows = [[labels.get(place, ""), *(values.get(place, "") for _, values in columns)] for place in places]
    return Table(["", *(name for name, _ in columns)], rows, caption)


def _points(data: Element | None, code: str = "") -> dict[int, str]:
    """The values that the file keeps of a range of cells, by their place. An outer category goes before its own."""
    if data is None:
        return {}
    own = data.findtext(".//{*}formatCode")
    is_number = own is not None or data.find(".//{*}numCache") is not None
    levels = [
        {int(point.get("idx", 0)): tidy(point.findtext("{*}v", "")) for point in level.iter("{*}pt")}
        for level in list(data.iter("{*}lvl")) or [data]
    ]
    points = levels[0]
    for outer in levels[1:]:
        starts = {place: max((start for start in outer if start <= place), default=-1) for place in points}
        points = {place: f"{outer.get(starts[place], '')} {text}".strip() for place, text in points.items()}
    code = code if code and "%" not in (own or "") else own or "General"
    return {place: _shown(text, code) if is_number else text for place, text in points.items()}


def _shown(text: str, code: str) -> str:
    if not re.fullmatch(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?", text):
        return text
    return displayed(from_excel(float(text)) if is_date_format(code) else float(text), code)
