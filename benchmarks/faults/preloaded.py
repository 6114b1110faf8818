"""Imported by the process that commands are forked from. It runs the command once, so that they find all loaded."""

import gc
import io
import os
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module

from tests.model_server import Body, ModelServer
from tests.replies import F1, F2, RIGHT, WRONG, sound
from tieout.cli.main import main


def _careless(body: Body) -> str:
    """So that a repair is rehearsed too."""
    return sound(body).replace(RIGHT, WRONG, 1)


def _rehearse() -> None:
    with tempfile.TemporaryDirectory() as folder, ModelServer(_careless) as model:
        os.environ["TIEOUT_READER"] = "rules"
        os.environ["TIEOUT_HOME"] = os.environ["TIEOUT_OUT"] = os.environ["TIEOUT_CACHE"] = folder
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            main(["moves", "KSTL", "--f1", F1, "--f2", F2, "--model", "stand-in", "--api-base", model.url])


def _quieten() -> None:
    """No thread may be in the middle of something at a fork."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all()
    EventsWorker.drain_all()


gc.disable()
for name in ("benchmarks.faults.forked", "tieout.store.bucket"):
    import_module(name)
_rehearse()
_quieten()
gc.freeze()
gc.enable()
