"""How today's briefs differ from an earlier day's. A passage is known by its words, for its id shifts."""

from collections.abc import Iterator, Sequence, Set

from tieout.evidence import Passage, figures_in
from tieout.strategy.committee.records import ChangedFigure, Event
from tieout.strategy.memory.figures import revisions
from tieout.strategy.relevance import terms
from tieout.strategy.search import Search


class Difference:
    def __init__(self, earlier: Sequence[Passage], today: Sequence[Passage]) -> None:
        before = {_key(passage): passage for passage in earlier}
        self._today = {_key(passage): passage for passage in reversed(today)}
        self.search = Search(today)
        gone = [passage for key, passage in before.items() if key not in self._today]
        new = [passage for passage in today if _key(passage) not in before]
        self._revisions = revisions(gone, new)
        self._successors = {_key(each.earlier): each.today for each in self._revisions}
        revised = {each.today.id for each in self._revisions}
        known = {value for passage in gone for value in _values(passage)}
        self.news = [passage for passage in new if passage.id in revised or not _restates(passage, known)]
        """New and changed passages, without those of F1 that only put the earlier figures in other words."""
        self.news_ids = frozenset(passage.id for passage in self.news)
        self._events = [p for p in self.news if p.id not in revised and not _is_bookkeeping(p)]
        self.gone = len(gone) - len(self._successors)

    def same(self, earlier: Passage) -> Passage | None:
        return self._today.get(_key(earlier))

    def successor(self, earlier: Passage) -> Passage | None:
        """The passage that has its place today, with other figures."""
        return self._successors.get(_key(earlier))

    def figures(self, cited: Set[str]) -> list[ChangedFigure]:
        """First those that a move cites, and then the largest changes."""
        ranked = sorted(self._revisions, key=lambda each: (each.today.id not in cited, -_change(each.figure)))
        return [each.figure for each in ranked]

    def events(self, cited: Set[str], company: str) -> list[Event]:
        return [
            Event(source=passage.source, section=passage.section, text=passage.reading)
            for passage in by_interest(self._events, cited, company)
        ]


def by_interest(passages: Sequence[Passage], cited: Set[str], company: str) -> list[Passage]:
    """Cited ones first; then F2's sentences about the company; and no section or figure twice if others wait."""
    names = terms(company)

    def interest(passage: Passage) -> tuple[bool, ...]:
        words = terms(passage.quote)
        sentence = (
            not passage.cells and len(words) > 4 and not passage.quote.endswith((":", passage.section or ":"))
        )
        return passage.id in cited, sentence, passage.source == "F2", bool(words & names)

    seen: set[object] = set()
    repeats = set()
    for passage in (ranked := sorted(passages, key=interest, reverse=True)):
        marks = {passage.headings, *_values(passage)}
        if marks & seen:
            repeats.add(passage.id)
        seen |= marks
    return sorted(ranked, key=lambda p: (interest(p)[:2], p.id not in repeats), reverse=True)


def _key(passage: Passage) -> tuple[str, str]:
    return passage.source, " ".join(passage.reading.split())


def _values(passage: Passage) -> Iterator[str]:
    """To three digits, so that $26.97B restates $27.0B."""
    return (f"{figure.kind} {figure.value:.2e}" for figure in figures_in(passage.quote))


def _is_bookkeeping(passage: Passage) -> bool:
    """A row of a financial table with no figure in it, such as the one that names each column's filing; or
    the status of a feed.
    """
    if passage.source == "F2":
        return passage.section == "Feeds"
    return bool(passage.cells) and not figures_in(passage.quote)


def _restates(passage: Passage, known: Set[str]) -> bool:
    values = set(_values(passage))
    return passage.source == "F1" and bool(values) and values <= known


def _change(figure: ChangedFigure) -> float:
    pairs = zip(figures_in(figure.was), figures_in(figure.now), strict=False)
    changes = (abs(now.value - was.value) / max(was.size, now.size) for was, now in pairs if was.size)
    return float(max(changes, default=0))
