"""Nothing that a user gave or asked in Strategy is lost to a rerun, a failure or a restart."""

import threading
import time
from contextlib import contextmanager

import httpx
import pytest

from tests.model_server import ModelServer, Response
from tests.replies import F1, F2, persona_in, said, sound
from tests.strategy.reader import is_reader, reading
from tests.ui.running import running_app
from tests.ui.test_pages import settled

pytestmark = pytest.mark.slow

DAY = "/strategy/KSTL/2026-03-05"
WHICH = {"ticker": "KSTL", "day": "2026-03-05"}


@pytest.fixture
def model(prefect_server):
    with ModelServer(sound) as server:
        yield server


@contextmanager
def app(model, out, **options):
    with (
        running_app(model.url, out, **options) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=120, follow_redirects=True) as client,
    ):
        yield client


def start(client, **more):
    return settled(client, client.post("/strategy", **{"data": WHICH} | more))


def test_own_briefs_and_answers_outlast_a_failure_a_restart_and_a_rerun(model, tmp_path):
    model.respond = lambda body: Response(status=500) if persona_in(body) == "Growth Hacker" else sound(body)
    with app(model, tmp_path) as client:
        assert "3 moves missing" in start(client, files={"f1": ("a.md", F1), "f2": ("b.md", F2)}).text
        model.respond = lambda body: said("It holds up.")
        settled(client, client.post(f"{DAY}/ask", data={"analyst": "m1", "text": "Does it hold up?"}))

    model.respond = sound
    model.requests.clear()
    with app(model, tmp_path) as client:
        assert "stopped" in client.get("/strategy").text
        assert "Retry" in client.get(DAY).text
        assert "Retry" not in start(client, data=WHICH | {"briefs": "retry"}).text
        assert [persona_in(body) for body in model.requests] == ["Growth Hacker"]

        asked = client.get(f"{DAY}/ask").text
        assert ("It holds up." in asked, "On an earlier run" in asked) == (True, True)

        assert "was run on your own briefs" in start(client).text
        assert len(list((tmp_path / "KSTL/2026-03-05/runs").iterdir())) == 2


def test_a_draft_can_be_read_before_the_reader_has_answered(model, tmp_path):
    may_read = threading.Event()
    model.respond = lambda body: (is_reader(body) and may_read.wait(), reading(sound)(body))[1]
    with app(model, tmp_path, reader="stand-in") as client:
        page = client.post("/strategy", data=WHICH, files={"f1": ("a.md", F1), "f2": ("b.md", F2)})
        while "data-busy" in page.text and page.text.count("Not yet checked") < 3:
            time.sleep(0.2)
            page = client.get(DAY)
        may_read.set()
        assert ("Revenue was $840 million" in page.text, "Checked:" in page.text) == (True, False)
        assert "as reader" in settled(client, page).text
