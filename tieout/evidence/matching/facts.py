"""Every figure of the sources, indexed by size, metric and word."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from tieout.evidence.matching.fiscal_calendar import Calendar
from tieout.evidence.matching.owners import Owners
from tieout.evidence.matching.topics import kin
from tieout.evidence.matching.variants import is_same_line
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.surroundings import mentions_in
from tieout.evidence.mentions.values import readings, significant
from tieout.evidence.proofs.quoted import ends_of
from tieout.evidence.proofs.records import Input
from tieout.text.figures import Figure
from tieout.text.passages.passage import Passage
from tieout.text.periods import Period, merged
from tieout.text.units import Unit, unit_in

_COPIES = 3


class Facts:
    def __init__(self, sources: Sequence[tuple[Sequence[Passage], bool]], company: Iterable[str]) -> None:
        """Each source is its passages, and whether it writes a decimal comma."""
        self.owners = Owners([passage for passages, _ in sources for passage in passages], company)
        self._captions = {id: caption for passages, _ in sources for id, caption in _captions(passages)}
        self.all = _thinned(
            _with_far_unit(fact, self._captions)
            for passages, comma in sources
            for fact in mentions_in(passages, comma)
        )
        self._passages = [passage for passages, _ in sources for passage in passages]
        self._by_digits: defaultdict[Decimal, list[Mention]] = defaultdict(list)
        self.calendar = Calendar([*(fact.period for fact in self.all), *_named_twice(self.all)])
        self.currency = _prevailing(self.all)
        self._by_key: defaultdict[str, list[Mention]] = defaultdict(list)
        self._measuring: dict[frozenset[str], list[Mention]] = {}
        self._by_passage: defaultdict[str, list[Mention]] = defaultdict(list)
        for fact in self.all:
            self.attribute(fact)
            self._by_passage[fact.passage.id].append(fact)
            self._by_digits[fact.figure.digits].append(fact)
            for key in (
                *(f"={metric}" for metric in fact.metrics),
                *fact.subject.near,
                *fact.subject.label - fact.subject.near,
            ):
                self._by_key[key].append(fact)
        self.lines_of_business = _lines_of_business(self.all)
        sized = [(size, fact) for fact in self.all for reading in readings(fact) for size in _sizes(reading)]
        sized.sort(key=lambda pair: pair[0])
        self._sizes, self._sized = [size for size, _ in sized], [fact for _, fact in sized]

    @cached_property
    def only_caption(self) -> tuple[int, str]:
        """The power of ten that the sources declare anywhere, and a passage that does, if they declare only one."""
        declared = {
            unit_in(words).power: each.id for each in self._passages for words in (each.columns, each.quote)
        }
        declared.pop(0, None)
        return declared.popitem() if len(declared) == 1 else (0, "")

    def attribute(self, mention: Mention) -> None:
        """Settle whose figure it is. The company's name then says nothing more."""
        mention.owner = self.owners.of(mention)
        label, near = (
            frozenset(term for term in terms if not self.owners.is_company(term))
            for terms in (mention.subject.label, mention.subject.near)
        )
        mention.subject = mention.subject._replace(label=label, near=near)

    def sized(self, low: Decimal, high: Decimal) -> list[Mention]:
        return self._sized[bisect_left(self._sizes, low) : bisect_right(self._sizes, high)]

    def printed(self, digits: Decimal) -> list[Mention]:
        """The facts that are written with these digits, in whatever scale."""
        return self._by_digits.get(digits, [])

    def quoted(self, fact: Mention, reading: Figure) -> dict[str, Any]:
        """The fields by which a proof points at this reading of a fact."""
        fields: dict[str, Any] = {"passage": fact.passage.id, "quote": fact.figure.words}
        if fact.figure.kind != "amount" or fact.figure.power or not fact.unit.power:
            return fields
        if fact.unit.words:
            return fields if reading.power else fields | {"scale": 1}
        far = {"scale": 10**reading.power, "caption": self._captions[fact.passage.id][0]}
        return fields | far if reading.power else fields

    def as_input(self, name: str, fact: Mention, value: Decimal) -> tuple[str, Input]:
        """A fact as a formula's input, and the term that gives it the sign of `value`."""
        is_cell = fact.tokens[fact.at - 1].text in (":", "=") if fact.at else bool(fact.passage.cells)
        printed = ends_of(fact.figure, fact.unit, is_cell=is_cell)[0].quantity.value
        return f"(-{name})" if printed * value < 0 else name, Input(**self.quoted(fact, readings(fact)[0]))

    def measuring(self, metrics: Iterable[str]) -> list[Mention]:
        key = frozenset(metrics)
        if key not in self._measuring:
            self._measuring[key] = self._under(
                f"={each}" for metric in sorted(key) for each in sorted(kin(metric))
            )
        return self._measuring[key]

    def worded(self, terms: Iterable[str]) -> list[Mention]:
        """The facts beside the rarest of these words."""
        return self._under(sorted((term for term in terms if term in self._by_key), key=self._rarity)[:4])

    def series(self, fact: Mention) -> list[Mention]:
        """The same thing in other periods, and in other places."""
        others = self.measuring(fact.metrics) or self.within(fact.passage) + self.worded(fact.subject.label)
        return [other for other in others if other is not fact and is_same_line(fact, other)]

    def within(self, passage: Passage) -> list[Mention]:
        return self._by_passage.get(passage.id, [])

    def _rarity(self, term: str) -> tuple[int, str]:
        return len(self._by_key[term]), term

    def _under(self, keys: Iterable[str]) -> list[Mention]:
        return list(dict.fromkeys(fact for key in keys for fact in self._by_key.get(key, ())))


