"""How an HTML element looks, from its tag, its inline style and its classes."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tieout.documents.blocks import Style
from tieout.documents.css_paint import Paint

_POINTS = {"pt": 1.0, "px": 0.75}
_BY_CLASS = ("font-weight", "font-style", "text-decoration", "vertical-align")
_CLASS_RULE = re.compile(r"(?:^|(?<=[{}]))\s*+(?:span|p|td)?\.([\w-]++)\s*+\{([^{}]*+)\}")
# Where Word's web page keeps the comments, and the headers and footers of its pages.
_WORDS_OWN = ("comment-list", "comment", "header", "footer")


class Look(NamedTuple):
    style: Style = Style(size=12)
    raised: bool = False
    hidden: bool = False
    """It is no part of the text: a script, a comment or the like, or it is `paint.removed`."""
    preformatted: bool = False
    font: str = ""
    paint: Paint = Paint()


@lru_cache(maxsize=4096)
def declarations(css: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in css.lower().split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}


def class_styles(sheets: Iterable[str]) -> dict[str, str]:
    """Google Docs and Excel mark a heading, a footnote and struck-out text by a class alone."""
    rules = [(name, declarations(css)) for sheet in sheets for name, css in _CLASS_RULE.findall(sheet)]
    styles = {
        name: "".join(f"{key}:{rule[key]};" for key in _BY_CLASS if key in rule) for name, rule in rules
    }
    return {name: style for name, style in styles.items() if style}


@lru_cache(maxsize=4096)
def look_of(tag: str, css: str, parent: Look) -> Look:
    rules, style = declarations(css), parent.style
    weight = rules.get("font-weight") or rules.get("font", "").partition(" ")[0]
    decoration = rules.get("text-decoration", "")
    bold = style.bold or tag in ("b", "strong", "th")
    return Look(
        Style(
            size=_size(rules.get("font-size") or rules.get("font", ""), style.size),
            bold=bool(re.fullmatch("bold(er)?|[6-9]00", weight))
            or (bold and weight not in ("normal", "400")),
            italic=style.italic or tag in ("i", "em") or rules.get("font-style") == "italic",
            underlined=tag != "a" and (style.underlined or tag == "u" or "underline" in decoration),
            centred=style.centred or tag == "center" or rules.get("text-align") == "center",
        ),
        raised=parent.raised or tag == "sup" or _is_raised(rules),
        hidden=rules.get("mso-element") in _WORDS_OWN or rules.get("mso-special-character") == "comment",
        preformatted=parent.preformatted or tag == "pre",
        font=rules.get("font-family", parent.font).partition(",")[0].strip("'\" "),
        paint=parent.paint,
    )


def breaks_page(css: str, side: str) -> bool:
    rules = declarations(css)
    return rules.get(f"page-break-{side}") == "always" or rules.get(f"break-{side}") == "page"


def _is_raised(rules: dict[str, str]) -> bool:
    nudged = rules.get("position") == "relative" and rules.get("top", "").startswith("-")
    return rules.get("vertical-align") == "super" or (nudged and "font-size" in rules)


def _size(value: str, inherited: float) -> float:
    found = re.search(r"(\d{1,3}(?:\.\d+)?)(pt|px|em|%)", value)
    if not found:
        return inherited
    return float(found[1]) * {**_POINTS, "em": inherited, "%": inherited / 100}[found[2]]
