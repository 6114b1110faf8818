"""What `tieout moves` prints for each ticker, and its exit code."""

import json
from collections import defaultdict
from datetime import date

from tieout.cli.exits import Exit
from tieout.cli.progress import Terminal
from tieout.events import Caution
from tieout.flows.batch import Failure
from tieout.markdown import printable
from tieout.models import Usage
from tieout.strategy.archive import Day
from tieout.strategy.committee.records import Committee
from tieout.strategy.desk import Desk
from tieout.strategy.pages import spent, summary
from tieout.strategy.run import FORMAT, Run


class Results:
    def __init__(self, desk: Desk, as_of: date, terminal: Terminal, as_json: bool) -> None:
        self._desk = desk
        self._as_of = as_of
        self._terminal = terminal
        self._as_json = as_json
        self._tickers: dict[str, list[str]] = defaultdict(list)
        self._usage = Usage()

    def add(self, ticker: str, outcome: Run | Failure) -> None:
        self._usage += outcome.usage
        if isinstance(outcome, Run):
            self._terminal.result(outcome.model_dump_json() if self._as_json else self._summary(outcome))
        elif self._as_json:
            self._terminal(Caution(text=f"{ticker} failed. {outcome.error}"))
            self._terminal.result(self._record_of(ticker, outcome))
        else:
            self._terminal.result(printable(f"{ticker} {self._as_of}: failed. {outcome.error}"))
        self._tickers[outcome.status if isinstance(outcome, Run) else "failed"].append(printable(ticker))

    def close(self) -> Exit:
        complete, partial, failed = (self._tickers[status] for status in ("complete", "partial", "failed"))
        total = len(complete) + len(partial) + len(failed)
        if total > 1 and not self._as_json:
            print(f"{len(complete)} of {total} tickers are complete; {spent(self._usage)}.")
            for name, tickers in (("Partial", partial), ("Failed", failed)):
                if tickers:
                    print(f"  {name}: {', '.join(tickers)}")
        return Exit.DONE if len(complete) == total else Exit.FAILED if len(failed) == total else Exit.PARTIAL

    def _record_of(self, ticker: str, failure: Failure) -> str:
        """A ticker that could not be run or stored has no run.json. Its line has the same fields, and the reason."""
        fields = {"format": FORMAT, "ticker": ticker, "as_of": str(self._as_of), "status": "failed"}
        nothing = {
            "move_suggestions": [],
            "status_updates": [],
            "usage": failure.usage.model_dump(),
            "files": {},
        }
        record = {**fields, "error": str(failure.error), "model": self._desk.model.label, **nothing}
        return json.dumps(record, separators=(",", ":"))

    def _summary(self, run: Run) -> str:
        review = ", ".join(move.move_id for move in run.needing_review)
        committee, titles = run.committee or Committee(), {m.move_id: m.title for m in run.move_suggestions}
        lines = [
            f"{run.ticker} {run.as_of}: {run.status}, "
            f"{run.total_moves} of {len(run.move_suggestions)} moves; {run.tie_out}.",
            *(f"  Broken: {printable(str(each))}" for each in committee.broken),
            committee.changes and f"  {summary(committee.changes)}",
            *(
                f"  {n}. {p.move_id}: {printable(titles[p.move_id])}"
                for n, p in enumerate(committee.short_list, 1)
            ),
            *(f"  Debated: {each.move_id}, {each.outcome}" for each in committee.debates if each.outcome),
            review and f"  Review: {len(run.needing_review)} ({review})",
            run.missing
            and f"  Missing: {', '.join(move.move_id for move in run.missing)}. Run again to retry.",
            f"  Model: {run.model}{', a small model' if run.small_model else ''}; {spent(run.usage)}",
            f"  Checked by: {run.reader}",
            f"  Files: {Day(self._desk.out, run.ticker, run.as_of).folder_of(run)} (start with index.md)",
        ]
        return "\n".join(str(line) for line in lines if line)
