"""Whether a workbook's cell can be read against its fill."""

import re
from typing import Any

from openpyxl.styles.colors import COLOR_INDEX

from tieout.documents.office_theme import theme_colours
from tieout.documents.sheet_xml import Survey
from tieout.documents.visibility import BLACK, WHITE, Colour, Unseen, from_hex, illegible, tinted

# Excel counts the light colours before the dark ones, unlike the theme.
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))
_FORMAT_COLOUR = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.I)


class Palette:
    def __init__(self, book: Any) -> None:
        named = theme_colours(book.loaded_theme)
        self._themed = {number: named.get(name) for number, name in enumerate(_THEME_ORDER)}
        self._indexed = dict(enumerate(map(from_hex, book._colors or COLOR_INDEX)))

    def hides(self, cell: Any, font: Any, layout: Survey) -> Unseen | None:
        """Why text in `font`, the cell's own or that of a part of its text, is left out."""
        if font.strike:
            return Unseen.STRUCK
        why = illegible(font.sz or 11, self._ink(cell, font), self._ground(cell, layout))
        return None if why is Unseen.FAINT and layout.may_recolour(cell.row, cell.column) else why

    def _ink(self, cell: Any, font: Any) -> Colour | None:
        if named := _FORMAT_COLOUR.search(cell.number_format):
            return WHITE if named[1].lower() == "white" and ";" not in cell.number_format else None
        return self._colour(font.color) if font.color else BLACK if font is cell.font else None

    def _ground(self, cell: Any, layout: Survey) -> Colour | None:
        if cell.fill.fill_type is None:
            return None if layout.has_backdrop else WHITE
        return self._colour(cell.fill.fgColor) if cell.fill.fill_type == "solid" else None

    def _colour(self, colour: Any) -> Colour | None:
        listed = {"theme": self._themed, "indexed": self._indexed}.get(colour.type, {})
        plain = from_hex(colour.rgb) if colour.type == "rgb" else listed.get(colour.value)
        return plain and tinted(plain, colour.tint)
