"""How soon `tieout --help` appears, against importing pydantic alone."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.speed.race import TIEOUT


def seconds(*command: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    # In pairs, so that a busy moment slows both sides.
    ratios = [seconds(TIEOUT, "--help") / seconds(sys.executable, "-c", "import pydantic") for _ in range(15)]
    print(f"{statistics.median(ratios):.2f} times, against a target of under 3.")


if __name__ == "__main__":
    main()
