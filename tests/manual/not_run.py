"""The manual's commands that no test runs as they stand. Each is checked as far as it can be."""

import argparse
import re
import shlex
import tomllib
from pathlib import Path

from tests.manual.pages import ROOT
from tieout.cli.arguments import COMMANDS

_SERVES = "It serves until it is stopped. tests/ui and tests/deployment start it."
_MAKE = "It sets up .venv, and then runs the embedded model, the app or these tests."
_PREFECT = "It is Prefect's own command, and takes seconds to start."

NOT_RUN = {
    "make moves": _MAKE,
    "make moves 'ARGS=--model openai/gpt-5.4-mini'": _MAKE,
    "make chat": _MAKE,
    "make test": _MAKE,
    "make test ARGS=tests/release/write_samples.py": _MAKE,
    "pip install '.[ocr]'": "It would change the environment under test.",
    "tieout chat": _SERVES,
    "tieout chat --host 0.0.0.0": _SERVES,
    "tieout up --watchlist examples/watchlist.yaml": _SERVES,
    "prefect worker start --pool tieout --limit 4": "It works until it is stopped.",
    "prefect work-pool create tieout --type process": _PREFECT,
    "prefect deploy --all": _PREFECT,
    "prefect block register --module tieout.blocks": _PREFECT,
}


def parser_of(command):
    parser = argparse.ArgumentParser(prog=f"tieout {command}", allow_abbrev=False)
    add_arguments, _ = COMMANDS[command]
    add_arguments(parser)
    return parser


def check_without_running(words):
    {"make": _make, "pip": _pip, "prefect": _prefect, "tieout": _tieout}[words[0]](*words[1:])


def _tieout(command, *words):
    from tieout.watchlist import read_watchlist

    given = vars(parser_of(command).parse_args(words))
    assert all((ROOT / given[name]).is_file() for name in ("f1", "f2") if given.get(name))
    if given.get("watchlist"):
        watchlist = read_watchlist(ROOT / given["watchlist"])
        assert not watchlist.rejected
        assert all(Path(path).is_file() for each in watchlist.entries for path in (each.f1, each.f2) if path)


def _make(target, arguments="ARGS="):
    recipe = re.search(rf"^{target}:.*\n\t@?\$\(BIN\)/(.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1]
    extra = arguments.removeprefix("ARGS=")
    program, *words = shlex.split(recipe.replace("$(ARGS)", extra))
    if program == "tieout":
        _tieout(*words)
    else:
        assert (program, (ROOT / extra).exists()) == ("pytest", True)


def _pip(verb, requirement):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert (verb, requirement) in [("install", f".[{extra}]") for extra in extras]


def _prefect(*words):
    from prefect.cli._app import _app

    _app.parse_args(words, exit_on_error=False)
