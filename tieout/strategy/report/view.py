"""What the committee's page says of a run. Its wording is here, and the templates only lay it out."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from tieout.strategy.committee.records import Committee, Debate, Pick
from tieout.strategy.pages import spent, summary
from tieout.strategy.payoff import Estimate, Payoff
from tieout.strategy.report.changes import changed, outcome_tag
from tieout.strategy.report.outline import Entry, Line, Quote, Section, Tag
from tieout.strategy.run import Move, Run
from tieout.strategy.signposts.records import Watched
from tieout.strategy.stored_run import Workpapers

_DEBATED = {
    "stands": Tag("Stands after debate", "pass"),
    "revised": Tag("Revised after debate", "review"),
    "withdrawn": Tag("Withdrawn after debate", "fail"),
}
_SIGNPOSTS = {
    "broken": Tag("Broken", "fail"),
    "holding": Tag("Holding", "pass"),
    "held": Tag("Held to its date", "pass"),
    "open": Tag("Not yet tested"),
    "expired": Tag("Expired untested"),
    "unwatched": Tag("Not watched: it needs a reader", "review"),
}


class View:
    """Without its `papers`, as when they are damaged, a run can still be read. `reword` is given each warning."""

    def __init__(
        self, run: Run, papers: Workpapers | None = None, reword: Callable[[str], str] = str
    ) -> None:
        self.run, self.committee = run, run.committee or Committee()
        self._warnings = list(filter(None, map(reword, run.warnings)))
        self.papers = papers.moves if papers else {}
        self.moves = {move.move_id: move for move in run.move_suggestions}
        move_changes = self.committee.changes.moves if self.committee.changes else []
        self.move_changes = {change.move_id: change for change in move_changes if change.outcome != "dropped"}

    @property
    def name(self) -> str:
        return f"{self.run.company} ({self.run.ticker})" if self.run.company else self.run.ticker

    @property
    def tally(self) -> str:
        changes = self.committee.changes
        tally = f"{self.run.total_moves} of {len(self.moves)} moves. {str(self.run.tie_out).capitalize()}."
        if not changes:
            return f"{tally} There is no earlier day to compare with."
        return f"{tally} {summary(changes)}" if changes.nothing else tally

    @property
    def flagged(self) -> list[tuple[str, list[Move]]]:
        kinds = (("To review", self.run.needing_review), ("Missing", self.run.missing))
        return [(label, moves) for label, moves in kinds if moves]

    @property
    def footer(self) -> str:
        run = self.run
        author = "A small model's draft, by" if run.small_model else "Written by"
        checked = (
            "The rules checked its figures and quotes, with no reader, so its other statements are unchecked."
            if run.reader == "rules"
            else f"Code verified its figures and quotes, and {run.reader} judged them and its statements, as reader."
        )
        return (
            f"{author} {run.model}. {checked} No check covers the argument. "
            f"The run took {spent(run.usage)}. Research, not investment advice."
        )

    @cached_property
    def sections(self) -> list[Section]:
        committee = self.committee
        broken = Section("broken", "Broken signposts", [self.signpost(each) for each in committee.broken])
        others = sorted((each for each in committee.signposts if each not in committee.broken), key=_urgency)
        sections = [
            broken,
            Section("warnings", "Read with care", [Entry(lines=[Line("", each)]) for each in self._warnings]),
            *([self._short_list()] if self.run.total_moves else []),
            *(changed(committee.changes) if committee.changes else []),
            self.index(self.run.move_suggestions),
            Section(
                "conflicts", "Moves that conflict", [_set(e.about, e.move_ids) for e in committee.conflicts]
            ),
            Section("groups", "Moves that agree", [_set(e.about, e.move_ids) for e in committee.groups]),
            Section("debates", "Debates", [self.debate(each) for each in committee.debates]),
            Section("signposts", "Signposts", [self.signpost(each) for each in others], most=4),
            self._records(),
        ]
        return [each for each in sections if each.entries or each.note]

    def index(self, moves: Sequence[Move]) -> Section:
        sized = any(move.payoff for move in moves)
        columns = ["Move", "Risk", "Analyst", *["Estimated effect"] * sized]
        entries = []
        for move in moves:
            cells = [move.risk_level.capitalize(), move.persona, *[_effect(move.payoff)] * sized]
            entries.append(Entry(self.title(move.move_id), move.move_id, self.tags(move), cells=cells))
        heading = "All moves" if len(moves) == len(self.moves) else f"{len(moves)} of {len(self.moves)} moves"
        return Section("index", heading, entries, columns=columns)

    def title(self, move_id: str) -> str:
        return self.moves[move_id].title if self.moves[move_id].exists else "Missing"

    def tags(self, move: Move) -> list[Tag]:
        id, committee = move.move_id, self.committee
        tags = [outcome_tag(self.move_changes[id])] if id in self.move_changes else []
        tags += [_DEBATED[each.outcome] for each in committee.debates if each.move_id == id and each.outcome]
        if any(each.move_id == id and each.status == "broken" for each in committee.signposts):
            tags.append(Tag("Signpost broken", "fail"))
        return [*tags, Tag("Needs review", "review")] if move.status == "needs_review" else tags

    def byline(self, move: Move) -> str:
        return f"{move.risk_level.capitalize()} risk · {move.persona}"

    def debate(self, debate: Debate) -> Entry:
        move = self.moves[debate.move_id]
        speeches = [
            Line(f"The {debate.challenger} objects", debate.challenge),
            Line(f"The {move.persona} answers", debate.answer),
        ]
        tags = [_DEBATED[debate.outcome]] if debate.outcome else []
        tags += [Tag("Off the short list")] if debate.conceded else []
        earlier = f"Debated on {debate.held}" if debate.held not in (None, self.run.as_of) else ""
        return Entry(move.title, move.move_id, tags, earlier, speeches)

    def signpost(self, watched: Watched) -> Entry:
        tag = _SIGNPOSTS[watched.status]
        if watched.status == "broken":
            tag = tag._replace(words=f"Broken on {watched.since}")
        gone = watched.title if watched.move_id not in self.moves else ""
        return Entry(
            watched.signpost.text,
            tags=[tag],
            byline=f"{watched.persona or 'Your thesis'}, since {watched.set_on}",
            lines=[
                Line("", "" if watched.quote and watched.quote in watched.why else watched.why),
                Line("Of the earlier move", gone),
            ],
            quote=Quote(watched.source, "", watched.quote) if watched.quote else None,
            moves=[watched.move_id] if watched.move_id in self.moves else [],
        )

    def _short_list(self) -> Section:
        picks = [self._pick(pick) for pick in self.committee.short_list]
        how = (
            "The chair's choice, the best first."
            if self.committee.chaired
            else "Put in order by code. It is an order to read in, not a forecast."
        )
        return Section("short-list", "Short list", picks, how if picks else "No move is fit to be listed.")

    def _pick(self, pick: Pick) -> Entry:
        move = self.moves[pick.move_id]
        return Entry(
            move.title, move.move_id, self.tags(move), self.byline(move), list(self._idea(pick, move))
        )

    def _idea(self, pick: Pick, move: Move) -> Iterator[Line]:
        yield Line("", pick.plan)
        if self.committee.chaired:
            yield Line("Why the chair chose it", " ".join(pick.reasons))
        if move.payoff:
            yield from (Line(label, str(estimate)) for label, estimate in estimates(move.payoff))
            yield Line("Not sized", move.payoff.why_not)
        if (paper := self.papers.get(move.move_id)) and paper.text.downsides:
            yield Line("What could go wrong", paper.text.downsides[0].risk)

    def _records(self) -> Section:
        records = self.committee.track_records
        entries = [Entry(each.persona, cells=(str(each.held), str(each.broken))) for each in records]
        settled = any(each.held or each.broken for each in records)
        columns = ("Analyst", "Signposts held", "Signposts broken")
        return Section("records", "Each analyst's record", entries if settled else (), columns=columns)


def estimates(payoff: Payoff) -> list[tuple[str, Estimate]]:
    effect = f"Estimated effect on {payoff.effect_on}, {payoff.how_often}"
    both = (("Estimated outlay", payoff.cost), (effect, payoff.yearly_effect))
    return [(label, estimate) for label, estimate in both if estimate]


def _effect(payoff: Payoff | None) -> str:
    """The base case alone."""
    if not (payoff and payoff.yearly_effect):
        return "Not sized" if payoff else ""
    return f"{payoff.yearly_effect.shown.partition(' (')[0]} of {payoff.effect_on}, {payoff.how_often}"


def _set(about: str, move_ids: Sequence[str]) -> Entry:
    return Entry(lines=[Line("", about[:1].upper() + about[1:])], moves=move_ids)


def _urgency(watched: Watched) -> tuple[bool, int]:
    """The user's own come first."""
    return bool(watched.persona), list(_SIGNPOSTS).index(watched.status)
