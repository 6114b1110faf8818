"""What each analyst remembers, and which of its moves are open to change.

Moves that are sampled afresh every day would make "what changed" mere noise. So a move stays as it is unless
what it leaned on changed, or its replacement cites something new.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from tieout.briefs import Briefs
from tieout.evidence import Passage, Sources
from tieout.models import ModelSettings
from tieout.strategy.draft import LEVELS, Draft, Level
from tieout.strategy.focus import Topic
from tieout.strategy.memory.difference import Difference, by_interest
from tieout.strategy.memory.earlier_move import EarlierMove, recheck
from tieout.strategy.personas import Persona
from tieout.strategy.relevance import terms
from tieout.strategy.review import Review, review
from tieout.strategy.run import Move
from tieout.strategy.stored_run import StoredRun, method_of

_OTHER_MODEL = "It was written by another model, or with other settings."
_MOVES_A_PASSAGE_REOPENS = 2
# A word of the title, or two of the plan, the evidence and the persona's theme.
_BEARS = 2
_COMMON_SHARE, _COMMON_COUNT = 0.1, 4


@dataclass(frozen=True)
class Recall:
    """One analyst's. Empty if it has no earlier moves."""

    since: date | None = None
    moves: Mapping[Level, EarlierMove] = field(default_factory=dict)
    news: tuple[Passage, ...] = ()
    small_model: bool = False

    @property
    def held(self) -> dict[Level, EarlierMove]:
        """Kept with no call. A capable model judges for itself whether news matters; for a small one, code does."""
        return {
            level: move
            for level, move in self.moves.items()
            if not move.doubts and not (move.news if self.small_model else self.news)
        }

    def topic(self, level: Level, dealt: Topic, sources: Sources) -> Topic:
        """What a move is to be about. One that is written again starts from what changed."""
        earlier = self.moves.get(level)
        if not earlier or not (changed := (*earlier.ground, *earlier.news)[:1]):
            return dealt
        own = filter(None, map(sources.get, earlier.draft.evidence))
        return dealt._replace(facts=tuple(dict.fromkeys((*changed, *own)))[:2])

    def warrants(self, change: Draft, sources: Sources) -> bool:
        """Whether this may take the place of the earlier move at its level. It is decided before a reader is paid."""
        earlier = self.moves.get(change.level)
        if not earlier or earlier.doubts:
            return True
        move = review(change, sources)
        cited = {*move.passages, *(p for each in move.findings for p in each.passages[:1])}
        return not cited.isdisjoint(self.news)

    def stands(self, move: Review) -> bool:
        """Whether this is an earlier move that ties out as well as it did. Its repair was paid for then."""
        earlier = self.moves.get(move.draft.level)
        if not earlier or earlier.broken:
            return False
        return earlier.draft == move.draft and move.flaws <= earlier.review.flaws


class Memory:
    def __init__(
        self, earlier: StoredRun, briefs: Briefs, sources: Sources, model: ModelSettings, fresh: bool = False
    ) -> None:
        """If `fresh`, it serves only to say what changed."""
        self.fresh = fresh
        self.earlier = earlier
        self.company = f"{briefs.ticker} {briefs.company}"
        self.difference = Difference(earlier.sources.passages, sources.passages)
        self._small_model = model.embedded
        self._news = tuple(by_interest(self.difference.news, set(), self.company))
        moves = {
            id: recheck(id, paper, earlier.run.as_of, sources, self.difference)
            for id, paper in earlier.papers.moves.items()
        }
        other = () if earlier.papers.method == method_of(model) else (_OTHER_MODEL,)
        news = self._news_by_move()
        self._moves = {
            id: move.model_copy(update={"news": tuple(news[id]), "doubts": (*move.doubts, *other)})
            for id, move in moves.items()
        }
        committee = earlier.run.committee
        for debate in committee.debates if committee and self._news else ():
            if debate.conceded:
                self.doubt(debate.move_id, "Its author conceded it in debate.")

    def doubt(self, move_id: str, why: str) -> None:
        """Gives the author of that earlier move a reason to think again."""
        if move := self._moves.get(move_id):
            self._moves[move_id] = move.model_copy(update={"doubts": (*move.doubts, why)})

    def recall(self, persona: Persona) -> Recall:
        """A persona may change its seat and its id. With any other change it is someone else."""
        same = [each for each in self.earlier.papers.personas if each.outlook == persona.outlook]
        own = [move for each in same[:1] for move in self.earlier.moves_of(each)]
        moves = {move.risk_level: self._moves[move.move_id] for move in own}
        return Recall(self.earlier.run.as_of, moves, self._news, self._small_model) if moves else Recall()

    def _news_by_move(self) -> dict[str, list[Passage]]:
        """Each new passage goes to the moves that it bears on most, by the rarer words that they share."""
        subjects = {m.move_id: self._subject(m) for m in self.earlier.run.move_suggestions if m.exists}
        common = self._common_terms()
        news = defaultdict(list)
        for passage in self._news:
            words = terms(passage.reading) - common
            overlap = Counter({id: sum(subject[word] for word in words) for id, subject in subjects.items()})
            for id, weight in overlap.most_common(_MOVES_A_PASSAGE_REOPENS):
                if weight >= _BEARS:
                    news[id].append((weight, passage))
        ranked = {id: sorted(found, key=lambda each: -each[0]) for id, found in news.items()}
        return {id: [passage for _, passage in ranked.get(id, [])] for id in subjects}

    def _subject(self, move: Move) -> Counter[str]:
        paper = self.earlier.papers.moves[move.move_id]
        theme = dict(zip(LEVELS, self.earlier.author_of(move).themes, strict=False)).get(move.risk_level, "")
        around = terms(" ".join((paper.text.plan, theme, *(passage.quote for passage in paper.passages))))
        return Counter(dict.fromkeys(around, 1) | dict.fromkeys(terms(move.title), _BEARS))

    def _common_terms(self) -> frozenset[str]:
        """Such as the company's name."""
        passages = self.earlier.sources.passages
        spread = Counter(term for passage in passages for term in terms(passage.reading))
        most = max(_COMMON_COUNT, _COMMON_SHARE * len(passages))
        return terms(self.company).union(term for term, count in spread.items() if count > most)
