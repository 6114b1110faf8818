"""`tieout doctor`."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

from tieout.briefs import Probe, probe_sources
from tieout.briefs.sources import parse_feeds
from tieout.cli.exits import Exit
from tieout.cli.runtime import prefect_session
from tieout.credit.desk import credit_options
from tieout.errors import TieoutError
from tieout.markdown import printable
from tieout.models import Budget, Gateway, Request
from tieout.options import Options, model_of, resolve_options
from tieout.prompts import DEFAULT_PERSONAS, PROMPTS
from tieout.settings import default_cache, setting
from tieout.store import writable_store
from tieout.strategy.personas import load_personas


def run(arguments: argparse.Namespace) -> int:
    healthy = True
    for probe in _probes(resolve_options(vars(arguments)), arguments.feeds):
        print(f"{'ok' if probe.ok else 'FAIL':<5}{probe.name:<11}{printable(probe.detail)}", flush=True)
        if probe.fix:
            print(f"{'':<16}{probe.fix}")
        healthy &= probe.ok
    return Exit.DONE if healthy else Exit.FAILED


def _probes(options: Options, feeds: str | None) -> Iterator[Probe]:
    listed = feeds or setting("feeds")
    chosen = parse_feeds(listed) if listed else None
    yield _try("model", lambda: _model(options))
    if setting("credit_model"):
        yield _try("credit", lambda: _model(credit_options()))
    yield _try("personas", lambda: _personas(options))
    yield _try("output", lambda: writable_store(options.out).url())
    yield _try("cache", lambda: writable_store(options.cache or default_cache()).url())
    yield _try("server", _server)
    if chosen != ():
        yield from probe_sources(feeds=chosen)


def _try(name: str, attempt: Callable[[], str]) -> Probe:
    try:
        return Probe(name=name, ok=True, detail=attempt())
    except TieoutError as error:
        return Probe(name=name, ok=False, detail=error.problem, fix=error.fix)


def _model(options: Options) -> str:
    model = model_of(options)
    # A model may reason before it answers, though LiteLLM does not list it as one that does.
    room = 16 if model.embedded else 4_096
    with Gateway(model, Budget(options.max_cost, options.token_budget), notify=print) as gateway:
        gateway.complete(
            Request(system=PROMPTS.render("system"), user=PROMPTS.render("ping"), max_tokens=room)
        )
    return f"{model.label} answers" + (", on this machine" if model.embedded else "")


def _personas(options: Options) -> str:
    return ", ".join(persona.name for persona in load_personas(Path(options.personas or DEFAULT_PERSONAS)))


def _server() -> str:
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    with prefect_session(private=False):
        return "answers" if settings.api.url else f"none is set; a temporary one works, in {settings.home}"
