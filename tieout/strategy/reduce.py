"""From the analysts' work to a run's record and its files."""

import hashlib
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from tieout.evidence import Score
from tieout.models import ModelSettings, Usage
from tieout.options import RULES
from tieout.strategy import pages
from tieout.strategy.analyst import Analyst, Assignment
from tieout.strategy.checking import BREAK, moved
from tieout.strategy.committee.convene import convene
from tieout.strategy.committee.records import Committee, MoveChange
from tieout.strategy.memory.earlier_move import carried
from tieout.strategy.memory.move_outcomes import changes_since
from tieout.strategy.memory.recall import Memory
from tieout.strategy.questions.debate import HeldDebate, pairings
from tieout.strategy.report import render_index, render_report
from tieout.strategy.run import AgentComplete, LayerComplete, Move, Run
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
    memory, watch, positions = assignment.memory, assignment.watch, positions_of(works)
    changes = changes_since(memory, positions) if memory else None
    kept = {change.move_id: change for change in changes.with_outcome("kept")} if changes else {}
    held = {each.debate.move_id: each for each in (*_earlier_debates(memory, kept), *debates)}.values()
    signposts = {
        each.move_id: (each.work.persona.name, each.review.marked.title, each.review.draft.signpost)
        for each in positions
        if each.review and each.review.draft.signpost
    }
    committee = Committee(
        changes=changes,
        debates=[each.debate for each in held],
        signposts=watch.follow(signposts),
        track_records=watch.track_records,
    )
    papers = _workpapers(works, assignment, kept, held)
    run = _run(works, assignment, committee, [*_unread(papers), *watch.warnings, *warnings])
    minutes = memory.earlier.papers.minutes if memory and not memory.fresh else None
    # A day with nothing new makes no call, even if the earlier one had no chair.
    idle = memory and changes and changes.nothing and not minutes and not debates
    return convene(
        StoredRun(run, assignment.briefs, papers),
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
    run, briefs, papers = stored_run.run, stored_run.briefs, stored_run.papers
    texts = {f"{move.move_id}.md": move.content for move in run.move_suggestions}
    for position, move in zip(positions_of(works), run.move_suggestions, strict=True):
        if name := pages.unchecked_file(move):
            texts[name] = pages.unchecked_page(move, position.work.replies)
    texts["index.md"], texts["report.html"] = render_index(run, papers), render_report(stored_run)
    texts[WORKPAPERS] = papers.model_dump_json()
    texts |= _audit_files(papers) | {each.file_name: each.text for each in briefs.filings}
    files = briefs.files() | {name: text.encode(errors="replace") for name, text in texts.items()}
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    return run.model_copy(update={"files": digests}), files


def _audit_files(papers: Workpapers) -> dict[str, str]:
    """The moves as they were checked, and their proofs, as `tieout check --proofs` takes them."""
    text, proofs = _AUDIT_NOTE, []
    for move_id, paper in papers.moves.items():
        checked, start = paper.checked, len(text := f"{text}# {move_id}{BREAK}")
        text += checked.text + BREAK
        findings = moved(checked.report, start.__add__, text).findings
        proofs += [each.proof.model_dump_json() for each in findings if each.proof]
    return {"checked.txt": text, "proofs.json": "[\n" + ",\n".join(proofs) + "\n]\n"} if papers.moves else {}


def _earlier_debates(memory: Memory | None, kept: Mapping[str, MoveChange]) -> Iterator[HeldDebate]:
    """Those on moves that were kept, in their positions. A withdrawn move does not come back by being kept."""
    if not (memory and (committee := memory.earlier.run.committee)):
        return
    titles = {move.move_id: move.title for move in memory.earlier.run.move_suggestions}
    for debate in committee.debates:
        if debate.outcome and (change := kept.get(debate.move_id)) and change.title == titles[debate.move_id]:
            speeches = filter(None, map(memory.earlier.papers.checked, (debate.challenge, debate.answer)))
            yield HeldDebate(debate, tuple(carried(each, memory.difference) for each in speeches))


def _unread(papers: Workpapers) -> Iterator[str]:
    for fallback in dict.fromkeys(paper.fallback for paper in papers.moves.values() if paper.fallback):
        yield f"{', '.join(id for id, paper in papers.moves.items() if paper.fallback == fallback)}: {fallback}"


def _run(works: Sequence[Work], assignment: Assignment, committee: Committee, warnings: Sequence[str]) -> Run:
    briefs, model, finished = assignment.briefs, assignment.model.settings, datetime.now(UTC)
    moves = [_move(position, briefs.ticker, model) for position in positions_of(works)]
    existing = [move.move_id for move in moves if move.exists]
    done = (
        AgentComplete(agent_id=w.persona.id, persona=w.persona.name, move_count=len(w.reviews)) for w in works
    )
    notes = dict.fromkeys([*briefs.warnings, *(note for work in works for note in work.warnings)])
    return Run(
        id=f"{finished:%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}",
        ticker=briefs.ticker,
        company=briefs.company,
        as_of=briefs.as_of,
        finished=finished,
        status="complete" if len(existing) == len(moves) else "partial" if existing else "failed",
        model=model.label,
        small_model=model.embedded,
        reader=assignment.reader.settings.label if assignment.reader else RULES,
        move_suggestions=moves,
        status_updates=[*done, LayerComplete(artifacts=existing, total_moves=len(existing))],
        usage=Usage(),
        committee=committee,
        warnings=[*notes, *warnings],
    )


def _move(position: MovePosition, ticker: str, model: ModelSettings) -> Move:
    review, work = position.review, position.work
    move = Move(
        move_id=position.move_id,
        agent_id=work.persona.id,
        persona=work.persona.name,
        risk_level=position.level,
        title=review.marked.title if review else "",
        content="",
        ticker=ticker,
        status=review.status if review else "failed" if work.failure else "parsing_failed",
        parsing_failed=not (review or work.failure),
        tie_out=review.score if review else Score(),
        error="" if review else work.failure or _UNREADABLE,
        payoff=review.payoff if review else None,
    )
    return move.model_copy(update={"content": pages.move_page(move, review, model)})


def _workpapers(
    works: Sequence[Work], assignment: Assignment, kept: Mapping[str, MoveChange], held: Iterable[HeldDebate]
) -> Workpapers:
    briefs, written = assignment.briefs, {id: change.since for id, change in kept.items()}
    speeches = (speech for each in held for speech in each.speeches)
    return Workpapers(
        method=method_of(assignment.model.settings),
        afresh=bool(assignment.memory and assignment.memory.fresh),
        supplied=briefs.supplied,
        filings=KeptFiling.all_of(briefs),
        personas=tuple(work.persona for work in works),
        moves={
            each.move_id: Workpaper.of(each.review, written.get(each.move_id, briefs.as_of))
            for each in positions_of(works)
            if each.review
        },
        remarks=(*speeches, *(why for work in works for why in work.reasons if why.report.findings)),
    )
