import shutil
from functools import partial

import pytest

from tests.credit.stand_in import respond
from tests.model_server import ModelServer
from tieout.bus import AgentBus
from tieout.credit.chat.orchestrator import Orchestrator, answer_message
from tieout.credit.chat.turn_log import TurnLog
from tieout.credit.deals import DealFolder
from tieout.events import watchers_of
from tieout.example import example_uploads
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.settings import home


def desk_at(model):
    return ModelSettings(name="stand-in", api_base=model.url)


def inline(desk, deal_id):
    """What the flow of a turn does, with no Prefect."""
    folder = DealFolder(deal_id)
    [watcher] = watchers_of([folder.tag])
    log = TurnLog.resumed(folder, watcher.listener)
    with Gateway(desk) as gateway:
        watcher.stopped.add_done_callback(lambda _: gateway.close())
        return answer_message(log, Model(gateway, PROMPTS), AgentBus())


@pytest.fixture
def model():
    with ModelServer(respond) as server:
        yield server


@pytest.fixture
def desk(model, encoder_weights):
    return desk_at(model)


@pytest.fixture
def open_chat(desk):
    """`open_chat(deal_id=None)`, with no Prefect."""
    return partial(Orchestrator, partial(inline, desk))


@pytest.fixture
def chat(open_chat):
    """With the example loaded."""
    chat = open_chat()
    chat.process_message("", example_uploads())
    return chat


@pytest.fixture(scope="session")
def drafted_once(tmp_path_factory, encoder_weights):
    folder = tmp_path_factory.mktemp("drafted")
    with ModelServer(respond) as model, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIEOUT_HOME", str(folder))
        chat = Orchestrator(partial(inline, desk_at(model)))
        chat.process_message("", example_uploads())
        for _ in range(5):
            chat.process_message("yes")
    return folder, chat.id


@pytest.fixture
def drafted(drafted_once, open_chat):
    """With the first section drafted."""
    folder, deal_id = drafted_once
    shutil.copytree(folder, home(), dirs_exist_ok=True)
    return open_chat(deal_id)
