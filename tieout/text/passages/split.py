"""A source split into passages, each with the headings, lead-in and unit that it stands under."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import Any

from tieout.text.figures import figures_in
from tieout.text.markup import plain, title
from tieout.text.passages.blocks import Block, blocks
from tieout.text.passages.passage import Passage
from tieout.text.passages.tables import Row, rows
from tieout.text.sentences import Span, sentences
from tieout.text.units import unit_in, unit_of_shares

# Sentences are gathered into one passage up to this many characters.
LENGTH = 300
_LABEL = re.compile(r"[^:：.。]{2,60}(?=[:：])")
_SHARES = re.compile(r"\bshares\b", re.I)

Piece = tuple[Span, dict[str, Any]]


def split_passages(name: str, text: str, prefix: str = "") -> tuple[Passage, ...]:
    """The passages of a source, in order. Their ids start with `prefix`, or else come from the name."""
    prefix = prefix or prefix_for(name)
    breaks = [feed.start() for feed in re.finditer("\f", text)]
    pieces = [(span, place) for span, place in _pieces(text) if _has_words(text[slice(*span)])]
    return tuple(
        Passage(
            id=f"{prefix}.{number}",
            source=name,
            page=bisect_left(breaks, start) + 1 if breaks else None,
            text=text[start:end],
            start=start,
            end=end,
            **place,
        )
        for number, ((start, end), place) in enumerate(pieces, 1)
    )


def prefix_for(name: str, taken: Collection[str] = ()) -> str:
    """F1 for "f1.md", AR for "annual-report.pdf", and AR2 if that is taken."""
    stem = PurePosixPath(name.replace("\\", "/")).stem.upper()
    if re.fullmatch(r"[A-Z]{1,6}\d{0,2}", stem):
        base = stem
    else:
        base = "".join(word[0] for word in re.findall(r"[A-Z]+", stem))[:3] or "S"
    spares = (f"{base.rstrip('0123456789')}{number}" for number in range(2, len(taken) + 3))
    return base if base not in taken else next(spare for spare in spares if spare not in taken)


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in plain(text))


class _Outline:
    """What stands above the block being read."""

    def __init__(self) -> None:
        self.headings: list[tuple[int, str]] = []
        self.items: list[tuple[int, str]] = []
        self.paragraphs: list[str] = []
        self.opening_note = ""
        """A scale that stands above the whole document, as a page's header does."""

    def enter(self, depth: int, heading: str) -> None:
        self.headings = [*(each for each in self.headings if each[0] < depth), (depth, heading[:200])]
        self.items, self.paragraphs = [], []

    def place(self, lead: str = "", *nearer: str) -> dict[str, Any]:
        headings = tuple(heading for _, heading in self.headings)
        units = (unit_in(words) for words in (*nearer, lead, *headings[:-3:-1]))
        unit = next((unit.words for unit in units if unit.power or unit.currency), "")
        return {"section": headings[-1] if headings else "", "headings": headings, "lead": lead, "unit": unit}

    def caption(self) -> str:
        """The sentence before a list or table, or two where the last is a mere note such as the unit."""
        recent = self.paragraphs[-3:]
        if len(recent) > 1 and unit_in(recent[-1]).power:
            # An earlier table's caption is kept only for its unit.
            recent = [*(words for words in recent[:-1] if not unit_in(words).power), recent[-1]]
        while len(recent) > 1 and len(recent[1]) > 80:
            recent.pop(0)
        return " ".join(recent[-1:] if recent and len(recent[-1]) > 80 else recent)


def _pieces(text: str) -> Iterator[Piece]:
    outline = _Outline()
    for number, block in enumerate(blocks(text)):
        if block.kind == "heading":
            heading = title(text[block.start : block.end])
            outline.enter(block.depth, heading)
            if figures_in(heading):
                yield (block.start, block.end), outline.place()
        elif block.kind == "table":
            yield from _table(text, block, outline)
        elif block.kind == "item":
            yield from _item(text, block, outline)
        else:
            spans = list(sentences(text, block.start, block.end))
            yield from _gathered(text, spans, outline, "")
            outline.paragraphs = [*outline.paragraphs[-2:], *(plain(text[a:b]) for a, b in spans[-1:])]
            outline.items = []
            if not number and _is_note(words := plain(text[block.start : block.end])):
                outline.opening_note = words


def _is_note(words: str) -> bool:
    return len(words) < 80 and bool(unit_in(words).power) and not figures_in(words)


def _table(text: str, block: Block, outline: _Outline) -> Iterator[Piece]:
    caption = outline.caption()
    for row in rows(text, block):
        shared = row.headers[1:2] if len({unit_in(header) for header in row.headers[1:]}) == 1 else ()
        place = outline.place(caption, row.group, row.headers[0], *shared, row.note)
        # A figure that is written with its currency is more likely written in full.
        if outline.opening_note and not any(each.currency for each in figures_in(" | ".join(row.cells))):
            place["unit"] = place["unit"] or unit_in(outline.opening_note).words
        place |= {"cells": row.cells, "headers": row.headers, "group": row.group}
        yield row.span, place | _counted_in_shares(row, caption)
    outline.paragraphs = [words for words in outline.paragraphs if len(words) < 80 and unit_in(words).power]


def _counted_in_shares(row: Row, caption: str) -> dict[str, Any]:
    """The row's unit or headers, where the caption or the table's corner gives shares a scale of their own."""
    unit = unit_of_shares(row.headers[0]).words or unit_of_shares(row.note or caption).words
    if not unit:
        return {}
    label, headers = f"{row.group} {row.cells[0]}", row.headers
    priced = [any(figure.currency for figure in figures_in(cell)) for cell in row.cells]
    counts = [
        bool(_SHARES.search(header)) and not money for header, money in zip(headers, priced, strict=True)
    ]
    if not any(counts[1:]) and _SHARES.search(label) and not any(priced):
        return {"unit": unit}
    # In "Common stock, $1 par value: 500 shares issued", only the label's own figure counts shares.
    counts[0] = bool(_SHARES.search(row.cells[0]))
    return {
        "headers": tuple(
            f"{each} ({unit})".strip() if count else each for each, count in zip(headers, counts, strict=True)
        )
    }


def _item(text: str, block: Block, outline: _Outline) -> Iterator[Piece]:
    outline.items = [item for item in outline.items[-5:] if item[0] < block.depth]
    caption = outline.caption()
    introduces = caption.endswith((":", "：")) or not caption.endswith((".", "。", "!", "?"))
    lead = " ".join([caption] * introduces + [words for _, words in outline.items]).strip()
    yield from _gathered(text, list(sentences(text, block.start, block.end)), outline, lead)
    outline.items.append((block.depth, plain(text[block.start : block.end])[:120]))


def _gathered(text: str, spans: list[Span], outline: _Outline, lead: str) -> Iterator[Piece]:
    groups: list[Span] = []
    for start, end in spans:
        if groups and end - groups[-1][0] <= LENGTH:
            groups[-1] = (groups[-1][0], end)
        else:
            groups.append((start, end))
    label = _LABEL.match(plain(text[slice(*groups[0])])) if len(groups) > 1 else None
    for number, span in enumerate(groups):
        yield span, outline.place(f"{lead} {label[0]}".strip() if label and number else lead)
