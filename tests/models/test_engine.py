"""On the real engine, with the smallest real weights."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from tests.conftest import SMALL
from tests.model_server import ModelServer
from tests.models.conftest import asking
from tieout.errors import Cancelled
from tieout.models import Budget, ContextExceeded, Gateway, ModelError, ModelSettings, TransientModelError
from tieout.models.embedded.catalogue import choose
from tieout.models.embedded.convert import convert
from tieout.models.embedded.engine import Engine
from tieout.models.embedded.folder import EngineFolder
from tieout.models.embedded.weights import fetch_tokenizer

WINDOW = 2048
SHORT = asking(max_tokens=2)
ENDLESS = asking(max_tokens=1900, options={"ignore_eos": True})
# Says the engine's process id, and then keeps its turn.
CLIENT = f"""
import sys
from pathlib import Path
from tieout.models.embedded.engine import Engine
engine = Engine(Path(sys.argv[1]), {WINDOW})
with engine.turn() as running:
    print(running.pid, flush=True)
    sys.stdin.read()
"""


def small(**settings):
    return ModelSettings(name=SMALL, context_window=WINDOW, **settings)


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def engine_pid():
    return EngineFolder.open().announced().pid


@contextmanager
def other_client(weights, home):
    command, environment = [sys.executable, "-c", CLIENT, weights], os.environ | {"TIEOUT_HOME": str(home)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as client:
        yield client, int(client.stdout.readline())


def test_converted_weights_look_a_fact_up_in_the_prompt(small_weights, tmp_path):
    entry = choose(SMALL)
    convert(fetch_tokenizer(entry).parent, tmp_path / "fresh.gguf", entry.pre_tokenizer)
    notes = "The depot is in Lima. The door code is 92637. The depot opens at dawn.\nWhat is the door code?"
    with Gateway(
        ModelSettings(name=f"local/{tmp_path}/fresh.gguf", temperature=0, context_window=WINDOW)
    ) as gateway:
        assert "92637" in gateway.complete(asking(user=notes, max_tokens=16)).text


def test_a_gateway_gets_constrained_counted_and_free_replies(small_weights, monkeypatch, capfd):
    with ModelServer(str) as proxy, Gateway(small(temperature=0), Budget(max_cost=0)) as gateway:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        first = gateway.complete(asking(grammar='root ::= "Forty" | "Fifty"'))
        assert (first.text in ("Forty", "Fifty"), first.cut_off, first.usage.cost_usd) == (True, False, 0)

        schema = {
            "type": "object",
            "properties": {"n": {"const": 4}},
            "required": ["n"],
            "additionalProperties": False,
        }
        second = gateway.complete(asking(json_schema=schema))
        assert json.loads(second.text) == {"n": 4}
        assert second.cached_tokens >= first.usage.input_tokens - 1

        cut = gateway.complete(asking(grammar='root ::= "[" "one two three "{9} "]"', max_tokens=4))
        assert (cut.cut_off, cut.text[:2]) == (True, "[o")

        spoken, stripped = (
            gateway.complete(asking(user=f"a{gap}b", max_tokens=2)) for gap in ("<|im_end|>", " ")
        )
        assert spoken.usage.input_tokens == stripped.usage.input_tokens
        assert gateway.count_tokens("1234567") == 7

        with pytest.raises(ContextExceeded):
            gateway.complete(asking(user="word " * WINDOW))
        with pytest.raises(ModelError, match="grammar") as caught:
            gateway.complete(asking(grammar="root ::= ("))
        assert type(caught.value) is ModelError
    assert not proxy.requests
    assert capfd.readouterr() == ("", "")


def test_processes_share_one_private_engine_that_ends_with_the_last(small_weights, tmp_path):
    engine = Engine(Path(small_weights), WINDOW)
    with other_client(small_weights, tmp_path / "another home") as (client, pid):
        client.kill()
    with engine.turn() as running:
        assert running.pid == pid
        assert running.url.startswith("http://127.0.0.1:")
        assert httpx.post(f"{running.url}/tokenize", json={}, trust_env=False).status_code == 401
        assert running.key not in f"{psutil.Process(pid).cmdline()} {psutil.Process(pid).environ()} {running}"
    engine.close()
    eventually(lambda: is_gone(pid))


def test_the_engine_ends_when_its_only_client_is_killed(small_weights, tmp_path):
    with other_client(small_weights, tmp_path) as (client, pid):
        assert not is_gone(pid)
        client.kill()
    eventually(lambda: is_gone(pid))


def test_time_in_the_queue_is_not_timed_and_closing_ends_the_wait(small_weights, tmp_path):
    notices = []
    with ThreadPoolExecutor(2) as pool, Gateway(small(timeout=10), notify=notices.append) as gateway:
        leaving = Gateway(small())
        leaving.prepare()
        with other_client(small_weights, tmp_path):
            patient, impatient = pool.submit(gateway.complete, SHORT), pool.submit(leaving.complete, SHORT)
            time.sleep(10.5)
            leaving.close()
            assert isinstance(impatient.exception(), Cancelled)
            eventually(lambda: notices)
            assert not patient.done()
        assert patient.result().text
    assert notices == ["Another run is using the embedded model; waiting for it."]


def test_an_engine_that_dies_is_restarted_by_the_next_attempt(small_weights):
    with ThreadPoolExecutor(1) as pool, Gateway(small()) as gateway:
        call = pool.submit(gateway.complete, ENDLESS)
        eventually(EngineFolder.open().announced)
        engine = psutil.Process(engine_pid())
        # Killed before the call has reached it, it would only be started again.
        ready = engine.cpu_times().user
        eventually(lambda: engine.cpu_times().user > ready + 0.5)
        engine.kill()
        assert isinstance(call.exception(), TransientModelError)
        assert gateway.complete(SHORT).text
        pid = engine_pid()
    assert not psutil.pid_exists(pid)


def test_a_call_that_is_given_up_stops_its_generation(small_weights):
    with Gateway(small(timeout=1)) as hasty, Gateway(small(timeout=60)) as gateway:
        gateway.prepare()
        with pytest.raises(TransientModelError, match="timed out"):
            hasty.complete(ENDLESS)
        engine = psutil.Process(engine_pid())
        before = engine.cpu_times().user
        gateway.complete(SHORT)
        # The 1,900 tokens that were asked for take ten times this.
        assert engine.cpu_times().user - before < 4


def test_closing_stops_a_call_under_way_though_others_keep_the_engine(small_weights):
    other = Engine(Path(small_weights), WINDOW)
    with ThreadPoolExecutor(1) as pool:
        with Gateway(small()) as gateway:
            call = pool.submit(gateway.complete, ENDLESS)
            eventually(EngineFolder.open().announced)
        assert isinstance(call.exception(), Cancelled)
    other.close()


def test_other_weights_take_the_place_of_the_running_engine(small_weights):
    one, other = Engine(Path(small_weights), WINDOW), Engine(Path(small_weights), 512)
    with one.turn() as before:
        pass
    with other.turn() as after:
        assert after.context == 512
        eventually(lambda: is_gone(before.pid))
    one.close()
    other.close()


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "broken.gguf").write_bytes(b"GGUF" + bytes(64))
    with (
        Gateway(ModelSettings(name=f"local/{tmp_path}/broken.gguf")) as gateway,
        pytest.raises(ModelError) as caught,
    ):
        gateway.complete(SHORT)
    assert type(caught.value) is ModelError
    assert "could not load" in str(caught.value)
    assert "broken.gguf" in str(caught.value)
