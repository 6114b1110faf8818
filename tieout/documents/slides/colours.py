"""The colours of a slide's text, and of what lies behind it and over it."""

import colorsys
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE

from tieout.documents.office import Element, name_of, theme_colours
from tieout.documents.slides.shapes import Placed, placed
from tieout.documents.visibility import WHITE, Colour, from_hex

_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_WHOLE = 100_000


class Scene:
    """A slide, over its layout and its master."""

    def __init__(self, slide: Any) -> None:
        layers = [slide, slide.slide_layout, slide.slide_layout.slide_master]
        self._layers = [layer.element for layer in layers]
        self._theme = theme_colours(layers[2].part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
        self._names = self._first("p:clrMapOvr/a:overrideClrMapping | p:clrMap")
        self.decoration = [
            each for layer in layers[:0:-1] for each in placed(layer.shapes) if not each.shape.is_placeholder
        ]
        self.shapes = list(placed(slide.shapes))

    def ground(self, number: int) -> Colour | None:
        """What lies behind the text of the slide's shape of that number, if it is one plain colour."""
        box = self.shapes[number].box
        for each in reversed([*self.decoration, *self.shapes[: number + 1]]):
            share, fill = box.share_under(each.box), _fill(each.shape)
            if share and fill is not None and not each.hidden:
                return self.colour(fill) if share > 0.9 else None
        background = self._first("p:cSld/p:bg/*")
        if background is None:
            return WHITE
        return self.colour(background if background.get("idx") == "1001" else fill_in(background))

    def is_covered(self, number: int) -> bool:
        box = self.shapes[number].box
        return any(
            box.share_under(each.box) > 0.9 and self._is_opaque(each) for each in self.shapes[number + 1 :]
        )

    def colour(self, fill: Element | None) -> Colour | None:
        """The colour of a solid fill, unless it is translucent or changed in a way that is not followed here."""
        if fill is None or not len(fill) or name_of(fill) not in ("solidFill", "fillRef", "bgRef"):
            return None
        name = fill[0].get("val", "")
        name = name if self._names is None else self._names.get(name, name)
        plain = self._theme.get(name) or from_hex(fill[0].get("lastClr", name)) or {"white": WHITE}.get(name)
        changes = {name_of(each): float(each.get("val", "0").rstrip("%")) / _WHOLE for each in fill[0]}
        if not plain or changes.keys() - {"lumMod", "lumOff"}:
            return None
        hue, light, saturation = colorsys.rgb_to_hls(*(each / 255 for each in plain))
        light = min(light * changes.get("lumMod", 1) + changes.get("lumOff", 0), 1)
        red, green, blue = (round(255 * each) for each in colorsys.hls_to_rgb(hue, light, saturation))
        return red, green, blue

    def _is_opaque(self, each: Placed) -> bool:
        square = each.shape.element.xpath("p:spPr/a:prstGeom[@prst='rect' or @prst='roundRect']")
        return bool(square and not each.hidden and not each.shape.rotation and self.colour(_fill(each.shape)))

    def _first(self, path: str) -> Element | None:
        return next((found for layer in self._layers for found in layer.xpath(path)), None)


def fill_in(properties: Element | None) -> Element | None:
    settings = () if properties is None else properties
    return next((each for each in settings if name_of(each) in _FILLS), None)


def _fill(shape: Any) -> Element | None:
    """What fills the shape: its own setting, its layout's or its style's. A picture or a table is its own fill."""
    element: Element = shape.element
    if name_of(element) in ("pic", "graphicFrame"):
        return element
    fill = fill_in(element.find("{*}spPr"))
    if fill is None and (base := getattr(shape, "_base_placeholder", None)) is not None:
        return _fill(base)
    fill = element.find("{*}style/{*}fillRef") if fill is None else fill
    return None if fill is None or fill.tag.endswith("noFill") or fill.get("idx") == "0" else fill
