"""Weighs a run's moves against each other: by the chair's ruling, or by points where there is none."""

from collections.abc import Set
from dataclasses import replace

from tieout.evidence import Sources
from tieout.models import Model, ModelError
from tieout.strategy.checking import Checked, Checker
from tieout.strategy.committee.chair import ask_chair
from tieout.strategy.committee.records import Committee, Conflict, Group, Minutes
from tieout.strategy.committee.rubric import Scorer, near_identical
from tieout.strategy.company_size import CompanySize
from tieout.strategy.review import check_remark
from tieout.strategy.stored_run import StoredRun


def convene(
    stored_run: StoredRun,
    sources: Sources,
    size: CompanySize | None,
    news: Set[str] | None = None,
    chair: Model | None = None,
    earlier: Minutes | None = None,
) -> StoredRun:
    """The run with its short list, groups and conflicts. `news` is the ids of the passages that are new."""
    run, papers = stored_run.run, stored_run.papers
    committee = run.committee or Committee()
    moves = {move.move_id: move for move in run.move_suggestions}
    barred = {each.move_id for each in committee.debates if each.conceded}
    barred |= {each.move_id for each in committee.broken}
    eligible = [id for id in papers.moves if moves[id].status == "ok" and id not in barred]
    # A move that stood its debate keeps its place, and the chair is not paid to say so.
    changing = [each for each in committee.debates if each.outcome != "stands"]
    minutes, warnings = None, []
    if chair and len(papers.moves) > 1:
        try:
            minutes = ask_chair(chair, run.company or run.ticker, papers.moves, eligible, changing, earlier)
        except ModelError as error:
            warnings.append(
                f"The chair did not rule, so points made the short list, and no conflict is known. {error}"
            )
    remarks: list[Checked] = []

    def tied_out(text: str, *ids: str) -> str:
        said = [finding for id in ids for finding in papers.moves[id].findings]
        # The reader would find nothing in the briefs on how two moves compare, so the rules check the figures.
        remarks.append(check_remark(" ".join(text.split()), Checker(sources), said))
        return remarks[-1].marked[0]

    if not minutes:
        groups, conflicts = near_identical(papers.moves), []
        picks = Scorer(moves, papers.moves, groups, size, news).short_list(eligible)
    else:
        ruling = minutes.ruling
        groups = [
            Group(move_ids=each.move_ids, about=tied_out(each.reason.rstrip(". "), *each.move_ids))
            for each in ruling.groups
        ]
        conflicts = [
            Conflict(move_ids=(one, other), about=tied_out(each.reason.rstrip(". "), one, other))
            for each in ruling.conflicts
            for one, other in [each.move_ids]
        ]
        scorer = Scorer(moves, papers.moves, groups, size, news)
        picks = [
            scorer.pick(each.move_id).model_copy(update={"reasons": [tied_out(each.reason, each.move_id)]})
            for each in ruling.short_list
        ]
    ruled = {"short_list": picks, "groups": groups, "conflicts": conflicts, "chaired": bool(minutes)}
    changes = {"committee": committee.model_copy(update=ruled), "warnings": [*run.warnings, *warnings]}
    papers = papers.model_copy(update={"minutes": minutes, "remarks": (*papers.remarks, *remarks)})
    return replace(stored_run, run=run.model_copy(update=changes), papers=papers)
