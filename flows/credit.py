"""The credit desk's flow: from a teaser to a checked pack, with no conversation."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import replace
from typing import Annotated, cast

from prefect.runtime import flow_run
from prefect.states import Failed

from tieout.blocks import CREDIT_BLOCK_NAME, ModelBlock, StorageBlock, saved_block
from tieout.credit.desk import CreditDesk, credit_options
from tieout.credit.packing import Bundle, Job, open_job, work_through
from tieout.credit.team import Team
from tieout.credit.uploads import name_of
from tieout.credit.writing.pack import Pack
from tieout.events import Caution, Notice, Thought
from tieout.flows import form
from tieout.flows.alerts import alert
from tieout.flows.bus import prefect_bus
from tieout.flows.deployed import deployed_budget, lasting
from tieout.flows.desk import teller
from tieout.flows.form import Text, leave_nulls_out, titled
from tieout.flows.history import PACK_FLOW
from tieout.flows.lending import lent
from tieout.flows.record_flow import RecordFlow, made
from tieout.flows.server import server_faults
from tieout.models import Gateway
from tieout.models.model import Model
from tieout.options import Options
from tieout.prompts import CREDIT_PROMPTS
from tieout.store import Store, open_store
from tieout.tasks.calls import attempts_for
from tieout.tasks.origin import in_deployment
from tieout.tasks.pack import publish_pack

_job: ContextVar[Job | None] = ContextVar("job", default=None)


def working_on(job: Job) -> AbstractContextManager[None]:
    """A `credit_pack` that is called inside does this job, and reads nothing again."""
    return lent(_job, job)


def _credit_pack(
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
    """
    parameters = dict(locals())
    job = _job.get() or _job_for(Bundle(teaser, files, guidelines, procedure, example, values), parameters)
    desk, tell = job.desk, teller(job.desk)
    bus = prefect_bus(job.cache, desk.model, desk.fresh)
    with Gateway(desk.model, desk.budget, lambda line: tell(Notice(text=line))) as gateway:
        reader = Model(gateway, CREDIT_PROMPTS, job.cache, attempts_for(desk.model, tell), desk.fresh)
        team = Team(job.deal, reader, bus, lambda step: tell(Thought(text=step)))
        deal, fault = work_through(job.deal, server_faults()(team.take))
    pack = made(publish_pack(deal, bus.messages, gateway.usage, job.folder), tell)
    if not fault:
        return pack
    tell(Caution(text=f"The pack is unfinished: {fault}"))
    return cast(Pack, Failed(name="Partial", message=str(fault), data=pack))


def deployed_credit_desk(
    parameters: Mapping[str, object], storage: StorageBlock
) -> tuple[CreditDesk, Options]:
    """By the credit block as it is now. Whatever goes by that block shares its daily cap."""
    model = saved_block(ModelBlock, CREDIT_BLOCK_NAME)
    options = lasting(credit_options(parameters, model.settings_beside(parameters), dict(storage)))
    standing = lasting(credit_options(dict(model), dict(storage)))

    def ledger() -> Store:
        return open_store(f"{standing.cache.rstrip('/')}/credit", storage.s3())

    budget = deployed_budget(parameters, options, standing, ledger)
    return replace(CreditDesk.of(options), budget=budget), options


def _job_for(bundle: Bundle, parameters: Mapping[str, object]) -> Job:
    if not in_deployment():
        return open_job(bundle, credit_options(parameters))
    storage = saved_block(StorageBlock)
    desk, options = deployed_credit_desk(parameters, storage)
    return open_job(bundle, options, storage.s3())._replace(desk=desk)


credit_pack = RecordFlow(
    _credit_pack,
    name=PACK_FLOW,
    flow_run_name=lambda: name_of(str(flow_run.parameters["teaser"])),
    persist_result=False,
    on_failure=[alert],
    on_crashed=[alert],
)
leave_nulls_out(credit_pack)
