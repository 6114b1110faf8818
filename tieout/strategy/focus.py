"""Chooses what a model is shown when it cannot read the whole briefs, or cannot choose well from them.

The overview is the same for every analyst, so that it is read once. The topics are each analyst's own: given the
same facts, a small model's personas all say the same thing.
"""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from tieout.evidence import Passage, figures_in
from tieout.markdown import printable
from tieout.strategy.draft import LEVELS, Level
from tieout.strategy.personas import Persona
from tieout.strategy.relevance import Relevance, terms

_LONGEST = 420
_SHORTEST_TOKENS = 20
_SAME_SUBJECT = 0.45
_RELATED = 0.15
_CANDIDATES = 60


class Topic(NamedTuple):
    """What one move is to be about."""

    facts: tuple[Passage, ...]
    """The main one first."""
    levers: tuple[str, ...] = ()
    """The actions to suggest. None if the briefs have no fact on the theme that they suit."""


class _Seat(NamedTuple):
    persona: Persona
    level: Level
    theme: frozenset[str]
    levers: tuple[str, ...]
    ranked: list[Passage]


class Focus:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._relevance = Relevance(passages)
        self._figures = {p.id: _digits_of_figures(p) for p in passages}

    def overview(self, room: int, size: Callable[[Passage], int]) -> list[Passage]:
        """The best of every section in turn, until `room` tokens are used up; in the briefs' order."""
        chosen: set[str] = set()
        stated: set[str] = set()
        for passage in _in_turns(self._by_section(source) for source in ("F1", "F2")):
            figures = self._figures[passage.id]
            if room < _SHORTEST_TOKENS:
                break
            if (figures and figures <= stated) or (cost := size(passage)) > room:
                continue
            room -= cost
            chosen.add(passage.id)
            stated |= figures
        return [passage for passage in self._passages if passage.id in chosen]

    def deal(self, personas: Sequence[Persona]) -> dict[str, dict[Level, Topic]]:
        """By persona's name. A fact that two would lead with goes to the one whose theme it fits better."""
        seats = [self._seat(persona, level) for persona in personas for level in LEVELS]
        topics: dict[str, dict[Level, Topic]] = {persona.name: {} for persona in personas}
        for seat in sorted(seats, key=lambda seat: -self._relevance.score(seat.ranked[0], seat.theme)):
            hand = topics[seat.persona.name]
            own = [passage for topic in hand.values() for passage in topic.facts]
            taken = [topic.facts[0] for other in topics.values() for topic in other.values()]
            lead = self._lead(seat, own, taken)
            facts = (lead, *self._companions(lead, seat, own))
            hand[seat.level] = Topic(facts, seat.levers if self._on_theme(lead, seat) else ())
        return {name: {level: hand[level] for level in LEVELS} for name, hand in topics.items()}

    def _by_section(self, source: str) -> list[Passage]:
        sections = defaultdict(list)
        for passage in self._passages:
            if passage.source == source:
                sections[passage.section].append(passage)
        return _in_turns(sorted(found, key=lambda p: -self._substance(p)) for found in sections.values())

    def _substance(self, passage: Passage) -> float:
        """A small model reads a sentence with a figure or two best, and a heading or a wide table row worst."""
        figures = len(self._figures[passage.id])
        weight = 1.0 if 0 < figures <= 4 else 0.35 if figures <= 6 else 0.2
        if passage.columns:
            weight *= 0.7
        if passage.section and passage.quote.endswith(passage.section):
            weight *= 0.1
        if len(self._relevance.terms_of(passage)) < 2 or len(passage.reading) > _LONGEST:
            weight *= 0.4
        return weight

    def _seat(self, persona: Persona, level: Level) -> _Seat:
        theme = terms(dict(zip(LEVELS, persona.themes, strict=False)).get(level, ""))
        levers = dict(zip(LEVELS, persona.levers, strict=False)).get(level, "").split(",")
        outlook = terms(" ".join((persona.system_prompt, *persona.themes)))

        def worth(passage: Passage) -> float:
            fit = self._relevance.score(passage, theme) + 0.15 * self._relevance.score(passage, outlook)
            # Where no word matches, as in a brief in another language, this still sends personas different ways.
            whim = zlib.crc32(f"{persona.name}{passage.quote}".encode()) / 2**32
            return (fit + 0.1 + 0.07 * whim) * self._substance(passage)

        ranked = sorted(self._passages, key=worth, reverse=True)
        return _Seat(persona, level, theme, tuple(filter(None, map(printable, levers))), ranked)

    def _on_theme(self, passage: Passage, seat: _Seat) -> bool:
        return not seat.theme or bool(self._relevance.terms_of(passage) & seat.theme)

    def _lead(self, seat: _Seat, own: list[Passage], taken: list[Passage]) -> Passage:
        """In order: new to the persona, nobody else's fact, on the theme, nobody else's subject, with a figure."""

        def merit(passage: Passage) -> tuple[bool, ...]:
            new = not any(self._repeats(passage, other) for other in own)
            free = not any(self._repeats(passage, other) for other in taken)
            figures = bool(self._figures[passage.id])
            return new, passage not in taken, self._on_theme(passage, seat), free, figures

        return max(seat.ranked[:_CANDIDATES], key=merit)

    def _companions(self, lead: Passage, seat: _Seat, dealt: list[Passage]) -> list[Passage]:
        """The passage that says most about the lead's subject without saying the same."""

        def relatedness(passage: Passage) -> float:
            other_brief = 1.5 if passage.source != lead.source else 1.0
            return self._relevance.likeness(lead, passage) * other_brief * math.sqrt(self._substance(passage))

        on_theme = [passage for passage in seat.ranked if self._on_theme(passage, seat)]
        best = max(
            (p for p in on_theme if p not in dealt and not self._repeats(p, lead)),
            key=relatedness,
            default=None,
        )
        return [best] if best and relatedness(best) >= _RELATED else []

    def _repeats(self, one: Passage, other: Passage) -> bool:
        amounts = {figure for figure in self._figures[one.id] & self._figures[other.id] if len(figure) > 2}
        return one == other or bool(amounts) or self._relevance.likeness(one, other) >= _SAME_SUBJECT


def _digits_of_figures(passage: Passage) -> frozenset[str]:
    """So that `$3.79T` and `$3.79 trillion` are seen to be one."""
    return frozenset(re.sub(r"\D", "", figure.text) for figure in figures_in(passage.quote))


def _in_turns(queues: Iterable[list[Passage]]) -> list[Passage]:
    return [passage for turn in zip_longest(*queues) for passage in turn if passage]
