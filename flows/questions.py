"""Questions to a run's analysts, over the bus: the user's own, and the debate."""

from typing import Annotated

from prefect.runtime import flow_run

from tieout.bus import AgentBus, AgentMessage
from tieout.events import Listener
from tieout.flows import form
from tieout.flows.bus import prefect_bus
from tieout.flows.form import Date, titled
from tieout.flows.history import ASK_FLOW
from tieout.flows.record_flow import record_flow
from tieout.flows.run_tools import open_model, settings_of, teller
from tieout.models import Model
from tieout.settings import default_cache
from tieout.store import open_store, writable_store
from tieout.strategy.questions import Panel, checked_question, find_analyst, hold_debates
from tieout.strategy.questions.debate import HeldDebate
from tieout.strategy.stored_run import StoredRun
from tieout.tasks.bus import publish_log

USER = "User"


def debate(stored_run: StoredRun, model: Model, bus: AgentBus, tell: Listener) -> list[HeldDebate]:
    """Holds the debates in the flow run that is under way. Each challenge and each answer is a subflow of it."""
    try:
        return hold_debates(Panel(stored_run, model, bus), tell)
    finally:
        publish_log(bus.messages)


def _ticker_and_analyst() -> str:
    return f"{flow_run.parameters['ticker'].strip().upper()} {flow_run.parameters['analyst'].strip()}"[:100]


@record_flow(ASK_FLOW, _ticker_and_analyst)
def ask_analyst(
    ticker: Annotated[str, titled("Ticker")],
    analyst: Annotated[str, titled("Analyst")],
    question: Annotated[str, titled("Question")],
    as_of: Annotated[Date, titled("Day")] = None,
    *,
    model: form.ModelName = "",
    reader: form.ReaderName = "",
    api_base: form.Endpoint = "",
    timeout: form.TimeOut = None,
    retries: form.Retries = None,
    max_cost: form.CostCap = None,
    token_budget: form.TokenCap = None,
    out: form.Output = "",
    cache: form.Cache = "",
    fresh: form.Afresh = None,
    budget: form.SharedBudget = "",
    blocks: form.UseBlocks = False,
) -> AgentMessage:
    """One analyst of a stored run answers a question, from that day's briefs and filings, and their own moves.

    Args:
        ticker: The company's stock symbol, such as AAPL.
        analyst: A persona's name, an analyst's id such as analyst_4, or a move's id such as m12.
        question: What to ask.
        as_of: The day of the run. Left blank, it is the latest.
        model: Any LiteLLM model name, or local.
        reader: The model that checks what is written, or rules for none. Left blank, it is the model above.
        api_base: The address of a proxy or of your own model server. It is stored and shown, so put no key in it.
        timeout: Seconds to wait for one reply.
        retries: Attempts after the first.
        max_cost: The most that the answer may cost, in USD.
        token_budget: The most tokens that it may use.
        out: The folder or s3://BUCKET/PREFIX that holds the run.
        cache: The folder or s3://BUCKET/PREFIX for the cache.
        fresh: Ask again, even if this was answered before.
        budget: The key of a budget that a command shares among its runs. Leave it blank.
        blocks: Take what is left blank from the saved blocks. A deployment always does.
    """
    settings, question = settings_of("strategy", dict(locals())), checked_question(question)
    # The output is only read, so it may be a colleague's.
    stored_run, persona, move_id = find_analyst(
        open_store(settings.options.out, settings.s3), ticker, analyst, as_of
    )
    replies = writable_store(settings.options.cache or default_cache(), settings.s3)
    with open_model(settings, replies, teller()) as llm:
        bus = prefect_bus(settings, replies, llm)
        try:
            return Panel(stored_run, llm, bus).ask(USER, persona, question, move_id)
        finally:
            publish_log(bus.messages)
