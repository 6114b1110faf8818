"""Opening a presentation, and reading the shapes of each slide."""

import io
from collections.abc import Iterator
from typing import Any

from pptx import Presentation

from tieout.documents.blocks import UNSTYLED, Block, Cell, Grid, PageEnd, Paragraph, Row
from tieout.documents.formats import refusing_damage
from tieout.documents.limits import MAX_PAGES, refuse_past
from tieout.documents.markdown import to_markdown
from tieout.documents.office import Element, name_of, parse_xml, text_in
from tieout.documents.reading import Reading
from tieout.documents.running_headers import declares_unit
from tieout.documents.slides.charts import chart_tables
from tieout.documents.slides.colours import Scene, fill_in
from tieout.documents.slides.shapes import POINT, Box, Content, in_reading_order
from tieout.documents.tabbed_tables import with_cells, with_tables
from tieout.documents.text import cell_text, in_font, paragraph, raised, tidy
from tieout.documents.visibility import Colour, Unseen, illegible
from tieout.errors import InputError

_USUAL_POINTS = 18
_MOST_SHAPES = 2000
_DATA_PART = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"
_UNREAD = ".//p:spTree/*[local-name()='AlternateContent'] | .//a:graphicData[.//p:oleObj]"


def read(data: bytes, reading: Reading) -> str:
    blocks: list[Block] = []
    # python-pptx lets through whatever a broken part makes its parsers raise.
    with refusing_damage(reading.name, Exception):
        deck = Presentation(io.BytesIO(data))
        refuse_past(MAX_PAGES, len(deck.slides), "slides", reading.name)
        bounds = Box(0, 0, (deck.slide_width or 1e9) / POINT, (deck.slide_height or 1e9) / POINT)
        for number, slide in enumerate(deck.slides, 1):
            if len(slide.element.xpath(".//p:cNvPr")) > _MOST_SHAPES:
                problem = (
                    f"Slide {number} of {reading.name} has more than the limit of {_MOST_SHAPES:,} shapes."
                )
                raise InputError(problem, "Save it as PDF.")
            blocks += [*_Slide(slide, bounds, f"slide {number}", reading).blocks(), PageEnd()]
    if count := sum(len(slide.element.xpath(_UNREAD)) for slide in deck.slides):
        reading.warn(
            f"embedded sheets, equations and waterfall charts are not read ({count}). Pass a PDF too."
        )
    return to_markdown(blocks, paged=True)


class _Slide:
    def __init__(self, slide: Any, bounds: Box, place: str, reading: Reading) -> None:
        self._slide, self._bounds, self._place, self._reading = slide, bounds, place, reading
        self._scene = Scene(slide)

    def blocks(self) -> list[Block]:
        """The title, a unit that the margins or the layout state, and then the rest."""
        titles: list[Block] = []
        margins = [_words(each.shape.element) for each in self._scene.decoration if not each.hidden]
        contents = []
        for number, (shape, box, _) in enumerate(self._scene.shapes):
            role = next(iter(shape.element.xpath("./*/p:nvPr/p:ph/@type")), "")
            if why := self._unseen(number):
                words = _words(shape.chart._chartSpace if _is_chart(shape) else shape.element)
                self._reading.leave_out(why, words, self._place)
            elif role in ("title", "ctrTitle", "ftr", "hdr", "dt", "sldNum"):
                text = cell_text(self._paragraphs(shape.element, self._scene.ground(number)))
                titles += [Paragraph(text, level=1)] if text and role.lower().endswith("title") else []
                margins += [text] if role in ("ftr", "hdr") else []
            elif blocks := self._content(shape, number):
                contents.append(Content(box, blocks, _points(shape.element) if shape.has_text_frame else 0))
        units = [Paragraph(text) for text in margins if declares_unit(text)]
        return [*titles, *units, *in_reading_order(contents)]

    def _unseen(self, number: int) -> Unseen | None:
        shape, box, hidden = self._scene.shapes[number]
        if hidden or self._slide.element.get("show") in ("0", "false"):
            return Unseen.HIDDEN
        if not box.share_under(self._bounds) and not shape.rotation:
            return Unseen.OFF_PAGE
        # An animation may take the cover away.
        is_still = not self._slide.element.xpath("p:timing//p:spTgt")
        return Unseen.COVERED if is_still and self._scene.is_covered(number) else None

    def _content(self, shape: Any, number: int) -> list[Block]:
        if _is_chart(shape):
            return chart_tables(shape.chart._chartSpace)
        if (table := shape.element.find(".//{*}tbl")) is not None:
            return [Grid(self._rows(table))]
        if (diagram := shape.element.find(".//{*}relIds")) is not None:
            nodes = self._slide.part.related_part(diagram.get(_DATA_PART)).blob
            return list(self._paragraphs(parse_xml(nodes), None))
        return list(with_tables(self._paragraphs(shape.element, self._scene.ground(number))))

    def _rows(self, table: Element) -> list[Row]:
        rows: list[Row] = []
        for line in table.iterchildren("{*}tr"):
            row: Row = []
            for start, cell in enumerate(line.iterchildren("{*}tc")):
                if cell.get("vMerge") in ("1", "true"):
                    row += [above for above in rows[-1] if above.start == start]
                elif cell.get("hMerge") not in ("1", "true"):
                    ground = self._scene.colour(fill_in(cell.find("{*}tcPr")))
                    text = cell_text(self._paragraphs(cell, ground))
                    row += [Cell(text, start, start + int(cell.get("gridSpan", 1)))] if text else []
            rows.append(row)
        return rows

    def _paragraphs(self, holder: Element, ground: Colour | None) -> Iterator[Paragraph]:
        for each in holder.iter("{*}p"):
            pieces = each.iterchildren("{*}r", "{*}fld", "{*}br")
            typed = "".join(
                "\n" if piece.tag.endswith("}br") else self._run(piece, ground) for piece in pieces
            )
            marker = "-" if each.find("{*}pPr/{*}buChar") is not None else ""
            for index, line in enumerate(filter(tidy, typed.split("\n"))):
                yield with_cells(paragraph(line, UNSTYLED, marker="" if index else marker), line)

    def _run(self, run: Element, ground: Colour | None) -> str:
        text, own = run.findtext("{*}t", ""), run.find("{*}rPr")
        settings = run.find("../{*}pPr/{*}defRPr") if own is None else own
        if settings is None:
            return text
        fill = fill_in(settings)
        points = float(settings.get("sz", 100 * _USUAL_POINTS)) / 100
        why = illegible(points, self._scene.colour(fill), ground)
        if fill is not None and (name_of(fill) == "noFill" or fill.find("*/{*}alpha[@val='0']") is not None):
            why = Unseen.HIDDEN if settings.find("{*}ln/{*}solidFill") is None else why
        why = Unseen.STRUCK if settings.get("strike", "noStrike") != "noStrike" else why
        text = self._reading.unless(why, text, self._place)
        font = next(settings.iterchildren("{*}latin"), settings).get("typeface", "")
        return raised(text) if float(settings.get("baseline", "0").rstrip("%")) > 0 else in_font(text, font)


def _is_chart(shape: Any) -> bool:
    return bool(getattr(shape, "has_chart", False))


def _words(element: Element) -> str:
    return tidy(" ".join(map(text_in, element.iter("{*}p", "{*}pt"))))


def _points(element: Element) -> float:
    sizes = (each.get("sz") for each in element.iter("{*}rPr", "{*}defRPr"))
    return float(next(filter(None, sizes), 100 * _USUAL_POINTS)) / 100
