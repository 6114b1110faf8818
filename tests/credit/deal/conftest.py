import json
import re

import pytest

from tieout.credit.deal import read_deal
from tieout.credit.papers import Paper
from tieout.models import Model, ModelSettings, Reply
from tieout.prompts import PROMPTS

HEAD = "Borrower: Acme Tools Ltd\n\nLoan amount: £10m\n\n"


class Scripted:
    """A gateway whose replies are given. Left to itself, the small model declines every choice."""

    context_window = 32_000

    def __init__(self, name, respond):
        self.model, self.respond, self.requests = ModelSettings(name=name), respond, []

    def complete(self, request):
        self.requests.append(request)
        return Reply(text=self.respond(request))


def declining(request):
    if "verdict" in request.grammar:
        return "\n".join(
            f"{number} is a neutral fact" for number in re.findall(r'"(\d+) is a"', request.grammar)
        )
    return "not stated"


def replying(**by_key):
    """For a hosted model: the value of each top-level key that a prompt may ask for."""
    return lambda request: json.dumps({key: by_key.get(key, []) for key in request.json_schema["properties"]})


def papers(*texts):
    return [
        Paper(name=f"file{at}.md", role="deal" if at else "teaser", text=text)
        for at, text in enumerate(texts)
    ]


@pytest.fixture
def scripted(tmp_path):
    def make(respond=declining, name="local"):
        return Model(Scripted(name, respond), PROMPTS)

    return make


@pytest.fixture
def read(scripted):
    return lambda *texts, model=None: read_deal(papers(*texts), model or scripted(), lambda step: None)
