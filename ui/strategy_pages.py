"""The strategy desk: the watchlist, its stored runs, a question to an analyst, a thesis, and a new run."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from urllib.parse import urlencode

from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from tieout.briefs.records import CHART_FILE
from tieout.documents import parse_document
from tieout.errors import InputError, StorageError, TieoutError
from tieout.render.page import asset
from tieout.strategy.archive import Day, days
from tieout.strategy.questions import checked_question
from tieout.strategy.report.html import unlinked
from tieout.strategy.report.wording import source_name, without_advice
from tieout.strategy.run import Run
from tieout.strategy.signposts.thesis import Thesis
from tieout.strategy.stored_run import StoredRun
from tieout.tasks.artifacts import artifact_key
from tieout.ticker import normal_ticker
from tieout.ui import viewer
from tieout.ui.answers import answers_on
from tieout.ui.desks import Strategy
from tieout.ui.move_filters import Filters
from tieout.ui.routing import Handler, NotFoundError, Visit, download, get, go_to, post
from tieout.ui.strategy_html import AppHtml
from tieout.ui.strategy_work import StrategyWork
from tieout.ui.watchlist import Stamps, standings

_VIEWS = ("committee", "moves", "ask", "thesis", "own_briefs")
_A_SETTING = "A setting may have to be changed by whoever runs tieout."


class StrategyPages:
    _html = AppHtml

    def __init__(self, strategy: Callable[[], Strategy], work: StrategyWork, dashboard: str) -> None:
        self._strategy, self._work, self._dashboard = strategy, work, dashboard
        self._stamps = Stamps(lambda: strategy().out)
        self._last: StoredRun | None = None

    def routes(self) -> list[Route]:
        day = "/strategy/{ticker}/{day}"
        routes = (
            (get, "/strategy", self._watchlist),
            (post, "/strategy", self._start),
            (get, "/strategy/version", lambda visit: PlainTextResponse(self._version(visit))),
            (get, "/static/palette.css", partial(_style, "tieout.render", "palette.css")),
            (get, "/static/run.css", partial(_style, "tieout.strategy.report", "run.css")),
            (get, "/strategy/{ticker}", self._latest),
            (get, day, self._day),
            (get, day + "/{view}", self._day),
            (post, day + "/ask", self._ask),
            (post, day + "/thesis", self._thesis),
            (post, day + "/dismiss", self._dismiss),
            (get, day + "/source/{run}", self._source),
            (get, day + "/file/{name}", self._file),
        )
        return [route(path, _in_plain_words(handler)) for route, path, handler in routes]

    def _version(self, visit: Visit) -> str:
        """Take it before reading anything: a page may be newer than its version says, and never older."""
        return self._work.version + self._stamps.of("{}/{}".format(*_place(visit)) if visit["day"] else "")

    def _watchlist(self, visit: Visit) -> Response:
        version, strategy = self._version(visit), self._strategy()
        running = {job.order.ticker: job for job in self._work.runs()}
        return visit.page(
            "strategy/watchlist",
            version=version,
            standings=standings(strategy.out, [*strategy.watchlist, *running], _today()),
            running=running,
            today=_today(),
            **self._frame(strategy),
        )

    def _latest(self, visit: Visit) -> Response:
        ticker = normal_ticker(visit["ticker"])
        return go_to(f"/strategy/{ticker}/{next(iter(days(self._strategy().out, ticker)), _today())}")

    def _day(self, visit: Visit) -> Response:
        if (view := visit["view"] or "committee") not in _VIEWS:
            raise NotFoundError("There is no such page.")
        version, strategy, (ticker, day) = self._version(visit), self._strategy(), _place(visit)
        jobs = {
            "run": self._work.job("run", ticker, day),
            "question": self._work.job("question", ticker, day),
        }
        run = (stored := Day(strategy.out, ticker, day)).current()
        html = run and AppHtml(run, self._stored_run(stored, run))
        return visit.page(
            f"strategy/{view if run or view == 'thesis' else 'day'}",
            view=view,
            here=f"/strategy/{ticker}/{day}",
            version=version,
            ticker=ticker,
            day=day,
            days=days(strategy.out, ticker),
            jobs=jobs,
            run=run,
            html=html,
            index_key=artifact_key(ticker, "index"),
            html_of=AppHtml,
            answers=lambda: answers_on(stored, ticker),
            thesis=Thesis(strategy.out, ticker),
            chosen=visit["analyst"],
            filters=html and Filters(html.view, visit),
            **self._frame(strategy),
        )

    def _source(self, visit: Visit) -> Response:
        stored = self._day_at(visit)
        if not (run := stored.run(visit["run"])):
            raise NotFoundError("That day has no such run.")
        stored_run = self._stored_run(stored, run)
        files = {"F1": "f1.md", "F2": "f2.md"} | {
            e.source: e.file for e in (stored_run.papers.filings if stored_run else ())
        }

        def find(name: str) -> viewer.Source | None:
            data = stored.read(run, files[name]) if name in files else None
            return viewer.Source(source_name(name), data.decode(errors="replace")) if data else None

        answers = (each.statement for each in answers_on(stored, run.ticker)[0]) if visit["note"] else None
        return viewer.show(
            visit, find, self._html(run, stored_run).note_at(visit["note"], answers) if answers else ""
        )

    def _thesis(self, visit: Visit) -> Response:
        ticker, day = _place(visit)
        thesis = Thesis(self._strategy().out, ticker)
        if visit["remove"]:
            thesis.remove(visit["remove"])
        else:
            thesis.add(visit["text"])
        return go_to(f"/strategy/{ticker}/{day}/thesis")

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
        entry, stored_run = strategy.entry(ticker), Day(strategy.out, ticker, day).current_stored_run()
        own = {
            name: text
            for name, text in (stored_run.own_briefs if stored_run else {}).items()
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

    def _day_at(self, visit: Visit) -> Day:
        return Day(self._strategy().out, *_place(visit))

    def _stored(self, visit: Visit) -> tuple[Day, Run]:
        stored = self._day_at(visit)
        if not (run := stored.current()):
            raise NotFoundError("That day has no run.", "Start one.")
        return stored, run

    def _stored_run(self, stored: Day, run: Run) -> StoredRun | None:
        """Without its workpapers, a run can still be read, though its figures lead nowhere."""
        with suppress(StorageError):
            stored_run, last = stored.stored_run(run), self._last
            # The last one has its sources split and indexed already, which takes seconds for a long brief.
            self._last = stored_run = last if last and last == stored_run else stored_run
            return stored_run
        return None

    def _frame(self, strategy: Strategy) -> dict[str, object]:
        """What every page of the desk needs."""
        return {
            "model": strategy.model,
            "unfinished": self._work.runs(),
            "dashboard": self._dashboard,
            "plain": without_advice,
            "words": unlinked,
        }


def _style(package: str, name: str, visit: Visit) -> Response:
    return Response(asset(package, name), media_type="text/css")


def _in_plain_words(handler: Handler) -> Handler:
    """Its errors name no path, flag or variable, which a user of the browser can do nothing about."""

    def handle(visit: Visit) -> Response:
        try:
            return handler(visit)
        except TieoutError as error:
            error.problem, error.fix = (
                without_advice(each, _A_SETTING) for each in (error.problem, error.fix)
            )
            raise

    return handle


def _place(visit: Visit) -> tuple[str, date]:
    try:
        return normal_ticker(visit["ticker"]), date.fromisoformat(visit["day"]) if visit["day"] else _today()
    except ValueError:
        raise InputError(f"{visit['day'][:40]!r} is not a date.", "Write it as YYYY-MM-DD.") from None


def _today() -> date:
    return datetime.now().astimezone().date()
