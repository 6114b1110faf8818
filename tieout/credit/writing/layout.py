"""Sections by a document's layout alone, for the embedded model: its headings, lists and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from tieout.credit.writing.exhibits import EXHIBITS, place_of
from tieout.credit.writing.records import Section
from tieout.evidence import figures_in
from tieout.text.markup import MARKER, plain
from tieout.text.passages.blocks import blocks

FEWEST_SECTIONS = 3
_LONGEST_TITLE = 9
_NUMBER = re.compile(r"^(?:\d+(?:\.\d+)*[.)]?|[A-Z][.)]|[IVX]+[.)]) +")
_DIVIDER = re.compile(r": | [–—-] |\. | \(")


def listed_sections(procedure: str) -> list[Section]:
    """The list or table in which most exhibits would find a place. A checklist of documents has few."""

    def fit(sections: list[Section]) -> int:
        is_titles = all(len(each.title.split()) <= _LONGEST_TITLE for each in sections)
        return len({place_of(name, sections) for name in EXHIBITS} - {None}) * is_titles

    best = max(_listings(procedure), key=fit, default=[])
    return best if fit(best) >= 2 else []


def headed_sections(example: str) -> list[Section]:
    """Its outermost headings, without figures and names."""
    found = blocks(example)
    headings = [
        (each.depth, plain(example[each.start : each.end]).strip("#: "))
        for each in found
        if each.kind == "heading"
    ]
    counts = Counter(depth for depth, _ in headings)
    top = min((depth for depth in counts if counts[depth] >= FEWEST_SECTIONS), default=None)
    # A name has its capital in the middle of a sentence, and is nowhere written without one.
    prose = " . ".join(plain(example[each.start : each.end]) for each in found if each.kind != "heading")
    opening = " ".join(words.partition(":")[2] for _, words in headings[:1])
    capitalised = re.findall(r"(?<=[\w,:] )[A-ZÀ-Þ]\w+", f"{prose} . of {opening.strip()}")
    names = {word.lower() for word in capitalised} - set(re.findall(r"\w+", example))
    return [Section(title=_without(names, words)) for depth, words in headings if depth == top]


def _listings(text: str) -> Iterator[list[Section]]:
    for kind, group in groupby(blocks(text), lambda block: block.kind):
        run = list(group)
        if kind == "item":
            items = (text[each.start : each.end] for each in run if each.depth == run[0].depth)
            yield [
                _section(plain(MARKER.sub("", item, count=1) if MARKER.match(item) else item))
                for item in items
            ]
        for table in run if kind == "table" else ():
            rows = (map(plain, text[slice(*row)].split("|")) for row in table.rows[1:])
            worded = ([cell for cell in row if any(map(str.isalpha, cell))] for row in rows)
            yield [_section(": ".join(cells[:2])) for cells in worded if cells]


def _section(words: str) -> Section:
    title, covers = [*_DIVIDER.split(_NUMBER.sub("", words), 1), ""][:2]
    covers = covers.removesuffix(")") if "(" not in covers else covers
    return Section(title=_capitalised(title.strip(" .;,")), description=_capitalised(covers))


def _without(names: set[str], heading: str) -> str:
    title = _DIVIDER.split(_NUMBER.sub("", heading), 1)[0]
    for figure in reversed(figures_in(title)):
        title = f"{title[: figure.start]}…{title[figure.end :]}"
    title = re.sub(
        r"\w+", lambda word: "…" if word[0].lower() in names or word[0][-1].isdigit() else word[0], title
    )
    title = re.sub(r"…(?:\W*…)*", "…", title)
    return title.capitalize() if title.isupper() and len(title) > 4 else title


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]
