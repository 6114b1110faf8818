import errno
import math
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.model_server import ModelServer
from tieout.credit.papers import Paper
from tieout.documents import read_document
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.store import folder


@pytest.fixture
def model_for(tmp_path):
    """`model, server = model_for(respond)`: a model whose calls reach a loopback model through LiteLLM."""
    with ExitStack() as stack:

        def make(respond):
            server = stack.enter_context(ModelServer(respond))
            gateway = stack.enter_context(Gateway(ModelSettings(name="stand-in", api_base=server.url)))
            return Model(gateway, PROMPTS), server

        yield make


@pytest.fixture(scope="session")
def real_paper(corpus):
    """`real_paper("deals/metropolitan.txt", "teaser")`, read once."""
    texts = {}

    def read(path, role):
        if path not in texts:
            texts[path] = read_document(corpus / "credit" / path)
        return Paper(name=path.rpartition("/")[2], role=role, text=texts[path])

    return read


@pytest.fixture
def disk(monkeypatch):
    """It is full after `disk.room` more files."""
    disk, write = SimpleNamespace(room=math.inf), folder._write_to_disk

    def write_if_room(path, data):
        if disk.room <= 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        disk.room -= 1
        write(path, data)

    monkeypatch.setattr(folder, "_write_to_disk", write_if_room)
    return disk
