"""The embedded model's five calls, against the same five to the same engine when each reads the briefs anew.

    python -m benchmarks.speed.prefix examples/AAPL --model local/smollm2-135m

The two kinds of call take turns, so that a busy moment slows both.
"""

import argparse
import time
from pathlib import Path

from benchmarks.folders import first_requests
from tieout.models import Gateway, ModelSettings, Request


def timed(gateway: Gateway, request: Request, who: str) -> float:
    started = time.perf_counter()
    reply = gateway.complete(request)
    seconds, usage = time.perf_counter() - started, reply.usage
    print(f"| {who} | {usage.input_tokens} | {reply.cached_tokens} | {usage.output_tokens} | {seconds:.1f} |")
    return seconds


def measure(folder: Path, gateway: Gateway) -> float:
    # Starting the engine counts for neither side.
    gateway.complete(Request(system="Wake up.", user="Hello.", max_tokens=1))
    ours = anew = 0.0
    for name, request in first_requests(folder, gateway).items():
        ours += timed(gateway, request, name)
        uncached = request.model_copy(update={"options": request.options | {"cache_prompt": False}})
        anew += timed(gateway, uncached, "the same, read anew")
    return anew / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it holds an f1.md and an f2.md")
    parser.add_argument("--model", default="local")
    arguments = parser.parse_args()
    print("| Call | Tokens in | Of those, reused | Tokens out | Seconds |\n" + "|---" * 5 + "|")
    with Gateway(ModelSettings(name=arguments.model)) as gateway:
        print(f"\n{measure(arguments.folder, gateway):.2f} times as fast, against a target of 1.8.")


if __name__ == "__main__":
    main()
