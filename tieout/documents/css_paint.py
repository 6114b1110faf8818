"""Whether an HTML element's text can be seen, by the page's style sheets and the element's own style."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect2
import tinycss2
from lxml import etree
from tinycss2.color3 import parse_color

from tieout.documents.visibility import BLACK, WHITE, Colour, Unseen, illegible

Element = etree._Element

_CASCADED = "data-tieout-style"
_PROPERTIES = re.compile(
    r"color(-scheme)?|background.*|display|visibility|opacity|font(-size)?|text-(decoration.*|indent)|vertical-align"
    r"|position|left|top|bottom|margin-(left|top)|clip|overflow|(max-)?(height|width)"
)
_OTHER_MEDIA = re.compile(r"print|max-(device-)?width|dark")
# A sheet in another file may colour any element that has a name.
_UNKNOWN_SHEET = "[class], [id] {color: unknown; background: unknown}"
_ATTRIBUTES = {"bgcolor": "background", "background": "background-image", "color": "color", "text": "color"}
_DEFAULTS = {"a": "color:unknown;", "table": "font-size:medium;", "small": "font-size:smaller;"}
_DEFAULTS |= dict.fromkeys(("del", "s", "strike"), "text-decoration:line-through!important;")
_LENGTH = re.compile(r"(?<![\w.])(-?\d*\.?\d+)(pt|px|r?em|%|in|cm|mm|(?<=0)$)")
_POINTS = {"pt": 1, "px": 0.75, "rem": 12, "in": 72, "cm": 28.35, "mm": 2.835, "": 1}
_FAR_POINTS = 600


class Paint(NamedTuple):
    ink: Colour | None = BLACK
    ground: Colour | None = WHITE
    points: float = 12
    clear: bool = False
    """Its own text is transparent. A child's need not be."""
    lifted: bool = False
    removed: Unseen | None = None
    """Why it is unseen along with all that it holds."""
    collapsed: bool = False
    """It takes up no room."""

    @property
    def unseen(self) -> Unseen | None:
        return Unseen.HIDDEN if self.clear else illegible(self.points, self.ink, self.ground)


