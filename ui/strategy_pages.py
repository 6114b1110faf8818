"""The strategy desk: its stored runs, a question to an analyst, and a new run."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from urllib.parse import urlencode

from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from tieout.briefs.records import CHART_FILE
from tieout.documents import parse_document
from tieout.errors import InputError, StorageError
from tieout.strategy.archive import Day, days, tickers
from tieout.strategy.committee.records import Committee
from tieout.strategy.dossier import Dossier
from tieout.strategy.pages import spent
from tieout.strategy.questions import checked_question
from tieout.strategy.report.figures import checked_again
from tieout.strategy.run import Run
from tieout.ticker import normal_ticker
from tieout.ui import viewer
from tieout.ui.answers import answers_on
from tieout.ui.desks import Strategy
from tieout.ui.figures import Figures
from tieout.ui.routing import NotFoundError, Visit, download, get, go_to, post
from tieout.ui.strategy_work import StrategyWork

_BRIEFS = {"F1": "f1.md", "F2": "f2.md"}


class StrategyPages:
    def __init__(self, strategy: Callable[[], Strategy], work: StrategyWork, dashboard: str) -> None:
        self._strategy, self._work, self._dashboard = strategy, work, dashboard

    def routes(self) -> list[Route]:
        return [
            get("/strategy", self._companies),
            post("/strategy", self._start),
            get("/strategy/version", lambda visit: PlainTextResponse(self._work.version)),
            get("/strategy/{ticker}", self._latest),
            get("/strategy/{ticker}/{day}", self._day),
            get("/strategy/{ticker}/{day}/{view}", self._day),
            post("/strategy/{ticker}/{day}/ask", self._ask),
            post("/strategy/{ticker}/{day}/dismiss", self._dismiss),
            get("/strategy/{ticker}/{day}/source/{run}", self._source),
            get("/strategy/{ticker}/{day}/file/{name}", self._file),
        ]

    def _companies(self, visit: Visit) -> Response:
        strategy = self._strategy()
        listed = tickers(strategy.out)
        return visit.page("strategy/start", tickers=listed, today=_today(), **self._sidebar(strategy))

    def _latest(self, visit: Visit) -> Response:
        ticker = normal_ticker(visit["ticker"])
        return go_to(f"/strategy/{ticker}/{next(iter(days(self._strategy().out, ticker)), _today())}")

    def _day(self, visit: Visit) -> Response:
        if (view := visit["view"] or "committee") not in ("committee", "moves", "ask", "own_briefs"):
            raise NotFoundError("There is no such page.")
        # In this order: a page may be newer than its version says, and never older.
        version, strategy, (ticker, day) = self._work.version, self._strategy(), _place(visit)
        jobs = {
            "run": self._work.job("run", ticker, day),
            "question": self._work.job("question", ticker, day),
        }
        run = (stored := Day(strategy.out, ticker, day)).current()
        return visit.page(
            f"strategy/{view if run else 'day'}",
            view=view,
            here=f"/strategy/{ticker}/{day}",
            version=version,
            ticker=ticker,
            day=day,
            days=days(strategy.out, ticker),
            jobs=jobs,
            run=run,
            chosen=visit["analyst"],
            **(_reading(stored, run) if run else {}),
            **self._sidebar(strategy),
        )

    def _source(self, visit: Visit) -> Response:
        stored = Day(self._strategy().out, *_place(visit))
        if not (run := stored.run(visit["run"])):
            raise NotFoundError("That day has no such run.")

        def find(name: str) -> viewer.Source | None:
            data = stored.read(run, _BRIEFS[name]) if name in _BRIEFS else None
            return viewer.Source(name, data.decode(errors="replace")) if data else None

        return viewer.show(visit, find)

    def _file(self, visit: Visit) -> Response:
        (stored, run), name = self._stored(visit), visit["name"]
        if name not in run.files:
            raise NotFoundError("There is no such file.")
        if name == CHART_FILE:
            return Response(stored.read(run, name), media_type="image/png")
        return download(f"{run.ticker}-{run.as_of}-{name}", stored.read(run, name))

    def _start(self, visit: Visit) -> Response:
        strategy, (ticker, day) = self._strategy(), _place(visit)
        if day > _today():
            raise InputError(f"{day} is in the future.", "Choose today or an earlier day.")
        briefs = {
            brief: parse_document(data, name) for brief in ("f1", "f2") for name, data in visit.files(brief)
        }
        entry, dossier = strategy.entry(ticker), Day(strategy.out, ticker, day).current_dossier()
        own = {
            name: text
            for name, text in (dossier.own_briefs if dossier else {}).items()
            if not getattr(entry, name)
        }
        if visit["briefs"] == "retry" and (job := self._work.job("run", ticker, day)):
            briefs = job.order.briefs
        elif own and not briefs and not visit["briefs"]:
            return go_to(f"/strategy/{ticker}/{day}/own_briefs")
        elif visit["briefs"] != "public":
            # The notes are already a part of a stored F2.
            entry = entry.model_copy(update={"notes": ()}) if "f2" in own.keys() - briefs.keys() else entry
            briefs = own | briefs
        self._work.run(entry, day, briefs, strategy.parameters)
        return go_to(f"/strategy/{ticker}/{day}")

    def _dismiss(self, visit: Visit) -> Response:
        self._work.dismiss(*_place(visit))
        return go_to("/strategy")

    def _ask(self, visit: Visit) -> Response:
        _, run = self._stored(visit)
        self._work.ask(run, visit["analyst"], checked_question(visit["text"]), self._strategy().parameters)
        return go_to(f"/strategy/{run.ticker}/{run.as_of}/ask?{urlencode({'analyst': visit['analyst']})}")

    def _stored(self, visit: Visit) -> tuple[Day, Run]:
        stored = Day(self._strategy().out, *_place(visit))
        if not (run := stored.current()):
            raise NotFoundError("That day has no run.", "Start one.")
        return stored, run

    def _sidebar(self, strategy: Strategy) -> dict[str, object]:
        return {
            "model": strategy.model,
            "out": strategy.out.url(),
            "unfinished": self._work.runs(),
            "dashboard": self._dashboard,
        }


def _reading(stored: Day, run: Run) -> dict[str, object]:
    """Without its workpapers, a run can still be read, though its figures lead nowhere."""
    dossier: Dossier | None = None
    with suppress(StorageError):
        dossier = stored.dossier(run)
    return {
        "dossier": dossier,
        "committee": run.committee or Committee(),
        "moves": {move.move_id: move for move in run.move_suggestions},
        "spent": spent(run.usage),
        "answers": lambda: answers_on(stored, run.ticker),
        "figures": Figures,
        "checked_again": checked_again,
    }


def _place(visit: Visit) -> tuple[str, date]:
    try:
        return normal_ticker(visit["ticker"]), date.fromisoformat(visit["day"]) if visit["day"] else _today()
    except ValueError:
        raise InputError(f"{visit['day'][:40]!r} is not a date.", "Write it as YYYY-MM-DD.") from None


def _today() -> date:
    return datetime.now().astimezone().date()
