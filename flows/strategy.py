"""The strategy desk's flow: briefs, five analysts at once, and a reduce step."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, cast

from prefect.runtime import flow_run
from prefect.states import Failed

from tieout.briefs import BriefRequest, Briefs
from tieout.briefs.sources import parse_feeds
from tieout.bus import AgentBus
from tieout.events import Caution, Event, Listener, Notice
from tieout.flows import form
from tieout.flows.alerts import alert, alert_of_signposts
from tieout.flows.briefs import gather_briefs
from tieout.flows.bus import prefect_bus
from tieout.flows.connection import brings_documents
from tieout.flows.form import Count, Date, Switch, Text, titled
from tieout.flows.history import STRATEGY_FLOW
from tieout.flows.record_flow import record_flow
from tieout.flows.run_settings import RunSettings
from tieout.flows.run_tools import open_model, open_reader, settings_of, teller
from tieout.flows.schedule import kept_for_retries, run_day, skip_if_stale
from tieout.models import hint_for_stronger_model
from tieout.strategy.analyst import EMBEDDED_MINUTES_AN_ANALYST, Analyst, Assignment
from tieout.strategy.archive import Day, latest_before
from tieout.strategy.desk import Desk
from tieout.strategy.prompting import f1_room
from tieout.strategy.reduce import after_debates, draw_up
from tieout.strategy.run import Run
from tieout.strategy.signposts.thesis import Thesis, read_thesis
from tieout.strategy.stored_run import StoredRun
from tieout.strategy.work import Work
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


def _forecast(analysts: int) -> Notice:
    least, most = (analysts * minutes for minutes in EMBEDDED_MINUTES_AN_ANALYST)
    hint = hint_for_stronger_model()
    took = f"{least} to {most} minutes on 2 cores, less on more"
    return Notice(text=f"The embedded model takes the analysts in turn: {took}. {hint}")


def _briefs(request: BriefRequest, settings: RunSettings, desk: Desk) -> Briefs:
    gather = partial(
        gather_briefs, cache=desk.cache, feeds=settings.feeds_block(), s3=desk.s3, fresh=desk.fresh
    )
    supplied = tuple(name for name in ("f1", "f2") if getattr(request, name))
    return kept_for_retries(gather, request, desk.cache).model_copy(update={"supplied": supplied})


def _debated(
    stored_run: StoredRun,
    analysts: Sequence[Analyst],
    works: list[Work],
    assignment: Assignment,
    bus: AgentBus,
    tell: Listener,
) -> tuple[StoredRun, list[Work]]:
    """Whatever goes wrong in the debate is a warning on the page. The moves are paid for, and are stored."""
    from tieout.flows.questions import debate

    warnings: list[str] = []

    def note(event: Event) -> None:
        tell(event)
        if isinstance(event, Caution):
            warnings.append(event.text)

    try:
        held = debate(stored_run, assignment.model, bus, note)
    except Exception as error:
        held = []
        warnings.append(f"The debate failed: {error!r}")
    return after_debates(stored_run, held, analysts, works, assignment, warnings)


@record_flow(STRATEGY_FLOW, _ticker_and_day, private=brings_documents, on_trouble=[alert])
def strategy_moves(
    ticker: Annotated[str, titled("Ticker")],
    as_of: Annotated[Date, titled("Day")] = None,
    f1_financial_inference: Annotated[Text, titled("Financial brief")] = "",
    f2_trend_inference: Annotated[Text, titled("Trend brief")] = "",
    *,
    feeds: Annotated[Text, titled("Feeds")] = "",
    notes: Annotated[list[Text], titled("Notes")] = [],  # noqa: B006 - Prefect validates it into a copy
    peers: Annotated[list[Text], titled("Peers")] = [],  # noqa: B006
    cik: Annotated[Count, titled("CIK")] = None,
    thesis: Annotated[list[Text], titled("Thesis")] = [],  # noqa: B006
    personas: Annotated[Text, titled("Personas")] = "",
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
    debate: Annotated[Switch, titled("Debate")] = None,
    budget: form.SharedBudget = "",
    blocks: form.UseBlocks = False,
) -> Run:
    """Five analysts read a company's two briefs, and propose fifteen cited strategic moves.

    Args:
        ticker: The company's stock symbol, such as AAPL. All else can be left blank.
        as_of: The day to run for. Left blank, it is today.
        f1_financial_inference: The financial brief: a file, an s3:// address, or its text. Left blank, it is built.
        f2_trend_inference: The trend brief, in the same way.
        feeds: The feeds for a built trend brief, with commas, or none.
        notes: Your own documents, added to the trend brief: files, or s3:// addresses.
        peers: The tickers of companies to compare it with, in a table in the financial brief.
        cik: Its number at the SEC, if it was reorganised or is no longer listed.
        thesis: What must stay true, to be watched from now on: sentences, or files of them.
        personas: A YAML or JSON file of analysts, in place of the usual ones.
        model: Any LiteLLM model name, or local.
        reader: The model that checks what is written, or rules for none. Left blank, it is the model above.
        api_base: The address of a proxy or of your own model server. It is stored and shown, so put no key in it.
        timeout: Seconds to wait for one reply.
        retries: Attempts after the first, for each call.
        max_cost: The most that this run may spend, in USD.
        token_budget: The most tokens that this run may use.
        out: The absolute folder or s3://BUCKET/PREFIX for the files.
        cache: The absolute folder or s3://BUCKET/PREFIX for the cache.
        fresh: Ignore the cache and the earlier moves, and pay for every analyst again.
        debate: Have another analyst challenge each short-listed move, which is kept, revised or withdrawn.
        budget: The key of a budget that a command shares among its runs. Leave it blank.
        blocks: Take what is left blank from the saved blocks. A deployment always does.
    """
    parameters = dict(locals())
    if skipped := skip_if_stale():
        return cast(Run, skipped)
    settings, tell = settings_of("strategy", parameters), teller()
    desk = settings.strategy_desk()
    request = BriefRequest(
        ticker=ticker,
        as_of=run_day(as_of),
        f1=f1_financial_inference,
        f2=f2_trend_inference,
        feeds=parse_feeds(feeds) if feeds else None,
        notes=tuple(notes),
        peers=tuple(peers),
        cik=cik,
    )
    day = Day(desk.out, request.ticker, request.as_of)
    day.require_writable()
    own = Thesis(desk.out, request.ticker)
    if thesis:
        own.replace_given(read_thesis(thesis, request.ticker, desk.s3))
    with open_model(settings, desk.cache, tell) as llm:
        briefs = _briefs(
            request if request.f1 else request.model_copy(update={"room": f1_room(llm)}), settings, desk
        )
        earlier, unreadable = latest_before(desk.out, briefs.ticker, briefs.as_of)
        briefs = briefs.model_copy(update={"warnings": (*briefs.warnings, *unreadable)})
        replaced = day.current_stored_run()
        # Beside an earlier run of the day, the briefs wait until it is known which run gets the keys.
        brief_links = {} if replaced else publish_briefs(briefs)
        afresh = desk.fresh or bool(replaced and replaced.papers.afresh)
        if replaced and replaced.own_briefs.keys() - set(briefs.supplied or ()):
            tell(Notice(text=f"This day's run on your own briefs will stay in {day.home_of(replaced.run)}."))
        with open_reader(settings, desk.cache, tell, llm) as checker:
            assignment = Assignment(briefs, llm, afresh, desk.personas, earlier, checker, own.sentences())
            analysts = [Analyst(persona, assignment) for persona in desk.personas]
            if waiting := sum(bool(analyst.missing) for analyst in analysts):
                assignment.prompter.prepare()
                if checker and checker is not llm:
                    checker.gateway.prepare()
                if llm.small and (desk.fresh or not replaced):
                    tell(_forecast(waiting))
            works = map_analysts(analysts, tell)
            stored_run = draw_up(works, assignment)
            if desk.debate and (
                waiting or not (stored_run.run.committee and stored_run.run.committee.debates)
            ):
                bus = prefect_bus(settings, desk.cache, llm)
                stored_run, works = _debated(stored_run, analysts, works, assignment, bus, tell)
        stored_run = replace(stored_run, run=stored_run.run.model_copy(update={"usage": llm.gateway.usage}))
        # Said first, since a disk that the cache found full is likely to end the run.
        for warning in stored_run.run.cautions():
            tell(Caution(text=f"{briefs.ticker}: {warning}"))
        run = reduce_moves(stored_run, works, day, brief_links, tell)
    alert_of_signposts(run, replaced.run if replaced else None, tell)
    return _ending(run)
