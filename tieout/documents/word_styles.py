"""What a Word document's styles and numbering say about a paragraph or a run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from string import ascii_lowercase

from tieout.documents.blocks import Style
from tieout.documents.office import Element, child, name_of

_ROMAN = [(100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")]


def attribute(element: Element | None, name: str = "val") -> str | None:
    """An attribute in the element's own namespace, which differs between strict and transitional files."""
    return None if element is None else element.get(f"{element.tag.partition('}')[0]}}}{name}")


def number(element: Element | None, default: int) -> int:
    value = attribute(element) or ""
    return int(value) if value.isdecimal() and len(value) < 7 else default


def is_on(element: Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off", "none")


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else list(root.iterchildren("{*}style"))
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        self._default = child(root, "docDefaults", "rPrDefault")

    def lineage(self, element: Element, properties: str, reference: str) -> list[Element]:
        """The paragraph or run, then each style that it inherits from."""
        found = [element]
        name = attribute(child(element, properties, reference))
        while name and (style := self._by_id.get(name)) is not None and style not in found:
            found.append(style)
            name = attribute(child(style, "basedOn"))
        return found

    def of_run(self, run: Element, paragraph: list[Element]) -> dict[str, Element]:
        """The run's properties by name, the nearest setting of each."""
        holders = [*self.lineage(run, "rPr", "rStyle"), *paragraph[1:], self._default]
        groups = [group for holder in reversed(holders) if (group := child(holder, "rPr")) is not None]
        return {name_of(setting): setting for group in groups for setting in group}


def inherited(lineage: list[Element], *path: str) -> Element | None:
    return next((found for each in lineage if (found := child(each, *path)) is not None), None)


def look(settings: dict[str, Element]) -> Style:
    bold, italic, underlined = (is_on(settings.get(name)) for name in ("b", "i", "u"))
    return Style(number(settings.get("sz"), 22) / 2, bold, italic, underlined)


def heading_level(lineage: list[Element]) -> int:
    for style in lineage[1:]:
        if named := re.fullmatch(r"title|heading (\d)", (attribute(child(style, "name")) or "").lower()):
            return min(int(named[1] or 1), 6)
    outline = number(inherited(lineage, "pPr", "outlineLvl"), 9)
    return min(outline + 1, 6) if outline < 9 else 0


class Numbering:
    """Counts numbered paragraphs as Word does, since a policy's clauses are cited by those numbers."""

    def __init__(self, root: Element | None) -> None:
        self._lists = {attribute(each, "numId"): each for each in _all(root, "num")}
        self._designs = {attribute(each, "abstractNumId"): each for each in _all(root, "abstractNum")}
        self._by_style = {
            attribute(link): name
            for name, each in self._designs.items()
            if (link := child(each, "styleLink")) is not None
        }
        self._counts: defaultdict[str | None, dict[int, int]] = defaultdict(dict)

    def next_marker(self, lineage: list[Element]) -> str:
        name = attribute(inherited(lineage, "pPr", "numPr", "numId"))
        depth = number(inherited(lineage, "pPr", "numPr", "ilvl"), 0)
        design, levels = self._design(self._lists.get(name))
        if depth >= len(levels):
            return ""
        if attribute(child(levels[depth], "numFmt")) == "bullet":
            return "-"
        # Lists of one design share a count, unless one says to start again.
        restarts = {
            attribute(each, "ilvl"): start
            for each in _all(self._lists[name], "lvlOverride")
            if (start := child(each, "startOverride")) is not None
        }
        starts = [number(restarts.get(str(at), child(each, "start")), 1) for at, each in enumerate(levels)]
        key = f"list {name}" if restarts else design
        counts = {level: count for level, count in self._counts[key].items() if level <= depth}
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        self._counts[key] = counts
        label = attribute(child(levels[depth], "lvlText")) or ""
        # Legal numbering has section 2.01 under Article II.
        is_legal = is_on(child(levels[depth], "isLgl"))
        for index, level in enumerate(levels[: depth + 1]):
            form = "" if is_legal and index < depth else attribute(child(level, "numFmt")) or ""
            label = label.replace(f"%{index + 1}", _numeral(counts.get(index, starts[index]), form))
        return label.strip()

    def _design(self, listed: Element | None) -> tuple[str | None, list[Element]]:
        """A list's design may only point to a list style, and the list may have levels of its own."""
        design = attribute(child(listed, "abstractNumId"))
        if style := attribute(child(self._designs.get(design), "numStyleLink")):
            design = self._by_style.get(style)
        own = {
            attribute(each, "ilvl"): level
            for each in _all(listed, "lvlOverride")
            for level in _all(each, "lvl")
        }
        shared = _all(self._designs.get(design), "lvl") if design else ()
        return design, [own.get(str(at), level) for at, level in enumerate(shared)]


def _all(root: Element | None, name: str) -> Iterator[Element]:
    return iter(()) if root is None else root.iterchildren(f"{{*}}{name}")


def _numeral(count: int, form: str) -> str:
    text = f"{count:02}" if form == "decimalZero" else str(count)
    if form.endswith("Letter"):
        text = ascii_lowercase[(count - 1) % 26] * min((count + 25) // 26, 5)
    elif form.endswith("Roman") and count < 400:
        text = ""
        for value, letters in _ROMAN:
            times, count = divmod(count, value)
            text += letters * times
    return text.upper() if form.startswith("upper") else text
