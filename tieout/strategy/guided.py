"""Asks the embedded model for one move at a time, from the facts that code deals it.

The model writes only what takes judgement. Code writes the fact, the citations and the title, which the model
would copy slowly and sometimes wrongly.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tieout.briefs import Briefs
from tieout.errors import InputError
from tieout.evidence import Passage, Sources
from tieout.models import Model, Reply, Request
from tieout.strategy.draft import Decision, Downside, Draft, Level
from tieout.strategy.focus import Focus, Topic
from tieout.strategy.memory.recall import Recall
from tieout.strategy.personas import Persona
from tieout.strategy.prompting import Question, short_name
from tieout.strategy.relevance import terms
from tieout.strategy.reply_markdown import PASSAGE_ID
from tieout.strategy.review import Review

# These two read what `guided/grammar.jinja` allows.
_MOVE = re.compile(
    r"Plan: (?P<plan>.+?\.)(?P<works> This works because .+)\n(?P<why>This is .+)\n"
    r"Downside: (?P<risk>.+)\.\nMitigation: (?P<mitigation>.+)\."
)
_KEEP = re.compile(r"Keep, because (?P<why>.+)")
_SENTENCE_END = re.compile(r"(?<!U\.S)\.(?= |$)")
_WORDS_THAT_SHOW_USE = 3
_WORDS_OF_A_TITLE = range(4, 15)
# A move takes about a hundred. A limit this high also lets a chat's shorter calls go first.
_REPLY_TOKENS = 1_300
_SAMPLING = {"temperature": 0.4, "min_p": 0.1, "seed": 1}


@dataclass(frozen=True)
class GuidedQuestion(Question):
    topic: Topic
    company: str
    sources: Sources

    def read(self, reply: Reply) -> dict[Level, Draft]:
        move = None if reply.cut_off else _MOVE.fullmatch(reply.text.strip())
        return {self.levels[0]: self._draft(move)} if move else {}

    def decisions(self, reply: Reply) -> dict[Level, Decision]:
        if reply.cut_off or not (kept := _KEEP.fullmatch(reply.text.strip())):
            return {}
        return {self.levels[0]: Decision(action="keep", why=_capitalised(kept["why"]))}

    def _draft(self, move: re.Match[str]) -> Draft:
        written = (move["plan"] + move["works"], move["why"])
        paragraphs = (self._fact(self.topic.facts[0]), *map(self._cited, written))
        evidence = (*PASSAGE_ID.findall(" ".join(paragraphs)), *self._drawn_on(move[0]))
        return Draft(
            level=self.levels[0],
            title=_title(move["plan"].removeprefix(f"{self.company} should ")),
            paragraphs=paragraphs,
            evidence=tuple(dict.fromkeys(evidence)),
            downsides=(Downside(risk=move["risk"], mitigation=move["mitigation"]),),
        )

    def _fact(self, passage: Passage) -> str:
        """The passage as a quotation. A table's row reads better with its headers, if the rules can follow that."""
        with_headers = f"{passage.reading} ({passage.id})."
        if passage.cells and self.sources.check(with_headers, cited=[passage.id]).ok:
            return with_headers
        return f"“{passage.quote.removesuffix('.')}” ({passage.id})."

    def _cited(self, paragraph: str) -> str:
        """Each sentence ends with the passages that its figures tie to."""
        sentences = []
        for sentence in _SENTENCE_END.split(paragraph)[:-1]:
            findings = self.sources.check(sentence, cited=[each.id for each in self.topic.facts]).findings
            ids = [finding.passages[0].id for finding in findings if finding.verdict == "tied"]
            sentences.append(f"{sentence} ({', '.join(dict.fromkeys(ids))})." if ids else f"{sentence}.")
        return "".join(sentences)

    def _drawn_on(self, text: str) -> Iterator[str]:
        """The topic's other passages, if the move takes up words that only they have."""
        lead, *others = self.topic.facts
        for passage in others:
            own = terms(passage.quote) - terms(lead.quote)
            if len(own & terms(text)) >= max(_WORDS_THAT_SHOW_USE, len(own) / 3):
                yield passage.id


class GuidedPrompter:
    """One for each run, shared by its analysts."""

    def __init__(self, briefs: Briefs, sources: Sources, model: Model, personas: Sequence[Persona]) -> None:
        self._company = short_name(briefs)
        self._sources = sources
        self._prompts = model.prompts
        self._personas = personas

    def propose(self, persona: Persona, levels: Sequence[Level], recall: Recall) -> list[GuidedQuestion]:
        return [self._question(persona, level, recall) for level in levels]

    def repair(
        self, persona: Persona, levels: Sequence[Level], reviews: Mapping[Level, Review], recall: Recall
    ) -> list[GuidedQuestion]:
        return [self._question(persona, level, recall, reviews.get(level)) for level in levels]

    def prepare(self) -> None:
        """What cannot work is an `InputError`, before any call."""
        if not self._sources.passages:
            raise InputError("The briefs hold no passage.", "Pass briefs with text in them.")

    @property
    def narrowing(self) -> str:
        """What a user should know if most of the briefs went unread, else nothing."""
        dealt = {fact.id for hand in self._dealt.values() for topic in hand.values() for fact in topic.facts}
        if 2 * len(dealt) >= len(self._sources.passages):
            return ""
        return (
            f"The briefs were narrowed to fit the model: it read {len(dealt)} of their "
            f"{len(self._sources.passages)} passages, one or two for each move. "
            "Figures were tied out against the whole briefs."
        )

    def _question(
        self, persona: Persona, level: Level, recall: Recall, faulty: Review | None = None
    ) -> GuidedQuestion:
        topic = recall.topic(level, self._dealt[persona.name][level], self._sources)
        earlier = recall.moves.get(level)
        values = {
            "company": self._company,
            "persona": persona,
            "level": level,
            "topic": topic,
            "faulty": faulty,
            "earlier": earlier,
            "since": recall.since,
            "keepable": bool(earlier and not earlier.broken and not faulty),
        }
        request = Request(
            system=self._prompts.render("guided/system"),
            user=self._prompts.render("guided/move", **values),
            max_tokens=_REPLY_TOKENS,
            grammar=self._prompts.render("guided/grammar", **values),
            options=_SAMPLING,
        )
        return GuidedQuestion(request, [level], topic, self._company, self._sources)

    @cached_property
    def _dealt(self) -> dict[str, dict[Level, Topic]]:
        return Focus(self._sources.passages).deal(self._personas)


def _title(action: str) -> str:
    """The plan's own words. A long plan stops at the first comma that leaves a title's worth."""
    words = action.removesuffix(".").split()
    if len(words) > _WORDS_OF_A_TITLE[-1]:
        stops = (at for at, word in enumerate(words, 1) if word[-1] in ",;" and at >= _WORDS_OF_A_TITLE[0])
        words = words[: next(stops, None)]
    return _capitalised(" ".join(words).rstrip(",;"))


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
