"""The finished strategy day that ships with tieout. It is read from the package, and never enters a store."""

from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

from tieout import example_day
from tieout.store import Folder
from tieout.strategy.archive import Day
from tieout.strategy.run import Run
from tieout.ui.move_filters import Filters
from tieout.ui.routing import NotFoundError, Visit, get
from tieout.ui.strategy_html import AppHtml
from tieout.ui.strategy_pages import StrategyPages

ADDRESS = "/samples/day"


class _StoredDay(Day):
    """One run's files, with no `runs/` folder beside them."""

    def __init__(self) -> None:
        self._store, self.key = Folder(Path(example_day.__file__).parent), "output"

    def run(self, run_id: str) -> Run | None:
        return self.current()

    def _home(self, run: Run) -> str:
        return self.key


class _Html(AppHtml):
    @staticmethod
    def address_of(run: Run) -> str:
        return ADDRESS


class SampleDayPages(StrategyPages):
    _html = _Html

    def routes(self) -> list[Route]:
        return [
            get(ADDRESS, self._day),
            get(ADDRESS + "/{view}", self._day),
            get(ADDRESS + "/source/{run}", self._source),
            get(ADDRESS + "/file/{name}", self._file),
        ]

    def _day_at(self, visit: Visit) -> Day:
        return _StoredDay()

    def _day(self, visit: Visit) -> Response:
        if (view := visit["view"] or "committee") not in ("committee", "moves"):
            raise NotFoundError("There is no such page.")
        stored, run = self._stored(visit)
        html = _Html(run, stored.stored_run(run))
        return visit.page(
            f"strategy/{view}",
            sample=True,
            view=view,
            here=ADDRESS,
            ticker=run.ticker,
            day=run.as_of,
            jobs={"run": None},
            run=run,
            html=html,
            filters=Filters(html.view, visit),
            **self._frame(self._strategy()),
        )
