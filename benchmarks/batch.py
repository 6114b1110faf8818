"""Batches of 20 and of 200 tickers, on a stand-in of fixed latency as analysts, reader and chair.

Each batch is the real command, with its temporary Prefect server. That runs on a new SQLite database, or on the one in
PREFECT_SERVER_DATABASE_CONNECTION_URL.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.memory import Meter
from tests.model_server import ModelServer, Response
from tests.replies import F1, F2, sound
from tests.strategy.reader import reading


class Batch(NamedTuple):
    tickers: int
    moves: int
    peak_mib: float
    seconds: float
    cpu_seconds: float
    """Both for one ticker, from the first model call on, so that start-up does not flatter the larger batch."""


def measure(tickers: int, latency: float, folder: Path) -> Batch:
    symbols = [f"T{number}" for number in range(tickers)]
    (folder / "f2.md").write_text(F2, "utf-8")
    for symbol in symbols:
        (folder / f"{symbol}.md").write_text(F1, "utf-8")
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("TIEOUT_", "PREFECT_API"))
    }
    environment |= {"TIEOUT_HOME": str(folder), "PREFECT_HOME": str(folder / "prefect")}
    with ModelServer(lambda body: Response(reading(sound)(body), stall=latency)) as model:
        flags = ["--f1", "{ticker}.md", "--f2", "f2.md", "--model", "stand-in", "--api-base", model.url]
        command = [sys.executable, "-m", "tieout", "moves", *symbols, *flags, "--json"]
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(
                command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log
            ) as batch,
            Meter(batch.pid) as meter,
        ):
            while not model.requests:
                assert batch.poll() is None, (folder / "log").read_text("utf-8")
                time.sleep(0.05)
            began, cpu_before = time.monotonic(), meter.cpu_seconds
            assert batch.stdout
            moves = sum(_stored_moves(batch.stdout.readline(), folder) for _ in symbols)
            seconds, cpu_seconds = time.monotonic() - began, meter.cpu_seconds - cpu_before
    return Batch(tickers, moves, meter.peak_mib, seconds / tickers, cpu_seconds / tickers)


def _stored_moves(line: bytes, folder: Path) -> int:
    run = json.loads(line)
    faults = {move["error"] or move["status"] for move in run["move_suggestions"]} - {"ok"}
    if "error" not in run and not (run["reader"] == "stand-in" and run["committee"]["chaired"]):
        faults.add("it was not read and chaired")
    if faults or "error" in run:
        print(f"{run['ticker']}: {run.get('error') or '; '.join(faults)}", file=sys.stderr)
    day = folder / "artifacts" / run["ticker"] / run["as_of"]
    return sum(
        move["status"] == "ok" and (day / f"{move['move_id']}.md").read_text("utf-8") == move["content"]
        for move in run["move_suggestions"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 200])
    parser.add_argument("--latency", type=float, default=1, help="seconds that each reply takes")
    arguments = parser.parse_args()
    print("| Tickers | Moves stored | Peak memory, MiB | Seconds a ticker | CPU seconds a ticker |")
    print("|---|---|---|---|---|")
    first = None
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            batch = measure(size, arguments.latency, Path(folder))
        first = first or batch
        print(
            f"| {size} | {batch.moves:,} of {15 * size:,} | {batch.peak_mib:,.0f} "
            f"| {batch.seconds:.2f} ({batch.seconds / first.seconds:.2f}×) "
            f"| {batch.cpu_seconds:.2f} ({batch.cpu_seconds / first.cpu_seconds:.2f}×) |",
            flush=True,
        )


if __name__ == "__main__":
    main()
