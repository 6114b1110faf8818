"""What a workbook's cells show: their text as it is displayed, without what cannot be read against its fill."""

import re
from typing import Any

from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.utils.escape import unescape

from tieout.documents.number_formats import displayed
from tieout.documents.office import theme_colours
from tieout.documents.reading import Reading
from tieout.documents.running_headers import declares_unit
from tieout.documents.sheet_xml import Survey
from tieout.documents.text import in_font, lines_in_a_cell, raised, tidy
from tieout.documents.visibility import BLACK, WHITE, Colour, Unseen, from_hex, illegible, tinted

# Excel counts the light colours before the dark ones, unlike the theme.
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))
_FORMAT_COLOUR = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.I)
_SHOWS_NOTHING = ";;;"


class CellTexts:
    """The texts of one sheet's cells, which must be asked for from the top down."""

    def __init__(self, sheet: Any, layout: Survey, reading: Reading) -> None:
        self._layout, self._reading, self._place = layout, reading, f"sheet {sheet.title!r}"
        named = theme_colours(sheet.parent.loaded_theme)
        self._palettes = {
            "theme": dict(enumerate(map(named.get, _THEME_ORDER))),
            "indexed": dict(enumerate(map(from_hex, sheet.parent._colors or COLOR_INDEX))),
        }
        self._above = list(layout.units)
        self._unit_stated = False

    def of(self, cell: Any) -> str:
        if isinstance(cell.value, CellRichText):
            text = unescape("".join(self._part(part, cell) for part in cell.value))
        elif isinstance(cell.value, str):
            text = self._seen(unescape(cell.value), cell, cell.font)
        else:
            stated = "," in cell.number_format and self._states_unit()
            shown = displayed(cell.value, cell.number_format, unit_stated=stated)
            return tidy(self._seen(shown, cell, cell.font))
        self._above.append(text)
        return lines_in_a_cell(text)

    def _states_unit(self) -> bool:
        self._unit_stated = self._unit_stated or any(map(declares_unit, self._above))
        self._above = []
        return self._unit_stated

    def _part(self, part: Any, cell: Any) -> str:
        """A stretch of a cell's text, which may have a font of its own."""
        if isinstance(part, str):
            return self._seen(part, cell, cell.font)
        text = self._seen(part.text, cell, cell.font if cell.font.strike else part.font)
        return raised(text) if part.font.vertAlign == "superscript" else in_font(text, part.font.rFont or "")

    def _seen(self, text: str, cell: Any, font: Any) -> str:
        """`text`, unless it cannot be read in `font`, which is the cell's own or that of a part of its text."""
        if cell.number_format == _SHOWS_NOTHING:
            return self._reading.unless(Unseen.HIDDEN, text or str(cell.value), self._place)
        why = illegible(font.sz or 11, self._ink(cell, font), self._ground(cell))
        if why is Unseen.FAINT and self._layout.may_recolour(cell.row, cell.column):
            why = None
        return self._reading.unless(Unseen.STRUCK if font.strike else why, text, self._place)

    def _ink(self, cell: Any, font: Any) -> Colour | None:
        if named := _FORMAT_COLOUR.search(cell.number_format):
            return WHITE if named[1].lower() == "white" and ";" not in cell.number_format else None
        return self._colour(font.color) if font.color else BLACK if font is cell.font else None

    def _ground(self, cell: Any) -> Colour | None:
        if cell.fill.fill_type is None:
            return None if self._layout.has_backdrop else WHITE
        return self._colour(cell.fill.fgColor) if cell.fill.fill_type == "solid" else None

    def _colour(self, colour: Any) -> Colour | None:
        listed = self._palettes.get(colour.type, {})
        plain = from_hex(colour.rgb) if colour.type == "rgb" else listed.get(colour.value)
        return plain and tinted(plain, colour.tint)
