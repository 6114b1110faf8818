"""The sources as the reader sees them: whole if they fit, and otherwise the parts that a search finds."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from tieout.evidence.sources import Sources
from tieout.text.passages.passage import Passage

if TYPE_CHECKING:
    from tieout.text.ranking import Ranker

# In characters. A table is kept together for longer than prose.
_OF_PROSE, _OF_A_TABLE = 1000, 3000
_PADDING = re.compile(r"(?<=  ) +|(?<=---)-+|(?<=\n\n)\n+")


class Excerpt(NamedTuple):
    passages: list[Passage]
    text: str
    """As the source has it, with the headings and table headers before each passage, and its id."""

    @property
    def place(self) -> str:
        """What it needs when the excerpt before it is left out."""
        first = self.passages[0]
        return f"[…] {' › '.join(filter(None, (*first.headings, first.lead, first.columns)))}\n"


class Excerpts:
    def __init__(self, sources: Sources, count_tokens: Callable[[str], int], room: int) -> None:
        """`room` is the tokens that one prompt has for them."""
        self._all = list(_excerpts(sources))
        self._count, self._room = count_tokens, room
        self.fit = sum(count_tokens(each.text) for each in self._all) <= room

    def __len__(self) -> int:
        return len(self._all)

    def choose(self, queries: Sequence[str], seen: Collection[int], cited: Collection[str]) -> list[int]:
        """Those that hold a `cited` passage, then the best for each query in turn that were not `seen`, then others."""
        if self.fit:
            return list(range(len(self)))
        kept = [
            at for at, each in enumerate(self._all) if any(passage.id in cited for passage in each.passages)
        ]
        ranked = [at for row in zip_longest(*map(self._ranker.best, queries)) for at in row if at is not None]
        chosen, room = [], self._room
        for at in dict.fromkeys([*kept, *(at for at in (*ranked, *range(len(self))) if at not in seen)]):
            room -= self._count(self._all[at].place + self._all[at].text)
            if room < 0:
                break
            chosen.append(at)
        return sorted(chosen)

    def shown(self, chosen: Sequence[int]) -> str:
        included, parts = set(chosen), []
        for name, own in groupby(chosen, key=lambda at: self._all[at].passages[0].source):
            texts = (
                self._all[at].place * (at > 0 and at - 1 not in included) + self._all[at].text for at in own
            )
            parts.append(f"=== {name} ===\n{''.join(texts).strip()}")
        return "\n\n".join(parts)

    @cached_property
    def _ranker(self) -> "Ranker":
        from tieout.text.ranking import Ranker

        return Ranker([each.place + each.text for each in self._all])


def _excerpts(sources: Sources) -> Iterator[Excerpt]:
    for name, passages in groupby(sources.passages, key=lambda passage: passage.source):
        text, runs = sources.texts[name], list(_runs(list(passages)))
        at = 0
        for run in runs:
            parts = []
            for passage in run:
                parts += [text[at : passage.start], f"[{passage.id}] ", passage.text]
                at = passage.end
            parts.append(text[at:] if run is runs[-1] else "")
            yield Excerpt(run, _PADDING.sub("", "".join(parts)))


def _runs(passages: list[Passage]) -> Iterator[list[Passage]]:
    run: list[Passage] = []
    for passage in passages:
        if run and passage.end - run[0].start > (_OF_A_TABLE if passage.cells else _OF_PROSE):
            yield run
            run = []
        run.append(passage)
    yield run
