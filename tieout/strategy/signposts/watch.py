"""Each day's test of the signposts: by code against filed figures, and by the reader against what is new."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Literal

from tieout.briefs import Briefs
from tieout.evidence import Passage, Sources, figures_in
from tieout.evidence.proofs.quoted import read_number, squeezed
from tieout.models import Model, ModelError
from tieout.record import Record
from tieout.strategy.search import Search
from tieout.strategy.signposts.records import Signpost, Status, TrackRecord, Watched
from tieout.strategy.signposts.reported import holds, in_plain_form, readings, reported_metrics

_LONGEST_WATCH = timedelta(days=550)
_QUARTER, _TIME_TO_FILE = timedelta(days=89), timedelta(days=120)
_TOKENS_A_SIGNPOST, _TOKENS_BESIDE = 200, 1_500
_MOST_NEWS_TOKENS = 60_000
_LOOKED_UP = 8
_NO_READER = "It takes a reader to watch this one."

_Judged = tuple[int, Passage, Status]
"""A signpost's number, the passage that decides it, and how."""


class _Thesis(Record):
    signposts: list[Signpost]


class _Observation(Record):
    number: int
    passage: str
    quote: str
    verdict: Literal["holds", "broken"]


class _Observations(Record):
    observations: list[_Observation]


