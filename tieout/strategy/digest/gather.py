"""Reads each ticker's record for the day. One that cannot be read never stops the others."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from textwrap import shorten
from typing import NamedTuple, get_args

from tieout.errors import StorageError
from tieout.store import Store
from tieout.strategy.archive import RECORD, Day, days
from tieout.strategy.committee.records import Changes, Committee
from tieout.strategy.digest.records import Digest, Standing, TopMove, Trouble
from tieout.strategy.pages import summary
from tieout.strategy.run import Run

_AT_ONCE = 8
_HIGHLIGHTS = 2
_LONGEST = 300
_ORDER = (*get_args(Trouble), None)


class SchedulerStatus(NamedTuple):
    """What the scheduler says of a run that has stored nothing."""

    trouble: Trouble
    why: str


def gather_digest(
    store: Store, wanted: Mapping[str, date], statuses: Mapping[str, SchedulerStatus]
) -> Digest:
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        found = pool.map(lambda each: _standing(store, each, wanted[each], statuses.get(each)), wanted)
    standings = sorted(found, key=lambda s: (_ORDER.index(s.trouble), [-n for n in s.amount], s.ticker))
    return Digest(as_of=max(wanted.values()), tickers=standings)


def _standing(store: Store, ticker: str, as_of: date, status: SchedulerStatus | None) -> Standing:
    day = Day(store, ticker, as_of)
    try:
        if run := day.current():
            return _of_run(run)
        if day.exists():
            status = SchedulerStatus("damaged", f"{day.key}/{RECORD} cannot be read. Run this day again.")
        trouble, why = status or ("not_started", _latest(store, ticker))
    except StorageError as error:
        trouble, why = "damaged", str(error)
    return Standing(ticker=ticker, as_of=as_of, trouble=trouble, why=_short(why))


def _latest(store: Store, ticker: str) -> str:
    return (
        f"Its latest run is of {found[0]}."
        if (found := days(store, ticker))
        else "It has no stored run at all."
    )


def _of_run(run: Run) -> Standing:
    fields: dict[str, object] = {"ticker": run.ticker, "as_of": run.as_of, "company": run.company}
    if run.missing:
        count = f"{run.total_moves} of {len(run.move_suggestions)} moves."
        fields |= {"trouble": run.status, "why": _short(f"{count} {run.missing[0].error}")}
    if run.total_moves:
        committee = run.committee or Committee()
        fields |= _news(committee.changes) | {
            "top": _top(run, committee),
            "broken": [_short(str(w)) for w in committee.broken if w.since == run.as_of or not w.persona],
            "to_review": len(run.needing_review),
            "has_report": "report.html" in run.files,
        }
    return Standing.model_validate(fields)


def _news(changes: Changes | None) -> dict[str, object]:
    if not changes:
        return {"news": "first", "summary": "There is no earlier day to compare with."}
    # Of two whole sentences, only the earlier one might fit.
    figures = [
        each.now if each.now == each.passage else f"{each.subject or each.source}: {each.was} → {each.now}"
        for each in changes.figures
    ]
    return {
        "news": "unchanged" if changes.nothing else "changed",
        "summary": summary(changes),
        "amount": changes.amount,
        "highlights": list(map(_short, [*figures, *(each.text for each in changes.events)][:_HIGHLIGHTS])),
    }


def _top(run: Run, committee: Committee) -> list[TopMove]:
    moves = {move.move_id: move for move in run.move_suggestions}
    changes = committee.changes.with_outcome("new", "revised", "kept") if committee.changes else []
    outcomes = {change.move_id: "in doubt" if change.in_doubt else change.outcome for change in changes}
    return [
        TopMove(
            **moves[pick.move_id].model_dump(include=set(TopMove.model_fields)),
            outcome=outcomes.get(pick.move_id, ""),
        )
        for pick in committee.short_list
        if pick.move_id in moves
    ]


def _short(text: str) -> str:
    """Cut between words, so that no figure loses a digit. A text with no spaces to cut at is cut all the same."""
    shortened = shorten(text, _LONGEST, placeholder="…", break_on_hyphens=False)
    return f"{text[:_LONGEST]}…" if shortened == "…" else shortened
