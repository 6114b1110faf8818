"""A whole `tieout moves` on the embedded model, beside the same command of another install.

    python -m benchmarks.embedded examples/AAPL --against ../tieout-0.1.0/.venv/bin/tieout

The folder holds an f1.md and an f2.md. The two commands run at the same time, each with an empty cache and an
engine of its own on half the cores. Each is timed to its end, so the slower one has the machine to itself at the last.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def timed_run(command: Path, briefs: Path, home: Path, threads: int) -> tuple[float, dict]:
    home.mkdir(parents=True)
    own = {name: str(home / name) for name in ("TIEOUT_HOME", "TIEOUT_ENGINE_DIR", "PREFECT_HOME")}
    started = time.monotonic()
    done = subprocess.run(
        [command, "moves", briefs.name, "--f1", briefs / "f1.md", "--f2", briefs / "f2.md", "--json"],
        cwd=home,
        env={**os.environ, **own, "TIEOUT_THREADS": str(threads)},
        stdout=subprocess.PIPE,
        check=False,
    )
    return time.monotonic() - started, json.loads(done.stdout)


def row(name: str, seconds: float, run: dict) -> str:
    usage, moves = run["usage"], run["move_suggestions"]
    unsupported = sum(move["tie_out"]["unsupported"] for move in moves)
    cells = (f"{seconds / 60:.1f}", usage["calls"], usage["output_tokens"], len(moves), unsupported)
    return f"| {name} | {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("briefs", type=Path, help="a folder that is named for its ticker")
    parser.add_argument("--against", type=Path, required=True, help="the other install's tieout")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep both runs")
    arguments = parser.parse_args()
    commands = {"this": Path(sys.executable).with_name("tieout"), "other": arguments.against.absolute()}
    briefs, threads = arguments.briefs.absolute(), max(1, (os.cpu_count() or 2) // 2)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        home = (arguments.keep or Path(scratch)).absolute()
        ours, theirs = pool.map(
            lambda name: timed_run(commands[name], briefs, home / name, threads), commands
        )
    print("| Install | Minutes | Calls | Tokens written | Moves | Figures unsupported |\n" + "|---" * 6 + "|")
    print(row("this", *ours), row("other", *theirs), sep="\n")
    print(f"\n{theirs[0] / ours[0]:.2f} times as fast, against a target of 1.5.")


if __name__ == "__main__":
    main()
