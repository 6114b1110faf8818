"""The strategy desk's flow: briefs, five analysts at once, and a reduce step."""

from functools import partial
from typing import Annotated, cast

from prefect.runtime import flow_run
from prefect.states import Failed

from tieout.briefs import BriefRequest
from tieout.briefs.sources import parse_feeds
from tieout.events import Caution, Event, Listener, Notice
from tieout.flows import form
from tieout.flows.alerts import alert
from tieout.flows.briefs import gather_briefs
from tieout.flows.desk import desk_for, feeds_block, teller
from tieout.flows.form import Date, Switch, Text, leave_nulls_out, titled
from tieout.flows.history import STRATEGY_FLOW
from tieout.flows.record_flow import RecordFlow, Threads, made
from tieout.flows.schedule import kept_for_retries, run_day, skip_if_stale
from tieout.models import Gateway
from tieout.prompts import PROMPTS
from tieout.strategy.analyst import Assignment, brief_analysts
from tieout.strategy.archive import Day
from tieout.strategy.desk import Desk
from tieout.strategy.dossier import Dossier
from tieout.strategy.memory.earlier import latest_before
from tieout.strategy.reduce import draw_up, with_debates
from tieout.strategy.rehearsal import rehearsing
from tieout.strategy.run import Run
from tieout.tasks.analyst import map_analysts
from tieout.tasks.artifacts import publish_briefs
from tieout.tasks.reduce import reduce_moves


def _ticker_and_day() -> str:
    return f"{flow_run.parameters['ticker'].strip().upper()} {run_day(flow_run.parameters.get('as_of'))}"


def _ending(run: Run) -> Run:
    if run.status == "complete":
        return run
    missing = ", ".join(move.move_id for move in run.missing)
    return cast(
        Run,
        Failed(name=run.status.capitalize(), message=f"Missing: {missing}. {run.missing[0].error}", data=run),
    )


def _debated(dossier: Dossier, desk: Desk, gateway: Gateway, tell: Listener) -> Dossier:
    """Whatever goes wrong in the debate is a warning on the page. The moves are paid for, and are stored."""
    from tieout.flows.questions import debate

    warnings: list[str] = []

    def note(event: Event) -> None:
        tell(event)
        if isinstance(event, Caution):
            warnings.append(event.text)

    try:
        debates = debate(dossier, desk, gateway, note)
    except Exception as error:
        debates = []
        warnings.append(f"The debate failed: {error!r}")
    # A fault that a retry got past is no news to the reader.
    all_held = dossier.run.committee and len(debates) == len(dossier.run.committee.short_list)
    return with_debates(dossier, debates, gateway.usage, [] if all_held else warnings)


def _strategy_moves(
    ticker: Annotated[str, titled("Ticker")],
    as_of: Annotated[Date, titled("Day")] = None,
    f1_financial_inference: Annotated[Text, titled("Financial brief")] = "",
    f2_trend_inference: Annotated[Text, titled("Trend brief")] = "",
    *,
    feeds: Annotated[Text, titled("Feeds")] = "",
    notes: Annotated[list[Text], titled("Notes")] = [],  # noqa: B006 - Prefect validates it into a copy
    personas: Annotated[Text, titled("Personas")] = "",
    model: form.ModelName = "",
    api_base: form.Endpoint = "",
    timeout: form.TimeOut = None,
    retries: form.Retries = None,
    max_cost: form.CostCap = None,
    token_budget: form.TokenCap = None,
    out: form.Output = "",
    cache: form.Cache = "",
    fresh: form.Afresh = None,
    debate: Annotated[Switch, titled("Debate")] = None,
) -> Run:
    """Five analysts read a company's two briefs, and propose fifteen cited strategic moves.

    Args:
        ticker: The company's stock symbol, such as AAPL. All else can be left blank.
        as_of: The day to run for. Left blank, it is today.
        f1_financial_inference: The financial brief: a file, an s3:// address, or its text. Left blank, it is built.
        f2_trend_inference: The trend brief, in the same way.
        feeds: The feeds for a built trend brief, with commas, or none.
        notes: Your own documents, added to the trend brief: files, or s3:// addresses.
        personas: A YAML or JSON file of analysts, in place of the usual ones.
        model: Any LiteLLM model name, or local.
        api_base: The address of a proxy or of your own model server. It is stored and shown, so put no key in it.
        timeout: Seconds to wait for one reply.
        retries: Attempts after the first, for each analyst.
        max_cost: The most that this run may spend, in USD.
        token_budget: The most tokens that this run may use.
        out: The absolute folder or s3://BUCKET/PREFIX for the files.
        cache: The absolute folder or s3://BUCKET/PREFIX for the cache.
        fresh: Ignore the cache and the earlier moves, and pay for every analyst again.
        debate: Have another analyst challenge each short-listed move, and its author answer: six more calls.
    """
    parameters = dict(locals())
    if skipped := skip_if_stale():
        return cast(Run, skipped)
    desk = desk_for(parameters)
    tell = teller(desk)
    request = BriefRequest(
        ticker=ticker,
        as_of=run_day(as_of),
        f1=f1_financial_inference,
        f2=f2_trend_inference,
        feeds=parse_feeds(feeds) if feeds else None,
        notes=tuple(notes),
    )
    day = Day(desk.out, request.ticker, request.as_of)
    day.require_writable()
    gather = partial(gather_briefs, cache=desk.cache, feeds=feeds_block(), s3=desk.s3, fresh=desk.fresh)
    briefs = kept_for_retries(gather, request, desk.cache)
    brief_links = publish_briefs(briefs)
    earlier, unreadable = latest_before(desk.out, briefs.ticker, briefs.as_of)
    briefs = briefs.model_copy(update={"warnings": (*briefs.warnings, *unreadable)})
    with Gateway(desk.model, desk.budget, notify=lambda text: tell(Notice(text=text))) as gateway:
        assignment = Assignment(briefs, gateway, PROMPTS, desk.cache, desk.fresh, desk.personas, earlier)
        analysts = brief_analysts(desk.personas, assignment, tell)
        with rehearsing(assignment):
            works = map_analysts(analysts, desk.model, tell)
        dossier = draw_up(works, briefs, desk.model, gateway.usage, assignment.memory)
        if desk.debate:
            dossier = _debated(dossier, desk, gateway, tell)
    # Said first, since a disk that the cache found full is likely to end the run.
    for warning in dossier.run.cautions():
        tell(Caution(text=f"{briefs.ticker}: {warning}"))
    return _ending(made(reduce_moves(dossier, works, day, brief_links, tell), tell))


strategy_moves = RecordFlow(
    _strategy_moves,
    name=STRATEGY_FLOW,
    flow_run_name=_ticker_and_day,
    task_runner=Threads(),
    persist_result=False,
    on_failure=[alert],
    on_crashed=[alert],
)
leave_nulls_out(strategy_moves)
