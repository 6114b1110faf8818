"""One of a deal's files, with the habits that hold throughout it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from tieout.credit.deal.headers import unit_of, with_true_headers
from tieout.credit.deal.vocabulary import says
from tieout.credit.papers import Paper, sources_of
from tieout.evidence import Passage, figures_in
from tieout.text.digits import writes_decimal_comma
from tieout.text.markup import plain
from tieout.text.sentences import sentences
from tieout.text.units import NO_UNIT, Unit, unit_in

# Past this many characters a file is a set of accounts or a report, whose prose is full of other figures.
LONG = 80_000
_OPENING = 3000
_MOST_FIGURES = 60
_DATED = re.compile(
    r"(?im)(?:^[\W_]{0,9}date[\W_]{0,9}|\bdated |entered into as of )[^\n|]{0,20}?\b(20\d\d)\b"
)
_DECLARES = re.compile(
    r"(?im)^.{0,80}\b(?:figures|amounts|numbers|values)\b.{0,80}$|^[\W_]{0,9}in [^\n|]{3,40}$"
)
# A line of a term sheet in two columns is a sentence of its own.
_COLUMNS = re.compile(r"(?m)^(\S[^\n]{0,40}?):?(?: {3,}|\t)")
_CAPTION = re.compile(
    r"[A-Z][^\W\d]*(?:(?:[ '’/-]| & )[^\W\d]+){0,5}(?: \([^()]{1,40}\)| (?:FY ?)?20\d\d)?:?"
)
_DOLLARS = ("CAD", "AUD", "NZD", "SGD", "HKD")


@dataclass(frozen=True)
class Sentence:
    text: str
    passage: Passage
    earlier: tuple[str, ...]
    """What its paragraph said before it."""


@dataclass(frozen=True)
class File:
    paper: Paper
    passages: tuple[Passage, ...]
    """Without those that give orders to a machine."""
    orders: tuple[Passage, ...] = ()

    @property
    def is_long(self) -> bool:
        return self.paper.role != "teaser" and len(self.paper.text) > LONG

    @property
    def prose(self) -> str:
        """As much of it as is read sentence by sentence."""
        return "" if self.is_long else self.paper.text[:LONG]

    @property
    def title(self) -> str:
        first = self.passages[0].headings[:1] if self.passages else ()
        return first[0] if first else ""

    @cached_property
    def decimal_comma(self) -> bool:
        return writes_decimal_comma(self.paper.text)

    @cached_property
    def year(self) -> int:
        """No later year can be an actual."""
        dated = _DATED.search(self.paper.text[:_OPENING])
        return int(dated[1]) if dated else datetime.now(UTC).year

    @cached_property
    def unit(self) -> Unit:
        """That of tables which give none, as in "All amounts are in thousands"."""
        units = {unit_in(line[0]) for line in _DECLARES.finditer(self.paper.text[:LONG])}
        scaled = [unit for unit in units if unit.power]
        return min(scaled) if len({unit.power for unit in scaled}) == 1 else NO_UNIT

    @cached_property
    def scales_figures(self) -> bool:
        """Some table is in thousands or millions, so one that gives no unit may be too."""
        return bool(re.search(r"(?i)['’$€£]000\b|\b000s\b|\bin (?:thousands|millions)\b", self.paper.text))

    @cached_property
    def currency(self) -> str:
        """That of amounts which name none, or only "$"."""
        text = self.paper.text[:LONG]
        named = Counter(each.currency for each in figures_in(text[: 3 * _OPENING]) if each.currency)
        named.update(filter(None, (unit_of(passage).currency for passage in self.passages)))
        return named.most_common(1)[0][0] if named else ""

    def code(self, currency: str) -> str:
        currency = currency or self.currency
        return self._dollar if currency == "$" else currency

    @cached_property
    def _dollar(self) -> str:
        named = set(re.findall(rf"\b(?:USD|{'|'.join(_DOLLARS)})\b", self.paper.text))
        return named.pop() if len(named) == 1 else "USD"

    def rows_beside(self, row: Passage) -> list[Passage]:
        """Those of its table."""
        place = (row.headings, row.headers, row.lead)
        return [
            each for each in self.passages if each.cells and (each.headings, each.headers, each.lead) == place
        ]

    def caption_of(self, passage: Passage) -> str:
        """The last one above it, under the same headings."""
        at = bisect_left(self._captions, passage.start, key=lambda each: each.start)
        return "".join(each.quote for each in self._captions[:at][-1:] if each.headings == passage.headings)

    @cached_property
    def _captions(self) -> list[Passage]:
        return [each for each in self.passages if is_caption(each, self.paper.text)]

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(self._sentences())

    def _sentences(self) -> Iterator[Sentence]:
        earlier: tuple[str, ...] = ()
        end = 0
        length = len(self.prose)
        for passage in (each for each in self.passages if not each.cells and each.start < length):
            if "\n" in self.paper.text[end : passage.start]:
                earlier = ()
            end = passage.end
            for text in map(plain, _COLUMNS.sub(r"\n\n\1: ", passage.text).split("\n\n")):
                for start, stop in _sentences(text):
                    if not is_crowded(text[start:stop]):
                        yield Sentence(text[start:stop], passage, earlier)
                    earlier = (*earlier[-3:], text[start:stop])


def is_crowded(words: str) -> bool:
    """A pasted row of numbers states no term, and the work on it grows faster than its length."""
    return len(re.findall(r"\d[\d.,]*", words)) > _MOST_FIGURES


def is_caption(passage: Passage, text: str) -> bool:
    """Whether it is a heading in all but its markup."""
    is_bare = bool(_CAPTION.fullmatch(passage.quote)) and not passage.cells
    return is_bare and text[passage.start - 1 : passage.start] == "\n"


def files_of(papers: Sequence[Paper]) -> list[File]:
    passages = sources_of(tuple(papers)).passages
    files = []
    for paper in papers:
        own = [with_true_headers(each) for each in passages if each.source == paper.name]
        orders = {passage.id: passage for passage in own if says("instruction", passage.text)}
        kept = (
            each for passage in own for each in (_innocent(passage) if passage.id in orders else [passage])
        )
        files.append(File(paper, tuple(kept), tuple(orders.values())))
    return files


def _innocent(passage: Passage) -> list[Passage]:
    """The sentences before an order are still about the deal."""
    spans = list(sentences(passage.text))
    cut = next((start for start, end in spans if says("instruction", passage.text[start:end])), 0)
    text = passage.text[:cut].rstrip()
    kept = passage.model_copy(update={"text": text, "end": passage.start + len(text)})
    return [kept] if text and not passage.cells else []


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    """A company's "Ltd." may end a sentence too."""
    for start, end in sentences(text):
        for stop in re.finditer(r"\b(?:Ltd|Inc|Corp|Co|[A-Z]\.[A-Z])\.(?= [A-Z][\w'’]* [a-z])", text[:end]):
            if stop.start() > start:
                yield start, stop.end()
                start = stop.end() + 1
        yield start, end
