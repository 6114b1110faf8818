"""From the analysts' work to a run's record and its files."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from tieout.briefs import Briefs
from tieout.models import ModelSettings, Usage
from tieout.strategy import pages
from tieout.strategy.committee.convene import convene
from tieout.strategy.committee.records import Changes, Debate
from tieout.strategy.dossier import WORKPAPERS, Dossier, Workpaper, Workpapers, method_of, sources_of
from tieout.strategy.memory.move_outcomes import changes_since
from tieout.strategy.memory.recall import Memory
from tieout.strategy.pages import Slot
from tieout.strategy.report import render_report
from tieout.strategy.run import AgentComplete, LayerComplete, Move, Run, RunStatus
from tieout.strategy.work import Seat, Work, seats_of

_UNREADABLE = "The analyst's reply held no whole move at this level, even after one repair call."


def draw_up(
    works: Sequence[Work], briefs: Briefs, model: ModelSettings, usage: Usage, memory: Memory | None = None
) -> Dossier:
    """All of a run but its files."""
    seats = seats_of(works)
    run = _run(works, [_move(seat, briefs.ticker, model) for seat in seats], briefs, model, usage)
    changes = changes_since(memory, seats) if memory else None
    papers = _workpapers(seats, model, briefs, changes, bool(memory and memory.fresh))
    committee = convene(
        run, papers, sources_of(briefs), changes, memory.difference.news_ids if memory else None
    )
    return Dossier(run.model_copy(update={"committee": committee}), briefs, papers)


def with_debates(
    dossier: Dossier, debates: Sequence[Debate], usage: Usage, warnings: Sequence[str]
) -> Dossier:
    """`usage` is the whole run's."""
    run = dossier.run
    committee = run.committee and run.committee.model_copy(update={"debates": list(debates)})
    changes = {"committee": committee, "usage": usage, "warnings": [*run.warnings, *warnings]}
    return replace(dossier, run=run.model_copy(update=changes))


def bind(dossier: Dossier, works: Sequence[Work]) -> tuple[Run, dict[str, bytes]]:
    """The files, and the record with their digests."""
    run = dossier.run
    texts = {f"{move.move_id}.md": move.content for move in run.move_suggestions}
    for seat, move in zip(seats_of(works), run.move_suggestions, strict=True):
        if move.parsing_failed:
            texts[_raw_file(seat)] = pages.unchecked(_slot(seat, run.ticker), seat.work.replies)
    texts["index.md"], texts["report.html"] = pages.index(run), render_report(dossier)
    texts[WORKPAPERS] = dossier.papers.model_dump_json()
    files = dossier.briefs.files() | {name: text.encode(errors="replace") for name, text in texts.items()}
    return run.model_copy(update={"files": _digests(files)}), files


def _run(works: Sequence[Work], moves: list[Move], briefs: Briefs, model: ModelSettings, usage: Usage) -> Run:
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
        usage=usage,
        warnings=list(dict.fromkeys([*briefs.warnings, *(note for work in works for note in work.warnings)])),
    )


def _move(seat: Seat, ticker: str, model: ModelSettings) -> Move:
    slot, failure = _slot(seat, ticker), seat.work.failure
    if review := seat.review:
        content = pages.move(slot, review, model)
        outcome = {"title": review.marked.title, "status": review.status, "tie_out": review.score}
    elif failure:
        content = pages.missing(slot, "failed", failure)
        outcome = {"title": "", "status": "failed", "error": failure}
    else:
        content = pages.missing(slot, "parsing_failed", _UNREADABLE, _raw_file(seat))
        outcome = {"title": "", "status": "parsing_failed", "error": _UNREADABLE}
    place = {"move_id": slot.move_id, "risk_level": slot.level, "ticker": slot.ticker}
    author = {"agent_id": slot.persona.id, "persona": slot.persona.name}
    fields = {**place, **author, **outcome, "parsing_failed": outcome["status"] == "parsing_failed"}
    return Move.model_validate({**fields, "content": content})


def _slot(seat: Seat, ticker: str) -> Slot:
    return Slot(seat.move_id, seat.work.persona, seat.level, ticker)


def _raw_file(seat: Seat) -> str:
    return f"{seat.move_id}.unchecked.txt"


def _workpapers(
    seats: Sequence[Seat], model: ModelSettings, briefs: Briefs, changes: Changes | None, afresh: bool
) -> Workpapers:
    since = {fate.move_id: fate.since for fate in changes.with_outcome("kept")} if changes else {}
    return Workpapers(
        method=method_of(model),
        afresh=afresh,
        supplied=briefs.supplied,
        personas=tuple(seat.work.persona for seat in seats if seat.level == "low"),
        moves={
            s.move_id: Workpaper.of(s.review, since.get(s.move_id, briefs.as_of)) for s in seats if s.review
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
