"""What a flow run works with: its settings, its model, and where to tell what happens."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from prefect import get_run_logger
from prefect.runtime import flow_run

from tieout.events import Caution, Event, Listener, Notice, Progress, watchers_of
from tieout.flows.run_settings import DeskName, RunSettings
from tieout.models import Gateway, Model, ModelSettings
from tieout.models.exchange import note_usage
from tieout.prompts import PROMPTS
from tieout.store import Store
from tieout.tasks.calls import TaskModel
from tieout.tasks.origin import in_deployment
from tieout.tasks.result_storage import result_storage
from tieout.tasks.slots import provider_limit


def settings_of(desk: DeskName, parameters: dict[str, Any]) -> RunSettings:
    """The settings of the flow run that is under way. A deployment's goes by the blocks."""
    return RunSettings(desk, parameters | {"blocks": bool(parameters.get("blocks") or in_deployment())})


def teller() -> Listener:
    """Sends each event to the log of the run that is under way, and to whoever watches that run."""
    log, watchers = get_run_logger(), watchers_of(flow_run.tags)

    def tell(event: Event) -> None:
        if isinstance(event, Progress):
            log.info("\n".join([f"{event.analyst}: {event.text}", *event.lines]))
        else:
            (log.warning if isinstance(event, Caution) else log.info)(event.text)
        for watcher in watchers:
            watcher.listener(event)

    return tell


@contextmanager
def open_model(
    settings: RunSettings,
    cache: Store,
    tell: Listener,
    model: ModelSettings | None = None,
    question: str = "",
) -> Iterator[Model]:
    """A model whose calls are tasks of this run. They end with the block, or when a watcher stops the run."""
    model = model or settings.model
    with Gateway(model, settings.limit(), lambda text: tell(Notice(text=text))) as gateway:
        for watcher in watchers_of(flow_run.tags):
            watcher.stopped.add_done_callback(lambda _: gateway.close())
        limit = provider_limit(model) if settings.storage_block else ""
        storage = result_storage(cache, tell, settings.storage_block)
        try:
            yield TaskModel(gateway, PROMPTS, storage, tell, settings.options.fresh, limit, question)
        except Exception as error:
            note_usage(error, gateway.usage)
            raise


@contextmanager
def open_reader(settings: RunSettings, cache: Store, tell: Listener, writer: Model) -> Iterator[Model | None]:
    """The run's reader, if it has one, within the same caps. When the block ends, its usage is in the writer's."""
    if settings.reader in (None, settings.model):
        yield writer if settings.reader else None
        return
    with open_model(settings, cache, tell, settings.reader) as reader:
        try:
            yield reader
        finally:
            writer.gateway.add_usage(reader.gateway.usage)
