"""A draft, sentence by sentence: which may stand, and the passage that each rests on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tieout.credit.context import Context
from tieout.credit.links import LINK, link
from tieout.credit.papers import WORKINGS
from tieout.credit.prose import Prose, tie
from tieout.credit.writing.evidence import ratio_values
from tieout.credit.writing.example import foreign_names
from tieout.credit.writing.verdicts import objection
from tieout.credit.writing.vocabulary import cue, roots
from tieout.evidence import Passage, Sources
from tieout.text.citations import MARK, citations_in, without_citations
from tieout.text.markup import plain
from tieout.text.sentences import sentences

BULLET = re.compile(r" *(?:[-*+]|\d{1,2}[.)]) +")
# The share of a sentence's words that a passage must hold: for code to cite it, and for the model's citation to stand.
CITED, _PLAUSIBLE = 0.6, 0.3

_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d%]|[.,]\d)")


class Sentence(NamedTuple):
    text: str
    start: int
    end: int
    barred: str | None
    """Why it may not stand at all."""
    untied: tuple[str, ...]
    """What in it could stand only with a mark."""
    figures: bool


@dataclass(frozen=True)
class Vetter:
    context: Context
    sources: Sources
    shown: Sequence[Passage] = ()
    """The passages that the author had."""

    def read(self, text: str) -> list[Sentence]:
        findings = self.sources.check(text, [each.id for each in self._stated], proposals=False).findings
        matrix, ratios = self.context.matrix, ratio_values(self.context)
        read, before = [], ""
        for start, end in _spans(text):
            words = plain(without_citations(text[start:end]))
            inside = [each for each in findings if start <= each.start < end]
            untied = [f"{each.text}: {each.reason}" for each in inside if each.verdict == "unsupported"]
            untied += [f"{stray}: {reason}" for stray, reason in self._strays(words)]
            barred = objection(words, before, matrix, ratios)
            read.append(Sentence(text[start:end], start, end, barred, tuple(untied), bool(inside)))
            before = words
        return read

    def tied(self, text: str) -> Prose:
        """`prose.tie`, with a page for each sentence that follows a passage closely, and stray words marked."""
        sentences = self.read(text)
        for sentence in reversed(sentences):
            if not sentence.figures:
                text = text[: sentence.start] + self._with_passages(sentence.text) + text[sentence.end :]
        # If no figure tied, `tie` would cite all of these for the whole.
        anchored = any(sentence.figures and not sentence.untied for sentence in sentences)
        prose = tie(text, self.sources, self._stated if anchored else ())
        strays = dict(self._strays(plain(without_citations(text))))
        unverified = (*prose.unverified, *(f"{stray}: {reason}" for stray, reason in strays.items()))
        return prose.model_copy(update={"linked": _marked(prose.linked, strays), "unverified": unverified})

    @property
    def _stated(self) -> list[Passage]:
        """Tried first, so that a figure is cited to its document and not to a sum that uses it."""
        return [passage for passage in self.sources.passages if passage.source != WORKINGS]

    def _with_passages(self, sentence: str) -> str:
        """No figure proves the citation of this sentence, so its words must."""
        named: list[Passage] = []
        words = sentence
        for citation in reversed(list(citations_in(sentence))):
            if sentence[citation.start] in "([":
                named += filter(None, map(self.sources.get, citation.ids))
                words = words[: citation.start].rstrip(" ") + words[citation.end :]
        plausible = share(words, " ".join(passage.reading for passage in named)) >= _PLAUSIBLE
        ids = ", ".join(passage.id for passage in (named if plausible else self._followed(words)))
        body = words.rstrip(".!?")
        return f"{body} ({ids}){words[len(body) :]}" if ids else words

    def _followed(self, sentence: str) -> list[Passage]:
        best = max(self.shown, key=lambda passage: share(sentence, passage.reading), default=None)
        if not best or len(roots(sentence)) < 3 or share(sentence, best.reading) < CITED:
            return []
        return [] if denies(sentence) and not denies(best.reading) else [best]

    @cached_property
    def _foreign_names(self) -> re.Pattern[str]:
        others = (paper for paper in (*self.context.papers, *self.context.facts) if paper.role != "example")
        return foreign_names(self.context.paper("example"), others)

    def _strays(self, words: str) -> Iterator[tuple[str, str]]:
        """What the tie-out does not look at: the other borrower's names, and years."""
        for name in self._foreign_names.findall(words):
            yield name, "only the example pack holds this name"
        for year in _YEAR.findall(words):
            written = re.compile(rf"{year}|(?:FY ?|['’/-]){year[2:]}\b")
            texts = [paper.text for paper in self.context.facts] + [
                each.text for each in self.sources.passages
            ]
            if not any(map(written.search, texts)):
                yield year, "the documents do not hold this year"


def sentences_in(text: str) -> list[str]:
    return [text[start:end] for start, end in _spans(text)]


def share(sentence: str, other: str) -> float:
    """That of the sentence's words which the other text has too."""
    words = roots(sentence)
    return len(words & roots(other)) / len(words) if words else 0


def denies(text: str) -> bool:
    return bool(cue("negation").search(text))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for line in re.finditer(r".+", text):
        bullet = BULLET.match(line[0])
        yield from sentences(text, line.start() + (bullet.end() if bullet else 0), line.end())


def _marked(linked: str, strays: dict[str, str]) -> str:
    if not strays:
        return linked
    words = "|".join(map(re.escape, sorted(strays, key=len, reverse=True)))
    outside_links = re.compile(rf"{LINK}|(?<!\w)(?P<stray>{words})(?!\w)")

    def mark(match: re.Match[str]) -> str:
        stray = match["stray"]
        return link(stray + MARK, None, "unsupported", strays[stray]) if stray else match[0]

    return outside_links.sub(mark, linked)
