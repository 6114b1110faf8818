"""From the analysts' work to a run's record and its files."""

import hashlib
import secrets
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from tieout.briefs import Briefs
from tieout.models import ModelSettings, Usage
from tieout.options import RULES
from tieout.strategy import pages
from tieout.strategy.analyst import Analyst, Assignment
from tieout.strategy.checking import BREAK, moved
from tieout.strategy.committee.convene import convene
from tieout.strategy.committee.records import Changes, Committee
from tieout.strategy.memory.earlier_move import carried
from tieout.strategy.memory.move_outcomes import changes_since
from tieout.strategy.memory.recall import Memory
from tieout.strategy.pages import Slot
from tieout.strategy.questions.debate import HeldDebate, pairings
from tieout.strategy.report import render_index, render_report
from tieout.strategy.run import AgentComplete, LayerComplete, Move, Run, RunStatus
from tieout.strategy.stored_run import WORKPAPERS, KeptFiling, StoredRun, Workpaper, Workpapers, method_of
from tieout.strategy.work import MovePosition, Work, positions_of

_AUDIT_NOTE = (
    "The words that were checked, for an audit. What failed is marked in each move's own file, not here.\n\n"
)
_UNREADABLE = "The analyst's reply held no whole move at this level, even after one repair call."


def draw_up(
    works: Sequence[Work],
    assignment: Assignment,
    debates: Sequence[HeldDebate] = (),
    warnings: Sequence[str] = (),
) -> StoredRun:
    """All of a run but its files and its usage. It may call the chair."""
    briefs, model, memory, watch = (
        assignment.briefs,
        assignment.model.settings,
        assignment.memory,
        assignment.watch,
    )
    positions = positions_of(works)
    changes = changes_since(memory, positions) if memory else None
    held = {each.debate.move_id: each for each in (*_earlier_debates(memory, changes), *debates)}.values()
    papers = _workpapers(positions, model, briefs, changes, bool(memory and memory.fresh))
    speeches = (speech for each in held for speech in each.speeches)
    reasons = (why for work in works for why in work.reasons if why.report.findings)
    papers = papers.model_copy(update={"remarks": (*speeches, *reasons)})
    signposts = {
        position.move_id: (
            position.work.persona.name,
            position.review.marked.title,
            position.review.draft.signpost,
        )
        for position in positions
        if position.review and position.review.draft.signpost
    }
    committee = Committee(
        changes=changes,
        debates=[each.debate for each in held],
        signposts=watch.follow(signposts),
        track_records=watch.track_records,
    )
    run = _run(works, [_move(position, briefs.ticker, model) for position in positions], briefs, model)
    changed = {
        "committee": committee,
        "reader": assignment.reader.settings.label if assignment.reader else RULES,
        "warnings": [*run.warnings, *_unread(papers), *watch.warnings, *warnings],
    }
    minutes = memory.earlier.papers.minutes if memory and not memory.fresh else None
    # A day with nothing new makes no call, even if the earlier one had no chair.
    idle = memory and changes and changes.nothing and not minutes and not debates
    return convene(
        StoredRun(run.model_copy(update=changed), briefs, papers),
        assignment.sources,
        assignment.size,
        memory.difference.news_ids if memory else None,
        None if idle else assignment.reader,
        minutes if changes and not changes.with_outcome("new", "revised", "dropped") else None,
    )


def after_debates(
    stored_run: StoredRun,
    held: Sequence[HeldDebate],
    analysts: Sequence[Analyst],
    works: Sequence[Work],
    assignment: Assignment,
    warnings: Sequence[str] = (),
) -> tuple[StoredRun, list[Work]]:
    """The run once each author has made the revision that it promised, and the short list has followed."""
    positions = {position.move_id: position for position in positions_of(works)}
    authors = {analyst.persona.id: analyst for analyst in analysts}

    def settled(each: HeldDebate) -> HeldDebate:
        position = positions[each.debate.move_id]
        # The embedded model would take minutes to write the same move again.
        wanted = each.debate.outcome == "revised" and not assignment.model.small
        rewritten = wanted and authors[position.work.persona.id].revise(position.level, each.debate)
        return each._replace(debate=each.debate.model_copy(update={"rewritten": rewritten}))

    with ThreadPoolExecutor() as pool:
        debates = list(pool.map(settled, held))
    revised = [analyst.hand_in(work.failure) for analyst, work in zip(analysts, works, strict=True)]
    # A fault that a retry got past is no news.
    all_held = held and len(held) == len(list(pairings(stored_run)))
    return draw_up(revised, assignment, debates, () if all_held else warnings), revised


def bind(stored_run: StoredRun, works: Sequence[Work]) -> tuple[Run, dict[str, bytes]]:
    """The files, and the record with their digests."""
    run = stored_run.run
    texts = {f"{move.move_id}.md": move.content for move in run.move_suggestions}
    for position, move in zip(positions_of(works), run.move_suggestions, strict=True):
        if move.parsing_failed:
            texts[_raw_file(position)] = pages.unchecked(_slot(position, run.ticker), position.work.replies)
    texts["index.md"], texts["report.html"] = render_index(run, stored_run.papers), render_report(stored_run)
    texts[WORKPAPERS] = stored_run.papers.model_dump_json()
    texts |= _audit_files(stored_run.papers) | {
        each.file_name: each.text for each in stored_run.briefs.filings
    }
    files = stored_run.briefs.files() | {name: text.encode(errors="replace") for name, text in texts.items()}
    return run.model_copy(update={"files": _digests(files)}), files


