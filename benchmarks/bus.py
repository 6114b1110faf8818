"""The bus on a running Prefect server: queries at once, a repeated one, and a query's own overhead."""

import argparse
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from tests.model_server import ModelServer, Response
from tieout.cli.runtime import prefect_session
from tieout.models import Gateway, ModelSettings, Request
from tieout.settings import forbid_calls_home
from tieout.store import Folder

TEASER = {"teaser_text": "The loan is €50 million. " * 40_000}


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(stall: float, cache: Folder) -> None:
    from prefect import flow

    from tieout.flows.bus import prefect_bus
    from tieout.tasks.calls import attempts_for

    with ModelServer(lambda body: Response("€50 million", stall=stall)) as server:
        model = ModelSettings(name="stand-in", api_base=server.url)
        gateway, bus, calls = Gateway(model), prefect_bus(cache, model), dict[str, float]()

        attempt = attempts_for(model, print)

        def respond(query: str, context: Mapping[str, Any]) -> str:
            request = Request(system="Answer.", user=query, max_tokens=20)
            calls[query] = attempt("answer", lambda: seconds(lambda: gateway.complete(request)))
            return "€50 million"

        def ask(*queries: str) -> float:
            return seconds(
                partial(bus.query_all, [("Writer", "Analyst", query) for query in queries], TEASER)
            )

        @flow
        def turn() -> None:
            ask("warm up")
            overhead = median(ask(query) - calls[query] for query in "abc")
            together = ask(*"def") / max(calls[query] for query in "def")
            before = len(server.requests)
            ask("a")
            print("| Case | Measured | Target |\n|---|---|---|")
            print(f"| Three queries at once, against the slowest call | {together:.2f} times | under 1.3 |")
            print(f"| Model calls for a repeated query | {len(server.requests) - before} | 0 |")
            print(f"| A query's own overhead, against its call | {overhead / stall:.1%} | under 2% |")

        bus.register_responder("Analyst", respond)
        turn()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="how long each model call takes")
    stall = parser.parse_args().seconds
    forbid_calls_home()
    with prefect_session(), tempfile.TemporaryDirectory() as folder:
        measure(stall, Folder(Path(folder)))


if __name__ == "__main__":
    main()
