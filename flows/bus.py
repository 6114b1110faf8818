"""The bus on Prefect: each query is a subflow, which leaves an artifact."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal, cast

from prefect.runtime import flow_run
from prefect.states import Completed
from pydantic import ValidationError

from tieout.bus import AgentBus, Answer, Question, Send
from tieout.errors import InputError, TieoutError
from tieout.flows.form import titled
from tieout.flows.history import BUS_FLOW
from tieout.flows.record_flow import record_flow
from tieout.flows.run_settings import DeskName, RunSettings
from tieout.flows.run_tools import open_model, open_reader, teller
from tieout.models import Model, Usage
from tieout.models.exchange import usage_before
from tieout.record import Record
from tieout.store import Store, is_s3, open_store
from tieout.tasks.bus import publish_exchange

_FOLDER = "contexts"


class _Stored(Record):
    """What a `context_ref` leads to."""

    format: Literal[1] = 1
    desk: DeskName
    parameters: dict[str, Any]
    context: dict[str, Any]


class QueryAnswer(Answer):
    usage: Usage


def prefect_bus(settings: RunSettings, cache: Store, model: Model) -> AgentBus:
    """A bus for the flow run that is under way. What its queries spend counts as `model`'s."""

    def sender(context: Mapping[str, Any]) -> Send:
        model.gateway.require_open()
        stored = _Stored(desk=settings.desk_name, parameters=settings.for_subflows(), context=dict(context))
        data = stored.model_dump_json().encode()
        cache.write(key := f"{_FOLDER}/{_name_of(data)}", data)
        return partial(_as_subflow, model, cache.url(key))

    return AgentBus(sender=sender)


def _as_subflow(model: Model, context_ref: str, question: Question) -> Answer:
    model.gateway.require_open()
    try:
        answer: QueryAnswer = bus_query(*question, context_ref=context_ref)
    except TieoutError as error:
        model.gateway.add_usage(usage_before(error))
        raise
    model.gateway.add_usage(answer.usage)
    return answer


@record_flow(BUS_FLOW, "{from_agent} → {to_agent}")
def bus_query(
    from_agent: Annotated[str, titled("From")],
    to_agent: Annotated[str, titled("To")],
    query: Annotated[str, titled("Question")],
    context_ref: Annotated[str, titled("Context")],
) -> QueryAnswer:
    """One agent's question to another.

    Args:
        from_agent: Who asks.
        to_agent: Who answers.
        query: The question.
        context_ref: Where the documents behind the answer are stored. Copy it from an earlier query's parameters.
    """
    question, tell = Question(from_agent, to_agent, query), teller()
    cache, stored = _load(context_ref)
    try:
        settings = RunSettings(stored.desk, stored.parameters)
        with (
            open_model(settings, cache, tell, question=query) as model,
            open_reader(settings, cache, tell, model) as reader,
        ):
            answer = _responder(stored, to_agent, model, reader)(query, stored.context)
    except Exception as error:
        publish_exchange(question, Answer(text=str(error)), failed=True)
        raise
    publish_exchange(question, answer)
    usage = model.gateway.usage
    result = QueryAnswer(**dict(answer, usage=usage, cached=not usage.calls, run_id=flow_run.id))
    return cast(QueryAnswer, Completed(name="Cached", data=result)) if result.cached else result


def _name_of(data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()}.json"


def _load(context_ref: str) -> tuple[Store, _Stored]:
    place, _, name = context_ref.strip().replace("\\", "/").rpartition(f"/{_FOLDER}/")
    s3 = None
    if is_s3(place):
        from tieout.blocks import StorageBlock, saved_block

        block = saved_block(StorageBlock)
        s3 = block.s3() if block.cache and place.startswith(block.cache.rstrip("/")) else None
    cache = open_store(place, s3)
    data = cache.read(f"{_FOLDER}/{name}") if place else None
    if data and name == _name_of(data):
        with suppress(ValidationError):
            return cache, _Stored.model_validate_json(data)
    raise InputError(
        f"No context is stored at {context_ref[:200]!r}. Its deal may be deleted, or its cache pruned.",
        "Copy context_ref from a recent query's parameters, or ask through credit_chat() or tieout ask.",
    )


def _responder(stored: _Stored, agent: str, model: Model, reader: Model | None) -> Callable[..., Answer]:
    # A run of one desk does not wait for the other to load.
    if stored.desk == "credit":
        from tieout.credit.agents import responders

        known = responders(model)
    else:
        from tieout.strategy.questions.panel import respond

        known = {stored.context["persona"]["name"]: partial(respond, model, reader)}
    if agent not in known:
        raise InputError(f"That context has no agent called {agent!r}.", f"Ask one of: {', '.join(known)}.")
    return known[agent]
