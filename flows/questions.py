"""Questions to a run's analysts, over the bus: the user's own, and the debate."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from prefect.runtime import flow_run

from tieout.bus import AgentMessage
from tieout.events import Listener, Notice
from tieout.flows import form
from tieout.flows.bus import prefect_bus, publish_log
from tieout.flows.desk import desk_for, teller
from tieout.flows.form import Date, leave_nulls_out, titled
from tieout.flows.history import ASK_FLOW
from tieout.flows.record_flow import RecordFlow
from tieout.models import Gateway
from tieout.models.model import Model
from tieout.prompts import ASK_PROMPTS
from tieout.strategy.committee.records import Debate
from tieout.strategy.desk import Desk
from tieout.strategy.dossier import Dossier
from tieout.strategy.questions import Panel, checked_question, find_analyst, hold_debates
from tieout.tasks.calls import attempts_for

USER = "User"


def debate(dossier: Dossier, desk: Desk, gateway: Gateway, tell: Listener) -> list[Debate]:
    """For the flow run that is under way. Each challenge and each answer is a subflow of it."""
    with _panel(dossier, desk, gateway, tell) as panel:
        return hold_debates(panel, tell)


@contextmanager
def _panel(dossier: Dossier, desk: Desk, gateway: Gateway, tell: Listener) -> Iterator[Panel]:
    bus = prefect_bus(desk.cache, desk.model, desk.fresh)
    model = Model(gateway, ASK_PROMPTS, desk.cache, attempts_for(desk.model, tell), desk.fresh)
    try:
        yield Panel(dossier, model, bus)
    finally:
        publish_log(bus.messages)


def _ticker_and_analyst() -> str:
    return f"{flow_run.parameters['ticker'].strip().upper()} {flow_run.parameters['analyst'].strip()}"[:100]


def _ask_analyst(
    ticker: Annotated[str, titled("Ticker")],
    analyst: Annotated[str, titled("Analyst")],
    question: Annotated[str, titled("Question")],
    as_of: Annotated[Date, titled("Day")] = None,
    *,
    model: form.ModelName = "",
    api_base: form.Endpoint = "",
    timeout: form.TimeOut = None,
    retries: form.Retries = None,
    max_cost: form.CostCap = None,
    token_budget: form.TokenCap = None,
    out: form.Output = "",
    cache: form.Cache = "",
    fresh: form.Afresh = None,
) -> AgentMessage:
    """One analyst of a stored run answers a question, from that day's briefs and their own moves.

    Args:
        ticker: The company's stock symbol, such as AAPL.
        analyst: A persona's name, an analyst's id such as analyst_4, or a move's id such as m12.
        question: What to ask.
        as_of: The day of the run. Left blank, it is the latest.
        model: Any LiteLLM model name, or local.
        api_base: The address of a proxy or of your own model server. It is stored and shown, so put no key in it.
        timeout: Seconds to wait for one reply.
        retries: Attempts after the first.
        max_cost: The most that the answer may cost, in USD.
        token_budget: The most tokens that it may use.
        out: The folder or s3://BUCKET/PREFIX that holds the run.
        cache: The folder or s3://BUCKET/PREFIX for the cache.
        fresh: Ask again, even if this was answered before.
    """
    desk = desk_for(dict(locals()))
    tell, question = teller(desk), checked_question(question)
    dossier, persona, move_id = find_analyst(desk.out, ticker, analyst, as_of)
    with (
        Gateway(desk.model, desk.budget, notify=lambda text: tell(Notice(text=text))) as gateway,
        _panel(dossier, desk, gateway, tell) as panel,
    ):
        return panel.ask(USER, persona, question, move_id)


ask_analyst = RecordFlow(_ask_analyst, name=ASK_FLOW, flow_run_name=_ticker_and_analyst, persist_result=False)
leave_nulls_out(ask_analyst)
