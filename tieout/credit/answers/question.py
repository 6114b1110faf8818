"""A question, read by code: what it is about, and what an answer must hold."""

import re
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from typing import Self

from tieout.credit.answers.terms import Terms, asked_in, measures_among, spaced
from tieout.credit.answers.vocabulary import Topic, cue, vocabulary
from tieout.credit.search.words import stems
from tieout.evidence import Figure, figures_in
from tieout.markdown import printable

MOST_CHARACTERS = 1000
LIMITS = frozenset({"#limit", "#maximum", "#minimum"})
SCENARIOS = frozenset({"#downside", "#upside", "#base_case", "#projection"})
# Inside a sentence, a word with a capital, and a number after it: "Apex", "IFRS 9", "Basel III".
_NAME = re.compile(r"(?<=[^.?!:] )[A-Z][\w&]+(?:[ -](?:\d{1,3}|[IV]{1,3})\b(?![.,]\d|%))?")
_CLAUSE = re.compile(
    r"(?:(?<=\?)|,? and) (?=(?:what|who|how|when|where|which) (?!.*\b(?:it|they|their)\b))", re.I
)


@dataclass(frozen=True)
class Question:
    text: str
    terms: Terms
    subject: str = ""
    """Set in each part of a question that asks for several things."""
    excepted: Terms = frozenset()
    """The measures on which it wants an exception. A rule on exceptions covers them without naming them."""

    @classmethod
    def read(cls, text: str) -> Self:
        text = printable(text)
        # A sum is the case in hand, which a rule covers without naming it.
        words = reduce(lambda rest, figure: rest.replace(figure.text, "~"), _sums(text), text)
        terms = asked_in(words) or frozenset(stems(text))
        if not (question := cls(text, terms)).wants_procedure:
            return question
        measures = measures_among(terms)
        return cls(text, (terms & question.without("procedural")) - measures - LIMITS, excepted=measures)

    def has(self, name: str) -> bool:
        return bool(cue(name).search(spaced(self.text)))

    def without(self, *cues: str) -> Terms:
        """What it asks about, apart from the words of these cues."""
        rest = spaced(self.text)
        for name in cues:
            rest = cue(name).sub(" ", rest)
        return asked_in(rest)

    def words_for(self, topic: Topic) -> str:
        """As the asker wrote them."""
        match = topic.asked.search(spaced(self.text)) if topic.asked else None
        written = match and re.search(r"\W".join(map(re.escape, match[0].split())), self.text, re.I)
        return written[0] if written else ""

    @property
    def topics(self) -> list[Topic]:
        return [topic for term, topic in vocabulary().topics.items() if term in self.terms]

    @property
    def names(self) -> list[str]:
        """Capitals mean nothing in a question that has them throughout."""
        if not any(word.islower() for word in self.text.split() if len(word) > 1):
            return []
        return [
            name
            for name in _NAME.findall(self.text)
            if any(t[0] not in "#@" for t in asked_in(name) & self.terms)
        ]

    @property
    def qualifiers(self) -> list[str]:
        """The one word that says what a rule is wanted for, as in "the maximum LTV for hotels"."""
        match = cue("qualifier").search(spaced(self.text))
        words = [word for word in (match[0].split() if match else ()) if asked_in(word)]
        return words if len(words) == 1 and set(stems(words[0])) <= self.terms else []

    @property
    def asks_limit(self) -> bool:
        return bool(self.terms & LIMITS) or self.has("asks_limit")

    @property
    def figures(self) -> frozenset[str]:
        """The kinds of figure, one of which an answer holds. Empty if it needs none."""
        if self.wants_authority:
            return frozenset({"money"})
        if self.has("open") or self.has("no_figure") or self.wants_procedure:
            return frozenset()
        if self.has("share"):
            return frozenset({"ratio"})
        kinds = frozenset(topic.figure for topic in self.topics if topic.figure)
        if not kinds:
            return frozenset({"any"} if self.has("counted") else ())
        # "The cap on EBITDA add-backs" is no sum of money.
        return frozenset({"any"}) if self.terms & LIMITS and "money" in kinds else kinds

    @property
    def wants_authority(self) -> bool:
        """As "Who approves a $45 million loan?", which takes the whole ladder of authorities."""
        return "#approval" in self.terms and bool(_sums(self.text))

    @property
    def wants_procedure(self) -> bool:
        """As "Who may approve an exception?"."""
        return "#exception" in self.terms and self.has("procedural")

    @property
    def is_open(self) -> bool:
        """It wants more than a few words."""
        wants_rules = self.wants_authority or self.wants_procedure
        return self.has("open") or wants_rules or (self.has("plural") and not self.figures)

    def parts(self) -> list["Question"]:
        """Each thing that it asks, so that none goes unanswered without a word."""
        clauses = [clause for clause in _CLAUSE.split(self.text) if asked_in(clause)]
        if len(clauses) < 2:
            return self.items() if len(self.items()) > 2 and len(self._listed()) < 3 else self._listed()
        whole = (replace(Question.read(clause), subject=clause.rstrip("?")) for clause in clauses)
        return [part for clause in whole for part in clause._listed()]

    def items(self) -> list["Question"]:
        """A list's, as in "the borrower's business, ownership and record". Two may be one thing: "sources and uses"."""
        if not (match := cue("listing").search(spaced(self.text))):
            return []
        items = re.split(r",? and |, ", match["items"])
        return [replace(Question.read(f"{match['opening']}{item}?"), subject=item) for item in items]

    def _listed(self) -> list["Question"]:
        """A question on "the amount, tenor and margin in 2025" is three, each with the rest of its words."""
        words = spaced(self.text)
        named = [
            match
            for topic in self.topics
            if (topic.figure or topic.subject) and topic.asked and (match := topic.asked.search(words))
        ]
        named.sort(key=re.Match.start)
        if len(named) < 2 or not all(
            cue("joined").fullmatch(words[a.end() : b.start()]) for a, b in pairwise(named)
        ):
            return [self]
        before, after = words[: named[0].start()], words[named[-1].end() :]
        return [replace(Question.read(f"{before}{match[0]}{after}?"), subject=match[0]) for match in named]


def _sums(text: str) -> list[Figure]:
    return [figure for figure in figures_in(text) if figure.currency]