class Watch:
    """One day's. Call `test` before the analysts start, and `follow` with their moves."""

    def __init__(self, briefs: Briefs, sources: Sources, reader: Model | None = None) -> None:
        self._briefs, self._sources, self._reader = briefs, sources, reader
        self._today = briefs.as_of
        self._watched: list[Watched] = []
        self._records: Sequence[TrackRecord] = ()
        self._settled_today: list[Watched] = []
        self.warnings: list[str] = []

    def test(
        self,
        earlier: Sequence[Watched],
        records: Sequence[TrackRecord],
        thesis: Sequence[str],
        news: Sequence[Passage],
    ) -> None:
        """`earlier` and `records` are the earlier day's, and `news` the passages that are new since then."""
        own = {w.signpost.text: w for w in earlier if not w.persona and w.status != "unwatched"}
        added = self._as_signposts([sentence for sentence in thesis if sentence not in own])
        before = [*({**own, **added}[sentence] for sentence in thesis), *(w for w in earlier if w.persona)]
        tested = [self._by_code(each) for each in before]
        tested = self._by_reader(tested, news, added.keys())
        self._watched, self._records = [self._at_its_date(each) for each in tested], records
        pairs = zip(before, self._watched, strict=True)
        self._settled_today = [now for was, now in pairs if now.settled and not was.settled]

    @property
    def just_broken(self) -> dict[str, Watched]:
        """By the id that its move had on the earlier day."""
        return {each.move_id: each for each in self._settled_today if each.status == "broken"}

    def follow(self, moves: Mapping[str, tuple[str, str, Signpost]]) -> list[Watched]:
        """All that is watched, given each of today's moves' persona, title and signpost.

        The signpost of a replaced move is watched until it is settled, or an analyst could escape its record.
        """
        known = {(each.persona, each.signpost): each for each in self._watched if each.persona}
        current = [
            (known.get((persona, signpost)) or self._set(signpost, persona)).model_copy(
                update={"move_id": move_id, "title": title}
            )
            for move_id, (persona, title, signpost) in moves.items()
        ]
        taken = {(each.persona, each.signpost) for each in current}
        left = [
            each.model_copy(update={"move_id": ""})
            for key, each in known.items()
            if key not in taken and (each.status in ("open", "holding") or each in self._settled_today)
        ]
        return [*(each for each in self._watched if not each.persona), *current, *left]

    @property
    def track_records(self) -> list[TrackRecord]:
        counts = Counter[tuple[str, str]]((each.persona, each.status) for each in self._settled_today)
        for each in self._records:
            counts.update({(each.persona, "held"): each.held, (each.persona, "broken"): each.broken})
        names = sorted({name for name, status in counts if status != "expired"})
        return [TrackRecord(persona=n, held=counts[n, "held"], broken=counts[n, "broken"]) for n in names]

    def _set(self, signpost: Signpost, persona: str = "", understood: bool = True) -> Watched:
        today, latest = self._today, max((each.end for each in self._briefs.periods), default=None)
        watched = Watched(signpost=signpost, persona=persona, set_on=today, since=today, known_until=latest)
        if understood and (self._reader or self._is_filed(watched)):
            return watched
        return self._now(watched, "unwatched", _NO_READER)

    def _as_signposts(self, sentences: Sequence[str]) -> dict[str, Watched]:
        read = {sentence: signpost for sentence in sentences if (signpost := in_plain_form(sentence))}
        if self._reader and (others := [sentence for sentence in sentences if sentence not in read]):
            try:
                read |= _read_thesis(others, reported_metrics(self._briefs), self._reader)
            except ModelError as error:
                self.warnings.append(f"A part of your thesis could not be read, and is not watched. {error}")
        return {s: self._set(read.get(s) or Signpost(text=s), understood=s in read) for s in sentences}

    def _is_filed(self, watched: Watched) -> bool:
        return any(readings(watched.signpost, self._briefs))

    def _by_code(self, watched: Watched) -> Watched:
        found = list(readings(watched.signpost, self._briefs))
        by, known = watched.signpost.by, watched.known_until or watched.set_on
        due = [each for each in found if not by or each.period.end <= by]
        tests = [each for each in due if each.period.end > known] if watched.persona else due[-1:]
        if watched.settled or not tests:
            return watched
        reading = next((each for each in tests if not each.holds), tests[-1])
        return self._now(watched, "holding" if reading.holds else "broken", reading.words)

    def _by_reader(
        self, watched: list[Watched], news: Sequence[Passage], added: Iterable[str]
    ) -> list[Watched]:
        # An event cannot be undone, but a figure of the user's may recover.
        waiting = {
            number: each
            for number, each in enumerate(watched, 1)
            if (each.status in ("open", "holding") or (each.signpost.threshold and not each.persona))
            and each.status != "unwatched"
            and not self._is_filed(each)
        }
        first_tests = (s for each in waiting.values() if (s := each.signpost).threshold and s.text in added)
        search = Search(self._sources.passages)
        looked_up = (passage for each in first_tests for passage in search.best(each.text, _LOOKED_UP))
        passages = list(dict.fromkeys([*news, *looked_up]))
        if not (waiting and passages):
            return watched
        try:
            observations = self._observations(waiting, passages)
        except ModelError as error:
            self.warnings.append(f"Today's news was not held against the signposts. Run again. {error}")
            return watched
        for number, passage, status in sorted(observations, key=lambda each: each[2] == "broken"):
            why = f"{passage.source} says: “{passage.reading}”"
            watched[number - 1] = self._now(waiting[number], status, why, passage)
        return watched

    def _observations(self, waiting: Mapping[int, Watched], passages: Sequence[Passage]) -> list[_Judged]:
        if not (reader := self._reader):
            raise ModelError("The run has no reader.")
        shown = {passage.id: passage for passage in passages}

        def judged(seen: _Observation) -> _Judged:
            passage, quote = shown.get(seen.passage.strip().upper()), squeezed(seen.quote)
            if seen.number not in waiting or not passage:
                raise ValueError(f"There is no signpost {seen.number}, or no passage {seen.passage}.")
            if not quote or quote not in squeezed(passage.reading):
                raise ValueError(f'{passage.id} does not have the words "{seen.quote}".')
            signpost = waiting[seen.number].signpost
            verdict: bool | None = seen.verdict == "holds"
            if signpost.threshold:
                comma = self._sources.writes_decimal_comma(passage.source)
                verdict = holds(signpost, read_number(passage, seen.quote, decimal_comma=comma).quantity)
            if verdict is None:
                raise ValueError(f'"{seen.quote}" is not in the unit of "{signpost.threshold}".')
            return seen.number, passage, "holding" if verdict else "broken"

        room = _TOKENS_A_SIGNPOST * len(waiting)
        pieces = reader.pieces(
            passages,
            lambda each: f"[{each.id}] {each.reading}",
            beside=2 * room + _TOKENS_BESIDE,
            most=_MOST_NEWS_TOKENS,
        )
        replies = reader.ask_each(
            "signposts/news",
            _Observations,
            [{"passages": piece} for piece in pieces],
            max_tokens=room + _TOKENS_A_SIGNPOST,
            check=lambda reply: list(map(judged, reply.observations)),
            company=self._briefs.company or self._briefs.ticker,
            waiting=waiting,
        )
        return [judged(observation) for reply in replies for observation in reply.observations]

    def _at_its_date(self, watched: Watched) -> Watched:
        by = watched.signpost.by or (watched.set_on + _LONGEST_WATCH if watched.persona else self._today)
        if self._today <= by or watched.status not in ("open", "holding"):
            return watched
        filed_until = max((each.end for each in self._briefs.periods), default=by)
        # A quarter that ended by its date is still to be filed.
        if self._is_filed(watched) and filed_until + _QUARTER <= by and self._today <= by + _TIME_TO_FILE:
            return watched
        if watched.status == "open" and watched.signpost.threshold:
            return self._now(watched, "expired", "Its figure was not reported by its date.")
        return self._now(watched, "held", watched.why or "Nothing in the briefs broke it by its date.")

    def _now(self, watched: Watched, status: Status, why: str, passage: Passage | None = None) -> Watched:
        since = watched.since if status == watched.status else self._today
        decided_by = {"source": passage.source if passage else "", "quote": passage.quote if passage else ""}
        return watched.model_copy(update={"status": status, "since": since, "why": why, **decided_by})


def _read_thesis(sentences: Sequence[str], metrics: Sequence[str], reader: Model) -> dict[str, Signpost]:
    """A model says what each sentence tests. Its threshold counts only if the sentence has that figure."""

    def paired(reply: _Thesis) -> dict[str, Signpost]:
        if len(reply.signposts) != len(sentences):
            raise ValueError(f"It must hold {len(sentences)} signposts, one for each sentence.")
        pairs = dict(zip(sentences, reply.signposts, strict=True))
        for sentence, each in pairs.items():
            if each.threshold and not _sizes(each.threshold) & _sizes(sentence):
                raise ValueError(f'"{each.threshold}" is not a figure of "{sentence}".')
        return {sentence: each.model_copy(update={"text": sentence}) for sentence, each in pairs.items()}

    room = _TOKENS_A_SIGNPOST * (len(sentences) + 1)
    ask = partial(reader.ask, "signposts/thesis", _Thesis, max_tokens=room, check=paired)
    return paired(ask(sentences=sentences, metrics=metrics))


def _sizes(text: str) -> set[object]:
    return {(figure.kind, figure.size) for figure in figures_in(text)}
