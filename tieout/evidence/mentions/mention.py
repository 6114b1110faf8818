"""A figure together with all that its place says of it. Sources and claims are read by the same rules."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tieout.evidence.mentions.dating import dated, with_whole_periods
from tieout.evidence.mentions.lexicon import tokenize
from tieout.evidence.mentions.movement import Movement, movements
from tieout.evidence.mentions.subjects import Subject, subjects
from tieout.evidence.mentions.tokens import Token, metrics_of, says, terms_of, until
from tieout.evidence.vocabulary import cue, listed
from tieout.text.figures import Figure, figures_in
from tieout.text.passages.passage import Passage
from tieout.text.periods import MONTHS_BACK, NO_PERIOD, Period
from tieout.text.sentences import Span
from tieout.text.units import NO_UNIT, Unit


@dataclass(eq=False, slots=True)
class Mention:
    figure: Figure
    passage: Passage
    span: Span
    """Of the figure, in the whole text."""
    sentence: Span
    tokens: Sequence[Token]
    at: int
    """The figure's position among the tokens of its sentence or cell."""
    subject: Subject
    movement: Movement
    period: Period
    since: Period
    """Where the change that it measures began."""
    words: frozenset[str]
    """Those of its sentence."""
    terms: frozenset[str]
    """Those, and the words of all that it stands under."""
    topics: frozenset[str]
    """The metrics among the terms."""
    unit: Unit = NO_UNIT
    setting: Period = NO_PERIOD
    """The period of the sentence before, which may still hold."""
    owner: str = ""
    header: str = ""
    """Of its column, in a table."""
    cites: Callable[[Passage], bool] = lambda _: False
    """Whether its author cited that passage for it."""

    @property
    def metrics(self) -> frozenset[str]:
        return self.subject.metrics

    @property
    def currency(self) -> str:
        return self.figure.currency or (self.unit.currency if self.figure.kind == "amount" else "")

    @property
    def sign(self) -> int:
        """-1 for a loss or a fall, 1 for a rise, 0 where nothing says."""
        before = self.tokens[max(0, self.at - 1) : self.at]
        # "$(5)" and "was ($5)" are losses; "cash ($5)" is an aside.
        aside = (
            self.figure.text[0] == "("
            and before
            and not says(before, "finite", "preposition", "colon", "about")
        )
        return (
            -1
            if self.figure.bracketed and not aside and self.figure.sign <= 0
            else self.figure.sign or self.movement.sign
        )

    @property
    def is_change(self) -> bool:
        return self.movement.change or (self.figure.sign > 0 and self.figure.kind != "amount")

    @property
    def is_denied(self) -> bool:
        """As in "was not $5B". What is owned, compared with or given as a reason is taken for granted."""
        for token in until(self.tokens[: self.at][::-1][:12], "comma", "stop", "pause", "colon"):
            if token.has("denial"):
                return True
            if (
                token.figure
                or token.has("baseline", "lean", "describing")
                or (token.has("definite") and token.text != "the")
            ):
                break
        return False

    @property
    def is_stock(self) -> bool:
        return self.is_in("stocks") and not self.is_change

    @property
    def is_listed(self) -> bool:
        """In a table or after a label, where the words are few and exact."""
        return bool(self.passage.cells) or says(self.tokens[max(0, self.at - 2) : self.at], "colon")

    @property
    def stands_alone(self) -> bool:
        """Whether its sentence has neither another figure nor a period to start from."""
        return self.since == NO_PERIOD and sum(bool(token.figure) for token in self.tokens) == 1

    @property
    def months_back(self) -> int:
        """For a change, 12 if it is said to be on the year and 3 if on the quarter; else 0."""
        steps = {facet.removeprefix("over.") + "_before" for facet in self.subject.facets} | {
            self.since.relative
        }
        return next((months for step, months in MONTHS_BACK.items() if step in steps), 0)

    def written(self, terms: frozenset[str]) -> str:
        """These terms as its sentence spells them."""
        return " ".join(dict.fromkeys(token.text for token in self.tokens if terms.intersection(token.terms)))

    def is_in(self, group: str) -> bool:
        """Whether its metric is in this list of the vocabulary."""
        return not self.metrics.isdisjoint(listed("metrics", group))


@lru_cache(maxsize=2048)
def read(words: str) -> tuple[Token, ...]:
    """The tokens of a heading, label or caption."""
    words = _without_alternatives(words)
    return tuple(with_whole_periods(tokenize(words, figures_in(words))))


def in_sentence(text: str, passage: Passage, offset: int, decimal_comma: bool) -> Iterator[Mention]:
    """The figures of a sentence or a cell, with what its own words say of them."""
    if not (figures := figures_in(text, decimal_comma)):
        return
    tokens = with_whole_periods(tokenize(_without_alternatives(text), figures))
    moves = movements(tokens)
    periods, since = dated(tokens, {at for at, each in moves.items() if each.baseline})
    terms, topics = terms_of(tokens), metrics_of(tokens)
    for figure, (at, subject) in zip(figures, subjects(tokens).items(), strict=True):
        yield Mention(
            figure=figure,
            passage=passage,
            span=(offset + figure.start, offset + figure.end),
            sentence=(offset, offset + len(text)),
            tokens=tokens,
            at=at,
            subject=subject,
            movement=moves[at],
            period=periods[at],
            since=since.get(at, NO_PERIOD),
            words=terms,
            terms=terms,
            topics=topics,
        )


def _without_alternatives(text: str) -> str:
    """ "Operating (loss) income" and "loss (income)" leave the sign to the figure itself."""
    if "(" not in text:
        return text
    text = cue("cues", "alternative", r"/?\({}\)/?").sub(lambda match: " " * len(match[0]), text)
    return re.sub(r"(?i)\bloss(?= {7})", "gain", text)
