"""Starts a process of ours: `python -m tieout.cli.launch MODULE ARGUMENT...`."""

import gc
import runpy
import sys


def collect_seldom() -> None:
    """Prefect and LiteLLM load a million objects that all stay, and collecting among them doubles that time."""
    gc.set_threshold(200_000)


def command_for(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", "tieout.cli.launch", module]


if __name__ == "__main__":
    collect_seldom()
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
