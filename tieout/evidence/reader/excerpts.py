"""The sources as the reader sees them: whole if they fit, and otherwise the parts that a search finds."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby, zip_longest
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
    def __init__(
        self, sources: Sources, count_tokens: Callable[[str], int], room: int, opening: int = 0
    ) -> None:
        """One prompt has `room` tokens for what a search finds, after the sources' first `opening` tokens."""
        # Beside an opening there is little room, and shorter excerpts waste less of it.
        self._all = list(_excerpts(sources, _OF_PROSE // 2 if opening else _OF_PROSE))
        self._count, self._room = count_tokens, room
        ends = list(accumulate(count_tokens(each.text) for each in self._all))
        self.fit = max(ends, default=0) <= opening + room
        self.shared = range(len(ends) if self.fit else bisect_right(ends, opening))
        """Those that every prompt begins with, so that a provider caches them."""

    def __len__(self) -> int:
        return len(self._all)

    def choose(self, queries: Sequence[str], seen: Collection[int], cited: Collection[str]) -> list[int]:
        """The shared, those that hold a `cited` passage, and the best for each query that were not `seen`."""
        if self.fit:
            return list(self.shared)
        kept = [
            at for at, each in enumerate(self._all) if any(passage.id in cited for passage in each.passages)
        ]
        ranked = [at for row in zip_longest(*map(self._ranker.best, queries)) for at in row if at is not None]
        wanted = dict.fromkeys([*kept, *(at for at in (*ranked, *range(len(self))) if at not in seen)])
        # A search that follows a miss is rare, and is worth more room.
        chosen, room = list(self.shared), self._room * (2 if seen and self.shared else 1)
        for at in (at for at in wanted if at not in self.shared):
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


def _excerpts(sources: Sources, of_prose: int) -> Iterator[Excerpt]:
    for name, passages in groupby(sources.passages, key=lambda passage: passage.source):
        text, runs = sources.texts[name], list(_runs(list(passages), of_prose))
        at = 0
        for run in runs:
            parts = []
            for passage in run:
                parts += [text[at : passage.start], f"[{passage.id}] ", passage.text]
                at = passage.end
            parts.append(text[at:] if run is runs[-1] else "")
            yield Excerpt(run, _PADDING.sub("", "".join(parts)))


def _runs(passages: list[Passage], of_prose: int) -> Iterator[list[Passage]]:
    run: list[Passage] = []
    for passage in passages:
        if run and passage.end - run[0].start > (_OF_A_TABLE if passage.cells else of_prose):
            yield run
            run = []
        run.append(passage)
    yield run
