"""`tieout moves` against the baseline: whole processes, in turn, on a model stand-in and a real Prefect server."""

import argparse
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.speed.race import Lap, Track
from benchmarks.speed.stand_in import StandIn
from tests.model_server import ModelServer
from tieout.settings import forbid_calls_home

TARGETS = {
    "baseline": "",
    "server running": "at most 1.15",
    "the same run again": "at most 0.3, with 0 calls",
    "no server running": "at most 1.5",
}


@contextmanager
def running_server() -> Iterator[dict[str, str]]:
    """A whole one, with its scheduler and dashboard. Gives the variables that lead to it."""
    from prefect.settings import get_current_settings

    from tieout.flows.local_server import dashboard_server

    with dashboard_server():
        api = get_current_settings().api
        assert api.url
        assert api.auth_string
        yield {"PREFECT_API_URL": api.url, "PREFECT_API_AUTH_STRING": api.auth_string.get_secret_value()}


def one_round(track: Track, server: Mapping[str, str]) -> dict[str, Lap]:
    folder = track.new_folder()
    return {
        "baseline": track.baseline(track.new_folder()),
        "server running": track.tieout(folder, server),
        "the same run again": track.tieout(folder, server),
        "no server running": track.tieout(track.new_folder(), {"PREFECT_HOME": str(track.scratch / "alone")}),
    }


def calls_to_recover(track: Track, server: Mapping[str, str], model: StandIn) -> tuple[int, int]:
    """Those of tieout's rerun and of the baseline's, after a run in which one analyst failed."""
    folder = track.new_folder()
    model.down_for = "Market Contrarian"
    track.tieout(folder, server, exit_code=3)
    track.baseline(folder, exit_code=1)
    model.down_for = ""
    return track.tieout(folder, server).calls, track.baseline(folder).calls


def report(rounds: list[dict[str, Lap]], first: Lap, recovery: tuple[int, int]) -> None:
    print("| Case | Seconds | Times the baseline | In each round | Calls | Target |\n" + "|---" * 6 + "|")
    for case, target in TARGETS.items():
        ratios = [each[case].seconds / each["baseline"].seconds for each in rounds]
        seconds, calls = (
            median(each[case].seconds for each in rounds),
            max(each[case].calls for each in rounds),
        )
        spread = ", ".join(f"{ratio:.2f}" for ratio in ratios)
        print(f"| {case} | {seconds:.1f} | {median(ratios):.2f} | {spread} | {calls} | {target} |")
    print(
        f"\nWith no server and no database yet: {first.seconds:.1f} s, not counting the wait for the model."
    )
    print(f"Calls in a rerun after one analyst failed: {recovery[0]}, against {recovery[1]}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="how long each model call takes")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    model = StandIn(seconds=0)
    with tempfile.TemporaryDirectory() as scratch, ModelServer(model) as endpoint:
        os.environ.pop("PREFECT_API_URL", None)
        os.environ |= {"PREFECT_HOME": f"{scratch}/running", "PREFECT_SERVER_API_PORT": "0"}
        forbid_calls_home()
        track = Track(endpoint, Path(scratch))
        with running_server() as server:
            # These come first, so that the timed runs find their bytecode and Prefect's database in place.
            recovery = calls_to_recover(track, server, model)
            first = track.tieout(track.new_folder(), {"PREFECT_HOME": f"{scratch}/alone"})
            model.seconds = arguments.seconds
            report([one_round(track, server) for _ in range(arguments.rounds)], first, recovery)


if __name__ == "__main__":
    main()
