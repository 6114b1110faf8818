"""Turns a company's briefs and a persona into requests that fit a hosted model."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tieout.briefs import HOSTED_ROOM, SHORT_ROOM, Briefs
from tieout.errors import InputError
from tieout.evidence import Passage, Sources
from tieout.models import Model, Reply, Request
from tieout.models.schema import strict_schema
from tieout.strategy.committee.records import Debate
from tieout.strategy.draft import LEVELS, Decision, Draft, Level
from tieout.strategy.focus import Focus, Topic
from tieout.strategy.memory.recall import Recall
from tieout.strategy.personas import Persona
from tieout.strategy.reply import Moves, Revisited, closed_moves, parse_reply, read_decisions
from tieout.strategy.review import Review
from tieout.strategy.signposts.reported import reported_metrics

_TOKENS_PER_MOVE = 1_300
_TOKENS_FOR_SIZING = 800
# A smaller window has no room for a payoff and a signpost in each move.
_ROOMY_WINDOW = 32_000
# Up to this many tokens of news, an analyst is shown only the news and what its moves rest on.
_LITTLE_NEWS = 4_000
# A repair carries the drafts, each with its sizing.
_TOKENS_OF_DRAFTS = 4_000
# F2, the passages' ids, and F1's tables with a header beside each value.
_TOKENS_BESIDE_F1 = 12_000
# For the rules, a persona, its topics and a repair's list of problems.
_TOKENS_BESIDE_BRIEFS = 1_600
# Past this a brief is an annual report, and five readings of it are not what its user meant to pay for.
_MOST_BRIEF_TOKENS = 60_000
# A count of tokens is an estimate for most hosted models.
_SAFE_SHARE = 0.9
_FEWEST_BRIEF_TOKENS = 200
_LEGAL_FORM = re.compile(
    r"(?:,? (?:&|and|inc|corp|corporation|co|company|ltd|plc|holdings|/\w+/?)\.?)+$", re.I
)


def f1_room(model: Model) -> int:
    """The tokens that a built F1 may fill, so that this model is shown it whole, and F2 beside it."""
    return (
        SHORT_ROOM if model.small else min(HOSTED_ROOM, max(0, _room_for_briefs(model) - _TOKENS_BESIDE_F1))
    )


def quoted(text: str) -> str:
    """Keeps a document from closing the tag that it is quoted in."""
    return re.sub(r"<(?=\s*/?\s*(?:briefs|filings|moves))", "‹", text, flags=re.IGNORECASE)


def short_name(briefs: Briefs) -> str:
    return _LEGAL_FORM.sub("", briefs.company) or briefs.ticker


def literal(text: str) -> str:
    """As a string in a GBNF grammar."""
    return json.dumps(text, ensure_ascii=False)


FILTERS: dict[str, Callable[..., str]] = {"quoted": quoted, "literal": literal}


@dataclass(frozen=True)
class Question:
    request: Request
    levels: Sequence[Level]

    def read(self, reply: Reply) -> dict[Level, Draft]:
        """The whole moves in the reply that were asked for."""
        drafts = parse_reply(reply.text, cut_off=reply.cut_off)
        return {level: draft for level, draft in drafts.items() if level in self.levels}

    def read_so_far(self, text: str) -> list[Draft]:
        """The moves that were asked for and have ended, while the reply goes on."""
        return [draft for level, draft in closed_moves(text).items() if level in self.levels]

    def decisions(self, reply: Reply) -> dict[Level, Decision]:
        decisions = read_decisions(reply.text, cut_off=reply.cut_off)
        return {level: decision for level, decision in decisions.items() if level in self.levels}


class Prompter:
    """One for each run, shared by its analysts."""

    def __init__(
        self,
        briefs: Briefs,
        sources: Sources,
        model: Model,
        personas: Sequence[Persona] = (),
    ) -> None:
        self._personas = personas
        self._briefs = briefs
        self._company = short_name(briefs)
        self._sources = sources
        self._passages = sources.passages
        self._model = model
        self._prompts = model.prompts

    def propose(self, persona: Persona, levels: Sequence[Level], recall: Recall) -> list[Question]:
        if recall.moves.keys().isdisjoint(levels):
            return [self._question("propose", persona, levels, Recall())]
        whole = self._question("revisit", persona, levels, recall, compact=False)
        size = self._model.count_tokens(whole.request.system + whole.request.user)
        if size + self._reply_tokens <= _SAFE_SHARE * self._model.context_window:
            return [whole]
        return [self._question("revisit", persona, levels, recall, compact=True)]

    def repair(
        self, persona: Persona, levels: Sequence[Level], reviews: Mapping[Level, Review], recall: Recall
    ) -> list[Question]:
        return [self._question("repair", persona, levels, recall, reviews=reviews)]

    def revise(self, persona: Persona, move: Review, debate: Debate) -> Question:
        return self._question("revise", persona, [move.draft.level], Recall(), move=move, debate=debate)

    def prepare(self) -> None:
        """Chooses the overview. What cannot work is an `InputError`, before any call."""
        if not self._overview:
            raise InputError(
                "The briefs hold no passage that fits the model.", "Pass briefs with text in them."
            )

    @property
    def narrowing(self) -> str:
        """What the reader should know if the model was not shown everything, else nothing."""
        if len(self._overview) == len(self._passages):
            return ""
        return (
            f"The briefs were narrowed to fit the model: it read {len(self._overview)} of their "
            f"{len(self._passages)} passages, and those most relevant to each persona. "
            "Figures were tied out against the whole briefs."
        )

    def _question(
        self, template: str, persona: Persona, levels: Sequence[Level], recall: Recall, **more: object
    ) -> Question:
        only_news = self._little_has_changed(recall)
        dealt = self._topics(persona) if not only_news and self.narrowing else {}
        reviews = [move.review for move in recall.moves.values()] if only_news else []
        own = (
            p for each in reviews for p in (*each.passages, *(p for f in each.findings for p in f.passages))
        )
        topics = {lv: recall.topic(lv, dealt[lv], self._sources) for lv in dealt if lv in levels}
        values = {
            "company": self._company,
            "overview": recall.news if only_news else self._overview,
            "only_news": only_news,
            "own_passages": list(dict.fromkeys(own)),
            "today": self._briefs.as_of,
            "metrics": reported_metrics(self._briefs),
            "roomy": _is_roomy(self._model),
            "persona": persona,
            "levels": levels,
            "topics": topics,
            "recall": recall,
        }
        request = Request(
            system=self._prompts.render("system"),
            user=self._prompts.render(template, **values, **more),
            max_tokens=self._reply_tokens,
            json_schema=strict_schema(Revisited if template == "revisit" else Moves),
        )
        return Question(request, levels)

    def _little_has_changed(self, recall: Recall) -> bool:
        """Whether the analyst has all its moves, none is in doubt, and the news is short."""
        steady = len(recall.moves) == len(LEVELS) and not any(move.doubts for move in recall.moves.values())
        if not steady:
            return False
        return self._model.count_tokens("".join(each.reading for each in recall.news)) <= _LITTLE_NEWS

    def _topics(self, persona: Persona) -> dict[Level, Topic]:
        return (self._dealt if persona in self._personas else self._focus.deal([persona]))[persona.name]

    @cached_property
    def _dealt(self) -> dict[str, dict[Level, Topic]]:
        return self._focus.deal(self._personas)

    @property
    def _reply_tokens(self) -> int:
        return _reply_tokens(self._model)

    @cached_property
    def _focus(self) -> Focus:
        return Focus(self._passages)

    @cached_property
    def _overview(self) -> Sequence[Passage]:
        window, room = self._model.context_window, _room_for_briefs(self._model)
        if room < _FEWEST_BRIEF_TOKENS:
            raise InputError(
                f"A context of {window:,} tokens leaves no room for the briefs.",
                "Use a model with 4,096 or more.",
            )
        if self._model.count_tokens("".join(map(self._line, self._passages))) <= room:
            return self._passages
        return self._focus.overview(room, lambda passage: self._model.count_tokens(self._line(passage)))

    def _line(self, passage: Passage) -> str:
        return self._prompts.render("_passage", passage=passage)


def _is_roomy(model: Model) -> bool:
    return model.context_window >= _ROOMY_WINDOW


def _reply_tokens(model: Model) -> int:
    each = _TOKENS_PER_MOVE + _TOKENS_FOR_SIZING * _is_roomy(model)
    return min(len(LEVELS) * each, model.context_window // 3)


def _room_for_briefs(model: Model) -> int:
    beside = _TOKENS_BESIDE_BRIEFS + _reply_tokens(model) + _TOKENS_OF_DRAFTS * _is_roomy(model)
    return min(_MOST_BRIEF_TOKENS, model.context_window - beside)
