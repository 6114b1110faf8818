from datetime import date

import pytest

from tests.model_server import ModelServer
from tests.replies import F1, F2, sound
from tieout.briefs import Briefs
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.strategy.analyst import Analyst, Assignment
from tieout.strategy.personas import Persona

BRIEFS = Briefs(ticker="KSTL", as_of=date(2026, 3, 5), f1=F1, f2=F2)
PERSONA = Persona(id="analyst_1", name="Growth Hacker", system_prompt="You look for scale.")


def assignment_on(briefs=BRIEFS):
    """For work that is handed in ready made, so that no call is needed."""
    return Assignment(briefs, Model(Gateway(ModelSettings(name="stand-in")), PROMPTS))


@pytest.fixture
def model():
    with ModelServer(sound) as server:
        yield server


@pytest.fixture
def analyst(model):
    def hire(persona=PERSONA, briefs=BRIEFS, read=False, **settings):
        gateway = Gateway(ModelSettings(**{"name": "stand-in", "api_base": model.url} | settings))
        llm = Model(gateway, PROMPTS)
        return Analyst(persona, Assignment(briefs, llm, reader=llm if read else None))

    return hire
