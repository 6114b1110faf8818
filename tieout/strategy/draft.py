"""A move as the model wrote it, before any check."""

from collections.abc import Callable, Iterable
from typing import Literal

from tieout.record import Record
from tieout.strategy.signposts.records import Signpost
from tieout.text.sentences import sentences

Level = Literal["low", "medium", "high"]
LEVELS: tuple[Level, ...] = ("low", "medium", "high")
Action = Literal["keep", "revise", "replace"]
EffectOn = Literal["profit", "revenue", "cash flow"]


class Downside(Record):
    risk: str
    mitigation: str = ""


class Fact(Record):
    name: str
    sentence: str
    figure: str


class Assumption(Record):
    name: str
    what: str
    low: str
    base: str
    high: str


class Sizing(Record):
    # What its payoff is computed from. A docstring here would be sent to the model with the schema.
    facts: tuple[Fact, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    cost: str = ""
    yearly_effect: str = ""
    effect_on: EffectOn = "profit"
    only_once: bool = False
    why_not: str = ""

    def reworded(self, reword: Callable[[str], str]) -> "Sizing":
        facts = tuple(each.model_copy(update={"sentence": reword(each.sentence)}) for each in self.facts)
        assumed = tuple(each.model_copy(update={"what": reword(each.what)}) for each in self.assumptions)
        return self.model_copy(
            update={"facts": facts, "assumptions": assumed, "why_not": reword(self.why_not)}
        )


class Draft(Record):
    level: Level
    title: str
    paragraphs: tuple[str, ...]
    evidence: tuple[str, ...] = ()
    """Passage ids, or quotes that the model typed."""
    downsides: tuple[Downside, ...] = ()
    sizing: Sizing | None = None
    signpost: Signpost | None = None

    @property
    def plan(self) -> str:
        """The sentence that says what to do, which opens the second paragraph."""
        text = next(iter(self.paragraphs[1:] or self.paragraphs), "")
        return next((text[start:end] for start, end in sentences(text)), "")

    @property
    def parts(self) -> list[str]:
        """All its texts that are checked, in order."""
        found: list[str] = []

        def note(text: str) -> str:
            found.append(text)
            return text

        self.reworded(note)
        return found

    def with_parts(self, parts: Iterable[str]) -> "Draft":
        remaining = iter(parts)
        return self.reworded(lambda _: next(remaining))

    def reworded(self, reword: Callable[[str], str]) -> "Draft":
        """The reasoning goes first: a title or a downside may repeat an amount that it proposes."""
        return self.model_copy(
            update={
                "paragraphs": tuple(map(reword, self.paragraphs)),
                "title": reword(self.title),
                "downsides": tuple(
                    each.model_copy(update={"risk": reword(each.risk), "mitigation": reword(each.mitigation)})
                    for each in self.downsides
                ),
                "sizing": self.sizing and self.sizing.reworded(reword),
            }
        )


class Decision(Record):
    """What an analyst says of one of its earlier moves."""

    action: Action | None = None
    why: str = ""
