"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from tieout.documents.vocabulary import UNIT
from tieout.text.units import unit_in

_LONGEST = 200
_ROMAN = re.compile(r"[ivx]{1,5}")


def find_running(margins: list[list[tuple[str, Hashable]]]) -> set[tuple[int, str]]:
    """The (page, text) pairs to drop, given the texts at the edges of each page and how each is placed.

    A running line recurs on nearby pages, the same but for a number that counts with the pages. Lines that
    differ in any other number are content, and so is a unit.
    """
    seen: defaultdict[Hashable, dict[int, str]] = defaultdict(dict)
    for page, texts in enumerate(margins):
        for text, place in texts:
            if len(text) <= _LONGEST and not declares_unit(text):
                for form in _forms(text, page):
                    seen[form, place][page] = text
    enough = 2 if len(margins) <= 3 else 3
    return {
        (page, text)
        for pages in seen.values()
        if len(pages) >= enough
        for page, text in pages.items()
        if any(page + step in pages for step in (-2, -1, 1, 2))
    }


def declares_unit(text: str) -> bool:
    """Whether a line in a page's margin gives the scale of the page's figures, and so has to be kept."""
    return bool(UNIT.search(text) or unit_in(text).power)


def _forms(text: str, page: int) -> Iterator[Hashable]:
    yield "roman" if _ROMAN.fullmatch(text) else text
    for number in re.finditer(r"(?<![\d$€£.,])\d{1,4}(?![\d%]|[.,]\d)", text):
        before, after = text[: number.start()], text[number.end() :]
        # A page number stands at either end of its line, or after a word or mark that announces it.
        if len(before) < 3 or len(after) < 3 or re.search(r"(?i)(page|seite|p\.|[|·•–-])\s*$", before):
            yield before, int(number[0]) - page, after
