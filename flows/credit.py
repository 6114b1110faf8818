"""The credit desk's flow: from a teaser to a checked pack, with no conversation."""

from typing import Annotated, cast

from prefect.runtime import flow_run
from prefect.states import Failed

from tieout.credit.packing import Bundle, open_job, work_through
from tieout.credit.team import Team
from tieout.credit.uploads import name_of
from tieout.credit.writing.pack import Pack
from tieout.events import Caution, Thought
from tieout.flows import form
from tieout.flows.alerts import alert
from tieout.flows.bus import prefect_bus
from tieout.flows.form import Text, titled
from tieout.flows.history import PACK_FLOW
from tieout.flows.record_flow import record_flow
from tieout.flows.run_tools import open_model, settings_of, teller
from tieout.flows.server import server_faults
from tieout.tasks.pack import publish_pack


@record_flow(PACK_FLOW, lambda: name_of(str(flow_run.parameters["teaser"])), on_trouble=[alert])
def credit_pack(
    teaser: Annotated[Text, titled("Teaser")],
    files: Annotated[list[Text], titled("Other files")] = [],  # noqa: B006 - Prefect validates each into a copy
    *,
    guidelines: Annotated[list[Text], titled("Guidelines")] = [],  # noqa: B006
    procedure: Annotated[list[Text], titled("Procedure")] = [],  # noqa: B006
    example: Annotated[Text, titled("Example pack")] = "",
    values: Annotated[list[Text], titled("Your own values")] = [],  # noqa: B006
    model: form.ModelName = "",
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
) -> Pack:
    """Three agents turn a loan teaser into a checked credit pack, which is marked as not yet approved.

    Args:
        teaser: The teaser or term sheet: a file on the worker, or an s3:// address. All else can be left blank.
        files: The deal's other files, such as accounts or a valuation.
        guidelines: The bank's policy and any regulation: files, folders, or s3:// addresses of files.
        procedure: What a pack must contain, in the same way.
        example: An earlier pack. It lends its structure and tone, and none of its facts.
        values: What the files lack or dispute, each as base rate=3.9%.
        model: Any LiteLLM model name, or local. A remote model receives the deal's text.
        api_base: The address of a proxy or of your own model server. It is stored and shown, so put no key in it.
        timeout: Seconds to wait for one reply.
        retries: Attempts after the first, for each call.
        max_cost: The most that this run may spend, in USD.
        token_budget: The most tokens that this run may use.
        out: The absolute folder or s3://BUCKET/PREFIX for the files.
        cache: The absolute folder or s3://BUCKET/PREFIX for the cache.
        fresh: Ignore the cache, and pay for every call again.
        budget: The key of a budget that a command shares among its runs. Leave it blank.
        blocks: Take what is left blank from the saved blocks. A deployment always does.
    """
    settings, tell = settings_of("credit", dict(locals())), teller()
    job = open_job(
        Bundle(teaser, files, guidelines, procedure, example, values), settings.options, settings.s3
    )
    with open_model(settings, job.cache, tell) as llm:
        bus = prefect_bus(settings, job.cache, llm)
        team = Team(job.deal, llm, bus, lambda step: tell(Thought(text=step)))
        deal, fault = work_through(job.deal, server_faults()(team.take))
    pack = publish_pack(deal, bus.messages, llm.gateway.usage, job.folder)
    if not fault:
        return pack
    tell(Caution(text=f"The pack is unfinished: {fault}"))
    return cast(Pack, Failed(name="Partial", message=str(fault), data=pack))
