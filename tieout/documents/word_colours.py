"""Whether a run of a Word document can be read against what lies behind it."""

from collections.abc import Iterator

from tieout.documents.office import Element, child, name_of
from tieout.documents.visibility import BLACK, WHITE, Colour, Unseen, from_hex, illegible
from tieout.documents.word_styles import Styles, attribute, inherited, is_on, number

# Whichever of these it is that lies behind the text. None is a picture or a pattern.
Grounds = list[Colour | None]

_HIGHLIGHTS = {"white": WHITE, "black": BLACK}
# In Word's 914,400ths of an inch. A lower picture in a header is a logo, which reaches no text.
_TALLEST_LOGO = 1_400_000


class Backdrop:
    def __init__(self, body: Element, headers: list[Element], styles: Styles) -> None:
        self._styles = styles
        self._paper: Grounds = [WHITE]
        if (page := child(body.getparent(), "background")) is not None:
            self._paper.append(None if len(page) else from_hex(attribute(page, "color")))
        extents = (child(each, "extent") for header in headers for each in header.iter("{*}anchor"))
        if any(each is not None and float(each.get("cy", 0)) > _TALLEST_LOGO for each in extents):
            self._paper.append(None)
        self._among_shapes = {block for page in _pages(body) if any(map(_floats, page)) for block in page}

    def hides(self, run: Element, settings: dict[str, Element], lineage: list[Element]) -> Unseen | None:
        """Why the run is too small or too faint to read, if it is."""
        squeeze = min(number(settings.get("w"), 100) / 50, 1)
        points, colour = squeeze * number(settings.get("sz"), 22) / 2, settings.get("color")
        # A table's style outranks the document's default colour.
        is_default = colour is not None and any(True for _ in colour.iterancestors("{*}docDefaults"))
        ink = None if is_default else from_hex(attribute(colour))
        grounds = self._behind(run, settings, lineage) if ink else [None]
        reasons = [illegible(points, ink, ground) for ground in grounds]
        return reasons[0] if all(reasons) else None

    def _behind(self, run: Element, settings: dict[str, Element], lineage: list[Element]) -> Grounds:
        if is_on(settings.get("highlight")):
            return [_HIGHLIGHTS.get(attribute(settings["highlight"]) or "")]
        if shaded := _fill(settings.get("shd")) or _fill(inherited(lineage, "pPr", "shd")):
            return shaded
        possible: Grounds = []
        for holder in run.iterancestors():
            name = name_of(holder)
            if name in ("tc", "tr", "tbl"):
                if shaded := _fill(child(holder, "tblPrEx" if name == "tr" else f"{name}Pr", "shd")):
                    return possible + shaded
                possible += self._of_table_style(holder) if name == "tr" else []
            elif name == "txbxContent":
                return [*possible, _box_fill(holder)]
            possible += [None] if holder in self._among_shapes else []
        return possible + self._paper

    def _of_table_style(self, row: Element) -> Grounds:
        table = next(row.iterancestors("{*}tbl"), row)
        is_head = row is next(table.iter("{*}tr")) or is_on(child(row, "trPr", "tblHeader"))
        parts = (part for style in self._styles.lineage(table, "tblPr", "tblStyle")[1:] for part in style)
        return [
            colour
            for part in parts
            if is_head or attribute(part, "type") != "firstRow"
            for shading in part.iter("{*}shd")
            for colour in _fill(shading)
        ]


def _fill(shading: Element | None) -> Grounds:
    pattern = attribute(shading) or "clear"
    if shading is None or pattern == "nil":
        return []
    if pattern != "clear":
        return [from_hex(attribute(shading, "color")) if pattern == "solid" else None]
    colour = from_hex(attribute(shading, "fill"))
    return [colour] if colour or attribute(shading, "themeFill") else []


def _box_fill(content: Element) -> Colour | None:
    fill = child(next(content.iterancestors("{*}wsp"), None), "spPr", "solidFill", "srgbClr")
    return None if fill is None or len(fill) else from_hex(fill.get("val"))


def _pages(body: Element) -> Iterator[list[Element]]:
    """The paragraphs and tables between the page breaks that the file records. One with a break is on both sides."""
    page: list[Element] = []
    for block in body:
        page.append(block)
        breaks = block.iter("{*}br", "{*}lastRenderedPageBreak")
        if any(name_of(each) != "br" or attribute(each, "type") == "page" for each in breaks):
            yield page
            page = [block]
    yield page


def _floats(block: Element) -> bool:
    """Whether the block anchors a shape or a picture that text may lie on, as on a cover page."""
    shapes = block.iter("{*}anchor", "{urn:schemas-microsoft-com:vml}*")
    return any(child(each, "wrapNone") is not None or "absolute" in each.get("style", "") for each in shapes)
