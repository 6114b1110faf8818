"""What the credit desk shows. No route here changes anything."""

import re
from collections.abc import Callable

from starlette.background import BackgroundTask
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from tieout.credit import agenda, current
from tieout.credit.analysis import report
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.capital import GENERAL
from tieout.credit.analysis.charts import charts_of, draw
from tieout.credit.analysis.what_if import compare
from tieout.credit.chat.actions import WhatIf
from tieout.credit.context import Context
from tieout.credit.deals import saved_deals
from tieout.credit.pages import PAGES
from tieout.credit.papers import REWRITTEN, WORKINGS, Paper, place_of
from tieout.credit.policy.records import CORRECTIONS
from tieout.errors import InputError, TieoutError
from tieout.markdown import inline
from tieout.models import ModelSettings
from tieout.ui import viewer
from tieout.ui.conversations import Conversation, Conversations
from tieout.ui.routing import NotFoundError, Visit, download, get
from tieout.ui.sample_deal import SAMPLE_ID, sample_deal
from tieout.ui.work import warm_up

_ROLES = {
    "teaser": "Teaser",
    "deal": "Deal file",
    "guidelines": "Guidelines",
    "procedure": "Procedure",
    "example": "Example pack",
}
_STANDINGS = {"missing": "to do", "out_of_date": "out of date", "draft": "to approve", "approved": "approved"}
_TABS = ("terms", "financials", "requirements", "compliance", "scenarios", "structure", "drafts")
_VIEWS = (*_TABS, "conversation", "limits", "log")
_CHANGED = "The line that was cited has changed since. It read: “{}”"
_REPLACED = "This file was loaded again after it was cited, so the passage cannot be marked."


class CreditPages:
    def __init__(
        self, conversations: Conversations, model: Callable[[], ModelSettings], dashboard: str
    ) -> None:
        self._conversations, self._settings, self._dashboard = conversations, model, dashboard

    def routes(self) -> list[Route]:
        return [
            get("/", self._start),
            get("/deals/{deal}", self._deal),
            get("/deals/{deal}/version", self._version),
            get("/deals/{deal}/source/{after}", self._source),
            get("/deals/{deal}/chart/{name}", self._chart),
            get("/deals/{deal}/download/{file}", self._download),
            get("/deals/{deal}/{view}", self._deal),
        ]

    def _shown(self, visit: Visit) -> Conversation:
        return sample_deal() if visit["deal"] == SAMPLE_ID else self._conversations[visit["deal"]]

    def _start(self, visit: Visit) -> Response:
        return visit.page("credit/start", here="", **self._sidebar())

    def _deal(self, visit: Visit) -> Response:
        conversation, view = self._shown(visit), visit["view"] or "conversation"
        if view not in _VIEWS:
            raise NotFoundError("There is no such page.")
        # In this order: a page may be newer than its version says, and never older.
        version, under_way = conversation.page_version, conversation.chat.under_way
        state = conversation.chat.state
        ended = under_way and state.turns and state.turns[-1].at == under_way.at
        here = f"/deals/{conversation.chat.id}"
        page = visit.page(
            f"credit/{view}",
            sample=visit["deal"] == SAMPLE_ID,
            view=view,
            here=here,
            version=version,
            state=state,
            under_way=None if ended else under_way,
            failure=conversation.failure,
            tabs=_tabs(state),
            standing=lambda checkpoint: _standing(state, checkpoint),
            viewer_for=lambda checkpoint: f"{here}/source/{0 if checkpoint in state.out_of_date else 'now'}",
            suggestion=agenda.suggestion(state),
            approving=[agenda.name_of(each) for each in agenda.up_for_approval(state) if not state.offer],
            finished=agenda.finished(state),
            limits=conversation.chat.limits,
            result=PAGES.render,
            appraised=report.render,
            compare=_compared,
            **self._sidebar(),
        )
        page.background = BackgroundTask(conversation.drawn.set)
        return page

    def _version(self, visit: Visit) -> Response:
        return PlainTextResponse(self._shown(visit).page_version)

    def _source(self, visit: Visit) -> Response:
        """`after` is the number of the turn that cited it, or `now`."""
        chat = self._shown(visit).chat
        state = chat.state
        later = () if visit["after"] == "now" else state.turns[visit.number("after") :]

        def find(name: str) -> viewer.Source | None:
            if not (paper := _paper(name, state)):
                return None
            if name in REWRITTEN:
                return _as_it_stands(paper, visit["quote"])
            reloads = [turn for turn in state.turns if name in turn.files][1:]
            if any(turn in later for turn in reloads):
                return viewer.Source(name, paper.text, chat.original(paper), _REPLACED, cited=(0, 0))
            return viewer.Source(name, paper.text, chat.original(paper))

        return viewer.show(visit, find)

    def _chart(self, visit: Visit) -> Response:
        charts = charts_of(Appraisal(self._shown(visit).chat.state))
        if not (panels := charts.get(f"#chart/{visit['name']}")):
            raise NotFoundError("There is no such chart.")
        return Response(draw(panels), media_type="image/png", headers={"Cache-Control": "no-store"})

    def _download(self, visit: Visit) -> Response:
        chat, name = self._shown(visit).chat, visit["file"]
        if (data := chat.pack_files().get(name)) is None:
            raise NotFoundError("There is no such file.")
        return download("-".join([*re.findall(r"\w+", chat.state.title[:60]), name]), data)

    def _sidebar(self) -> dict[str, object]:
        # Under `tieout up`, nobody may ever open the app.
        warm_up()
        deals = {"deals": saved_deals(), "at_work": self._conversations.at_work()}
        return {**deals, **self._model(), "dashboard": self._dashboard, "roles": _ROLES}

    def _model(self) -> dict[str, object]:
        """A deal can be read and downloaded while the model's block cannot."""
        try:
            return {"model": self._settings()}
        except TieoutError as error:
            return {"model": None, "trouble": str(error)}


def _compared(state: Context, scenario: WhatIf) -> str:
    """A term that it names may have gone with a file."""
    try:
        return compare(state, scenario.changes).markdown()
    except InputError as error:
        return inline(str(error))


def _paper(name: str, state: Context) -> Paper | None:
    if name == WORKINGS:
        return current.workings(state)
    if name in (CORRECTIONS, GENERAL):
        return next((each for each in current.reference_papers(state) if each.name == name), None)
    return state.named(name)


def _as_it_stands(paper: Paper, quote: str) -> viewer.Source:
    """Its lines move, so the one that was cited is found by its words."""
    place = place_of(quote, paper)
    note = _CHANGED.format(quote) if quote and not place else ""
    return viewer.Source(paper.name, paper.text, note=note, cited=place or (0, 0))


def _tabs(state: Context) -> dict[str, str]:
    """Each one's standing. The drafts have that of the section which most needs the user."""
    drafts = {_standing(state, agenda.draft_checkpoint(each.title)) for each in state.sections}
    worst = next(
        (each for each in ("out of date", "to approve", "to do", "approved") if each in drafts), "to do"
    )
    steps = {view: _standing(state, view) for view in ("requirements", "compliance", "structure")}
    return dict.fromkeys(_TABS, "") | steps | {"terms": _standing(state, "analysis"), "drafts": worst}


def _standing(state: Context, checkpoint: str) -> str:
    return _STANDINGS[agenda.standing(state, checkpoint)]
