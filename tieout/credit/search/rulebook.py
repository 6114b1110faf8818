"""Search over the loaded guidelines."""

from collections.abc import Iterable
from threading import Lock

from pydantic import TypeAdapter

from tieout.credit.papers import Paper
from tieout.credit.search.chunks import Chunk, chunks_of
from tieout.credit.search.index import Index, Notify, by_this_release, log_warning
from tieout.credit.search.meaning import Meaning
from tieout.credit.search.ranking import Ranking


class Hit(Chunk):
    source: str
    score: float
    """From 0 to 1. It orders the hits of one query, and does not compare two queries."""


class Rulebook:
    """Nothing is loaded or indexed before the first search. Safe to share among threads."""

    def __init__(self, papers: Iterable[Paper], notify: Notify | None = None) -> None:
        self._papers = tuple(papers)
        self._notify = notify or (lambda line: None)
        self._warn = notify or log_warning
        self._meaning = Meaning(self._warn)
        self._lock = Lock()
        self._built: tuple[list[tuple[str, Chunk]], Ranking] | None = None

    def search(self, query: str, top: int = 5) -> list[Hit]:
        """The best first. There are fewer than `top` where the rest have nothing to do with the query."""
        if not self._papers or not query.strip():
            return []
        with self._lock:
            chunks, ranking = self._built = self._built or self._build()
        vectors = self._meaning.encode([query])
        best = ranking.best(query, None if vectors is None else vectors[0], top)
        return [Hit(source=chunks[at][0], score=round(score, 4), **dict(chunks[at][1])) for at, score in best]

    def _build(self) -> tuple[list[tuple[str, Chunk]], Ranking]:
        index = Index(self._warn)
        files = {paper.name: _chunks(paper, index) for paper in self._papers}
        texts = {name: [chunk.searched for chunk in chunks] for name, chunks in files.items()}
        ranking = Ranking(list(files.values()), self._meaning.indexed(texts, index, self._notify))
        return [(name, chunk) for name, chunks in files.items() for chunk in chunks], ranking


def _chunks(paper: Paper, index: Index) -> list[Chunk]:
    shape = TypeAdapter(list[Chunk])
    source = by_this_release(paper.text.encode(errors="replace"))
    return shape.validate_json(index.kept("chunks", source, lambda: shape.dump_json(chunks_of(paper.text))))
