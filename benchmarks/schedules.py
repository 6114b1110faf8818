"""Twenty schedules that fire together under `tieout up`, on the embedded model: engines at a time, and memory."""

import argparse
import tempfile
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.memory import Meter
from tests.deployment.running import eventually, up
from tests.replies import F1, F2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tickers", type=int, default=20)
    parser.add_argument("--model", default="local/smollm2-135m")
    parser.add_argument(
        "--lead", type=int, default=2, help="minutes until they fire, in which `up` has to start"
    )
    parser.add_argument("--timeout", default="3600", help="seconds for each call, after which it is given up")
    arguments = parser.parse_args()
    flags = ["--model", arguments.model, "--timeout", arguments.timeout, "--retries", "0"]
    with tempfile.TemporaryDirectory() as name:
        row = measure(Path(name), arguments.tickers, flags, timedelta(minutes=arguments.lead + 1))
    print("| Schedules | Runs | Most runs at once | Most engines at once | Peak memory, MiB |")
    print(f"|---|---|---|---|---|\n{row}")


def measure(folder: Path, tickers: int, flags: list[str], lead: timedelta) -> str:
    """Each ticker has one analyst, since more would only lengthen the queue for the engine."""
    (folder / "f1.md").write_text(F1, "utf-8")
    (folder / "f2.md").write_text(F2, "utf-8")
    (folder / "one.yaml").write_text("- {name: Founder, system_prompt: You think in decades.}")
    symbols = ", ".join(f"ZZ{number}" for number in range(tickers))
    settings = (
        f"time: {datetime.now(UTC) + lead:%H:%M}\ntimezone: UTC\nf1: f1.md\nf2: f2.md\npersonas: one.yaml"
    )
    (folder / "list.yaml").write_text(f"{settings}\ntickers: [{symbols}]")
    runs, engines = [0], [0]
    with (
        up(folder, ["--watchlist", "list.yaml", *flags]) as services,
        Meter(services.process.pid) as meter,
    ):

        def all_ended() -> bool:
            runs.append(len(services.descendants("prefect.engine")))
            engines.append(len(services.descendants("embedded.serve")))
            return services.said.count("\nZZ") >= tickers

        eventually(all_ended, seconds=3600 * tickers)
        states = Counter(run["state_name"] for run in services.ended("ZZ"))
        services.interrupt()
    ended = ", ".join(f"{count} {state}" for state, count in states.most_common())
    return f"| {tickers} | {ended} | {max(runs)} | {max(engines)} | {meter.peak_mib:,.0f} |"


if __name__ == "__main__":
    main()