def _audit_files(papers: Workpapers) -> dict[str, str]:
    """The moves as they were checked, and their proofs, as `tieout check --proofs` takes them."""
    text, proofs = _AUDIT_NOTE, []
    for move_id, paper in papers.moves.items():
        checked, start = paper.checked, len(text := f"{text}# {move_id}{BREAK}")
        text += checked.text + BREAK
        findings = moved(checked.report, start.__add__, text).findings
        proofs += [each.proof.model_dump_json() for each in findings if each.proof]
    return {"checked.txt": text, "proofs.json": "[\n" + ",\n".join(proofs) + "\n]\n"} if papers.moves else {}


def _earlier_debates(memory: Memory | None, changes: Changes | None) -> Iterator[HeldDebate]:
    """Those on moves that were kept, in their positions. A withdrawn move does not come back by being kept."""
    if not (memory and changes and (committee := memory.earlier.run.committee)):
        return
    titles = {move.move_id: move.title for move in memory.earlier.run.move_suggestions}
    kept = {
        change.move_id
        for change in changes.with_outcome("kept")
        if titles.get(change.move_id) == change.title
    }
    for debate in committee.debates:
        if debate.outcome and debate.move_id in kept:
            speeches = filter(None, map(memory.earlier.papers.checked, (debate.challenge, debate.answer)))
            yield HeldDebate(debate, tuple(carried(each, memory.difference) for each in speeches))


def _unread(papers: Workpapers) -> Iterator[str]:
    for fallback in dict.fromkeys(paper.fallback for paper in papers.moves.values() if paper.fallback):
        yield f"{', '.join(id for id, paper in papers.moves.items() if paper.fallback == fallback)}: {fallback}"


def _run(works: Sequence[Work], moves: list[Move], briefs: Briefs, model: ModelSettings) -> Run:
    finished = datetime.now(UTC)
    return Run(
        id=f"{finished:%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}",
        ticker=briefs.ticker,
        company=briefs.company,
        as_of=briefs.as_of,
        finished=finished,
        status=_status(moves),
        model=model.label,
        small_model=model.embedded,
        move_suggestions=moves,
        status_updates=_updates(works, moves),
        usage=Usage(),
        warnings=list(dict.fromkeys([*briefs.warnings, *(note for work in works for note in work.warnings)])),
    )


def _move(position: MovePosition, ticker: str, model: ModelSettings) -> Move:
    slot, failure = _slot(position, ticker), position.work.failure
    if review := position.review:
        content = pages.move(slot, review, model)
        outcome = {"title": review.marked.title, "status": review.status, "tie_out": review.score}
        outcome["payoff"] = review.payoff
    elif failure:
        content = pages.missing(slot, "failed", failure)
        outcome = {"title": "", "status": "failed", "error": failure}
    else:
        content = pages.missing(slot, "parsing_failed", _UNREADABLE, _raw_file(position))
        outcome = {"title": "", "status": "parsing_failed", "error": _UNREADABLE}
    place = {"move_id": slot.move_id, "risk_level": slot.level, "ticker": slot.ticker}
    author = {"agent_id": slot.persona.id, "persona": slot.persona.name}
    fields = {**place, **author, **outcome, "parsing_failed": outcome["status"] == "parsing_failed"}
    return Move.model_validate({**fields, "content": content})


def _slot(position: MovePosition, ticker: str) -> Slot:
    return Slot(position.move_id, position.work.persona, position.level, ticker)


def _raw_file(position: MovePosition) -> str:
    return f"{position.move_id}.unchecked.txt"


def _workpapers(
    positions: Sequence[MovePosition],
    model: ModelSettings,
    briefs: Briefs,
    changes: Changes | None,
    afresh: bool,
) -> Workpapers:
    since = {change.move_id: change.since for change in changes.with_outcome("kept")} if changes else {}
    return Workpapers(
        method=method_of(model),
        afresh=afresh,
        supplied=briefs.supplied,
        filings=KeptFiling.all_of(briefs),
        personas=tuple(position.work.persona for position in positions if position.level == "low"),
        moves={
            s.move_id: Workpaper.of(s.review, since.get(s.move_id, briefs.as_of))
            for s in positions
            if s.review
        },
    )


def _status(moves: Sequence[Move]) -> RunStatus:
    if all(move.exists for move in moves):
        return "complete"
    return "partial" if any(move.exists for move in moves) else "failed"


def _updates(works: Sequence[Work], moves: Sequence[Move]) -> list[AgentComplete | LayerComplete]:
    existing = [move.move_id for move in moves if move.exists]
    return [
        *(
            AgentComplete(agent_id=w.persona.id, persona=w.persona.name, move_count=len(w.reviews))
            for w in works
        ),
        LayerComplete(artifacts=existing, total_moves=len(existing)),
    ]


def _digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