def apply_sheets(root: Element) -> None:
    """Note on each element what the style sheets say of it, for `paint_of`."""
    etree.strip_attributes(root, _CASCADED)
    sheets = [
        each.text or "" for each in root.iter("style") if not _OTHER_MEDIA.search(each.get("media", ""))
    ]
    linked = any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link"))
    if linked or any("@import" in sheet for sheet in sheets):
        sheets.insert(0, _UNKNOWN_SHEET)
    matcher, rules = cssselect2.Matcher(), [rule for sheet in sheets for rule in _rules(sheet)]
    for selector, declared in rules:
        matcher.add_selector(selector, declared)
    for each in cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if rules else ():
        if matched := [declared for _, _, pseudo, declared in matcher.match(each) if not pseudo]:
            each.etree_element.set(_CASCADED, re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", ";".join(matched)))


def paint_of(element: Element, parent: Paint) -> Paint:
    css = _DEFAULTS.get(element.tag, "")
    attributes = {str(name): str(value) for name, value in element.items()}
    if not attributes and not css and not parent.removed:
        return parent
    for name in _ATTRIBUTES.keys() & attributes.keys():
        css += f"{_ATTRIBUTES[name]}:{re.sub('^(?=[0-9a-fA-F]{6}$)', '#', attributes[name])};"
    css += "font-size:medium;" if "size" in attributes else ""
    css += "display:none;" if "hidden" in attributes else ""
    css += f"{attributes.get(_CASCADED, '')};{attributes.get('style', '')}"
    paint = _painted(css, element.tag in ("span", "font", "a", "small"), parent)
    # A page that hides all of itself is waiting for its scripts.
    return paint._replace(removed=None) if element.tag in ("html", "body") else paint


def _rules(sheet: Any, depth: int = 0) -> Iterator[tuple[Any, str]]:
    """Each selector that holds on a desktop's screen, with those of its declarations that bear on sight."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports"):
            if rule.content and depth < 5 and not _OTHER_MEDIA.search(tinycss2.serialize(rule.prelude)):
                yield from _rules(rule.content, depth + 1)
        elif rule.type == "qualified-rule":
            declared = ";".join(
                each.serialize()
                for each in tinycss2.parse_blocks_contents(rule.content, skip_comments=True)
                if each.type == "declaration" and _PROPERTIES.fullmatch(each.lower_name)
            )
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude) if declared else []
            except cssselect2.SelectorError:
                continue
            yield from ((selector, declared) for selector in selectors)


@lru_cache(maxsize=4096)
def _painted(css: str, inline: bool, parent: Paint) -> Paint:
    rules = _cascade(css)
    ink, ground, clear = parent.ink, parent.ground, parent.clear
    floats = rules.get("position") in ("absolute", "fixed")
    if (colour := rules.get("color", "inherit")) not in ("inherit", "currentcolor"):
        ink, opacity = _colour(colour)
        # Clear text lies over a scan, or lets a gradient show through its letters.
        clear = opacity < 0.1 and not floats and ground is not None and "background-clip" not in rules
    ground = None if floats else ground
    if (fill := rules.get("background", "none")) not in ("none", "inherit", "initial", "unset"):
        filled, opacity = _colour(fill)
        ground = filled if opacity == 1 else None if opacity else ground
    points = _font_size(rules.get("font-size", "inherit"), parent.points)
    return Paint(
        None if "color-scheme" in rules and "color" not in rules else ink,
        ground if rules.get("background-image", "none") == "none" else None,
        points,
        clear,
        inline and (parent.lifted or _is_lifted(rules)),
        _removed(rules),
        rules.get("display") == "none",
    )


def _cascade(css: str) -> dict[str, str]:
    """The last word on each property, or the last important one."""
    longer = {
        "background-color": "background",
        "font": "font-size",
        "text-decoration-line": "text-decoration",
    }
    pairs = (
        each.partition(":") for each in sorted(css.lower().split(";"), key=lambda each: "!important" in each)
    )
    return {
        longer.get(name.strip(), name.strip()): value.partition("!")[0].strip() for name, _, value in pairs
    }


def _removed(rules: dict[str, str]) -> Unseen | None:
    def points(*names: str) -> float:
        return min(_length(rules.get(name, "").replace("%", "?"), 12, _FAR_POINTS) for name in names)

    shut = rules.get("overflow") == "hidden" and points("height", "max-height", "width", "max-width") <= 1
    clipped = re.fullmatch(r"rect\(([01](px)?[ ,]*){4}\)", rules.get("clip", ""))
    invisible = rules.get("display") == "none" or rules.get("visibility") in ("hidden", "collapse")
    if invisible or shut or clipped or re.fullmatch(r"0+|0?\.0\d*", rules.get("opacity", "")):
        return Unseen.HIDDEN
    moved = ("left", "top") if rules.get("position", "static") != "static" else ()
    if points("text-indent", "margin-left", "margin-top", *moved) <= -_FAR_POINTS:
        return Unseen.OFF_PAGE
    return Unseen.STRUCK if "line-through" in rules.get("text-decoration", "") else None


def _is_lifted(rules: dict[str, str]) -> bool:
    align, nudges = rules.get("vertical-align", ""), rules.get("position") == "relative"
    rises = _length(rules.get("top", ""), 12, 0) < 0 or _length(rules.get("bottom", ""), 12, 0) > 0
    return align in ("super", "top", "text-top") or _length(align, 12, 0) > 0 or (nudges and rises)


def _font_size(value: str, inherited: float) -> float:
    relative = {"inherit": inherited, "smaller": inherited / 1.2}
    return relative.get(value, 12 if "(" in value else _length(value.partition("/")[0], inherited, 12))


def _length(value: str, em: float, otherwise: float) -> float:
    found = _LENGTH.search(value)
    return float(found[1]) * {**_POINTS, "em": em, "%": em / 100}[found[2]] if found else otherwise


def _colour(value: str) -> tuple[Colour | None, float]:
    """The colour, if it is a plain one, and how opaque it is."""
    parsed = parse_color(value)
    if parsed is None or isinstance(parsed, str):
        return None, 1
    return (round(255 * parsed.red), round(255 * parsed.green), round(255 * parsed.blue)), parsed.alpha
