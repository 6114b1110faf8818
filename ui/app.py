"""The routes of both desks, behind the guards."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from tieout.errors import InputError, TieoutError
from tieout.ui.access import Access
from tieout.ui.conversations import Conversations, UnreadableDealError
from tieout.ui.credit_actions import CreditActions
from tieout.ui.credit_pages import CreditPages
from tieout.ui.desks import Desks
from tieout.ui.guard import Guard
from tieout.ui.pages import page
from tieout.ui.routing import NotFoundError
from tieout.ui.sample_day import SampleDayPages
from tieout.ui.sign_in import SignIn
from tieout.ui.strategy_pages import StrategyPages
from tieout.ui.strategy_work import StrategyWork
from tieout.ui.work import crashed


def create_app(desks: Desks, access: Access, conversations: Conversations, work: StrategyWork) -> ASGIApp:
    app: ASGIApp = Starlette(
        routes=[
            *CreditPages(conversations, desks.credit_model, desks.dashboard).routes(),
            *CreditActions(conversations).routes(),
            *StrategyPages(desks.strategy, work, desks.dashboard).routes(),
            *SampleDayPages(desks.strategy, work, desks.dashboard).routes(),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        ],
        exception_handlers=dict.fromkeys((TieoutError, HTTPException, Exception), _explained),
    )
    return Guard(SignIn(app, access.password) if access.password else app, access)


def _explained(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        problem = "There is no such page." if error.status_code == 404 else error.detail
        return page("error", error.status_code, error=TieoutError(problem))
    if isinstance(error, ClientDisconnect):
        return Response(status_code=400)
    if not isinstance(error, TieoutError):
        error = crashed(error)
    status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, InputError) else 500
    unopened = request.path_params["deal"] if isinstance(error, UnreadableDealError) else ""
    return page("error", status, error=error, unopened=unopened)