def _with_far_unit(fact: Mention, captions: dict[str, tuple[str, Unit]]) -> Mention:
    if not fact.unit.power and fact.passage.cells:
        # A unit declared further up may or may not reach this table: wordless, it allows both readings.
        far = captions[fact.passage.id][1]
        fact.unit = Unit(power=far.power, currency=fact.unit.currency or far.currency)
    return fact


def _thinned(facts: Iterable[Mention]) -> list[Mention]:
    """A running header says the same on every page. A few copies are enough, and all of them are slow."""
    copies: Counter[Hashable] = Counter()
    kept = []
    for fact in facts:
        key = (
            fact.figure.text,
            fact.passage.source,
            fact.subject,
            fact.movement,
            fact.period,
            fact.unit,
            fact.terms,
        )
        copies[key] += 1
        if copies[key] <= _COPIES:
            kept.append(fact)
    return kept


def _named_twice(facts: Sequence[Mention]) -> Iterator[Period]:
    """One figure given for "Q3 2024" and for "the quarter ended 2 November 2024" shows that they are one period."""
    quarters = [
        fact for fact in facts if fact.metrics and fact.period.months == 3 and significant(fact.figure) > 2
    ]
    names = {
        (fact.metrics, fact.figure.size): fact.period
        for fact in quarters
        if fact.period.quarter and fact.period.year and not fact.period.month
    }
    for fact in quarters:
        name = names.get((fact.metrics, fact.figure.size))
        if name and fact.period.end_year and not fact.period.year and fact.figure.kind == "amount":
            yield merged(name, fact.period)


def _lines_of_business(facts: Sequence[Mention]) -> frozenset[str]:
    """The words by which tables break revenue down."""
    rows = (fact for fact in facts if fact.passage.cells and not fact.metrics and "revenue" in fact.topics)
    return frozenset(term for fact in rows for term in fact.subject.label)


def _captions(passages: Sequence[Passage]) -> Iterator[tuple[str, tuple[str, Unit]]]:
    """Each passage's id, with the id and the unit of the last passage up to it that declares a scale."""
    caption = ("", Unit())
    for passage in passages:
        # A caption that is centred over a table lands in the header of one column.
        own = passage.columns if passage.cells else passage.quote * (len(passage.text) <= 200)
        found = unit_in(passage.unit or own)
        caption = (passage.id, found) if found.power else caption
        yield passage.id, caption


def _prevailing(facts: Sequence[Mention]) -> str:
    """The currency of the sources' amounts where they leave it unsaid: one that nearly all the others have."""
    counts = Counter((fact.figure.currency or fact.unit.currency).replace("USD", "$") for fact in facts)
    del counts[""]
    return next((each for each, count in counts.most_common(1) if count >= 0.7 * counts.total()), "")


def _sizes(figure: Figure) -> Iterator[Decimal]:
    for end in filter(None, (figure, figure.upto)):
        yield end.size
        if end.bare or end.kind == "multiple":
            yield end.size * 100
        elif end.kind == "percent":
            yield end.size / 100
