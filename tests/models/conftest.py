import os
import re
from contextlib import ExitStack

import pytest

from tests.model_server import ModelServer, in_turn
from tieout.models import BudgetExceeded, Gateway, ModelSettings, Request, Usage

REQUEST = Request(system="Be brief.", user="What is the margin?", max_tokens=100)


def asking(**changes):
    return REQUEST.model_copy(update=changes)


def tokens_spent(budget):
    """As a user learns them, from a refusal."""
    with pytest.raises(BudgetExceeded) as refusal:
        budget.reserve(Usage(input_tokens=budget.max_tokens + 1))
    return int(re.search(r"and ([\d,]+) of the budget", str(refusal.value))[1].replace(",", ""))


@pytest.fixture(autouse=True)
def private_endpoints(private_settings, monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.endswith(("_API_BASE", "_BASE_URL", "_AUTH_TOKEN")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TIEOUT_ENGINE_DIR", str(tmp_path / "engine"))
    monkeypatch.setenv("TIEOUT_THREADS", "1")


@pytest.fixture
def scripted():
    """Makes a gateway to a server that gives these responses in turn, and returns both."""
    with ExitStack() as stack:

        def make(*responses, name="scripted", budget=None, **settings):
            server = stack.enter_context(ModelServer(in_turn(*responses)))
            return Gateway(ModelSettings(name=name, api_base=server.url, **settings), budget), server

        yield make
