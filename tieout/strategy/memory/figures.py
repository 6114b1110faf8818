"""Finds the figures that changed, among the passages that only one of two days' briefs has."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

from tieout.evidence import Passage, figures_in
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.surroundings import mentions_in
from tieout.evidence.mentions.values import is_equal
from tieout.strategy.committee.records import ChangedFigure

T = TypeVar("T")

_SAME_SENTENCE = 0.5
# More sentences than this that open alike are a list, in which a likeness means nothing.
_MOST_RIVALS = 12


class Revision(NamedTuple):
    earlier: Passage
    today: Passage
    figure: ChangedFigure


def revisions(gone: Sequence[Passage], new: Sequence[Passage]) -> list[Revision]:
    """First by a passage's place and wording. Where a brief was written anew, by what each figure measures."""
    gone, new = ([p for p in passages if figures_in(p.quote)] for passages in (gone, new))
    found = [revision for pair in _in_place(gone, new) if (revision := _revision(*pair))]
    earlier, today = {each.earlier.id for each in found}, {each.today.id for each in found}
    rest = _by_meaning([p for p in gone if p.id not in earlier], [p for p in new if p.id not in today])
    return [*found, *rest]


def _in_place(gone: Sequence[Passage], new: Sequence[Passage]) -> Iterator[tuple[Passage, Passage]]:
    before, after = _indexed(gone, _place), _indexed(new, _place)
    for place, earlier in before.items():
        today = after.get(place, [])
        if today and max(len(earlier), len(today)) <= _MOST_RIVALS:
            for passage in earlier:
                match = _closest(passage, today)
                if _closest(match, earlier) is passage and _wording(passage, match) >= _SAME_SENTENCE:
                    yield passage, match


def _place(passage: Passage) -> Hashable:
    opening = (passage.group, passage.cells[0]) if passage.cells else _words(passage.quote)[0]
    return passage.source, re.sub(r"\d", "", passage.section), opening


def _closest(passage: Passage, among: Sequence[Passage]) -> Passage:
    return max(among, key=lambda other: _wording(passage, other))


def _wording(one: Passage, other: Passage) -> float:
    return SequenceMatcher(None, _words(one.reading), _words(other.reading), autojunk=False).ratio()


def _words(text: str) -> list[str]:
    return re.findall(r"[a-zà-ÿ]+|\w", re.sub(r"[\d.,]*\d", "0", text.lower()))


def _revision(earlier: Passage, today: Passage) -> Revision | None:
    """A sentence is given whole: its figure may have changed its period or its direction too."""
    if _values(earlier.quote) == _values(today.quote):
        return None
    subject, was, now = today.section, earlier.reading, today.reading
    if any(earlier.headers[1:]) and any(today.headers[1:]):
        old, cells = (list(zip(p.headers[1:], p.cells[1:], strict=True)) for p in (earlier, today))
        changed = [cell for cell in cells if cell not in old and figures_in(cell[1])]
        # A new column has no earlier value. It is set beside the nearest column that both days have.
        replaced = [cell for cell in old if cell[0] in dict(changed)] or _neighbour(cells, changed, old)
        if changed and replaced:
            unit = today.unit and figures_in(changed[0][1])[0].bare and f"({today.unit})"
            subject = " ".join(filter(None, (today.group, today.cells[0], unit or "")))
            was, now = ("; ".join(" ".join(cell).strip() for cell in side) for side in (replaced, changed))
    figure = ChangedFigure(source=today.source, subject=subject, was=was, now=now, passage=today.reading)
    return Revision(earlier, today, figure)


def _neighbour(
    cells: list[tuple[str, str]], changed: list[tuple[str, str]], old: list[tuple[str, str]]
) -> list[tuple[str, str]]:
    shared = [cell for cell in cells if cell in old] if changed else []
    return sorted(shared, key=lambda cell: abs(cells.index(cell) - cells.index(changed[0])))[:1]


def _values(text: str) -> list[object]:
    return [(figure.kind, figure.value, figure.bracketed) for figure in figures_in(text)]


def _by_meaning(gone: Sequence[Passage], new: Sequence[Passage]) -> Iterator[Revision]:
    """Only F1's labelled figures, and only if neither value is on both days: a period may just have been renamed."""
    before, after = _labelled(gone), _labelled(new)
    earlier_values, values = _indexed(before, _measure), _indexed(after, _measure)
    earlier = _indexed(before, lambda mention: (_measure(mention), mention.period))
    for key, (now, *_) in _indexed(after, lambda mention: (_measure(mention), mention.period)).items():
        for was in earlier.get(key, [])[:1]:
            stays = any(is_equal(was, other) for other in values[_measure(now)])
            if not stays and not any(is_equal(now, other) for other in earlier_values[_measure(now)]):
                yield Revision(was.passage, now.passage, _measured(was, now))


def _labelled(passages: Sequence[Passage]) -> list[Mention]:
    mentions = mentions_in([passage for passage in passages if passage.source == "F1"])
    return [mention for mention in mentions if mention.is_listed and mention.metrics]


def _measure(mention: Mention) -> Hashable:
    subject = mention.subject._replace(near=frozenset())
    return subject, mention.figure.kind, mention.is_change


def _measured(was: Mention, now: Mention) -> ChangedFigure:
    passage = now.passage
    label = passage.cells[0] if passage.cells else passage.quote.partition(now.figure.text)[0]
    label = label.rpartition("|")[2].strip(" :~≈")
    cells = zip(passage.headers, passage.cells, strict=False)
    column = next((header for header, cell in cells if now.figure.text in cell), "")
    several = sum(bool(figures_in(cell)[:1]) and len(cell) < 16 for cell in passage.cells[1:]) > 1
    return ChangedFigure(
        source=passage.source,
        subject=", ".join(filter(None, (label, column if several else "", passage.unit))),
        was=was.figure.words
        + (f" ({was.passage.unit})" if was.passage.unit not in ("", passage.unit) else ""),
        now=now.figure.words,
        passage=passage.reading,
    )


def _indexed(items: Sequence[T], key: Callable[[T], Hashable]) -> dict[Hashable, list[T]]:
    index = defaultdict(list)
    for item in items:
        index[key(item)].append(item)
    return index
