import httpx
import pytest
from prefect import flow, task

from tests.model_server import ModelServer, Response, in_turn
from tests.models.conftest import REQUEST
from tieout.models import Gateway, ModelSettings, TransientModelError, UnfitReply
from tieout.prompts import PROMPTS
from tieout.store import open_store
from tieout.tasks.calls import TaskModel, seconds_to_wait
from tieout.tasks.result_storage import result_storage


def waits_after(response):
    with ModelServer(in_turn(response)) as server:
        model = ModelSettings(name="stand-in", api_base=server.url)
        with pytest.raises(TransientModelError) as fault:
            Gateway(model).complete(REQUEST)
    return [seconds_to_wait(fault.value, attempt) for attempt in range(1, model.retries + 1)]


def test_the_retries_of_a_429_that_names_no_wait_begin_soon_and_outlast_a_minute():
    waits = waits_after(Response(status=429))
    assert waits[0] <= 5
    assert sum(waits) > 60


def test_a_named_wait_is_kept_and_other_faults_back_off():
    assert waits_after(Response(status=429, headers={"Retry-After": "7"})) == [7, 7, 7]
    assert waits_after(Response(status=503)) == [1, 2, 4]


def number(reply):
    return int(reply.text)


@pytest.fixture
def server():
    with ModelServer(in_turn("1", "2", "3")) as server:
        yield server


@pytest.fixture
def ask(prefect_server, server, tmp_path):
    """One call in a flow run of its own. `work` is given the call, to make it elsewhere."""

    def ask(cache=tmp_path, fresh=False, read=number, work=lambda call: call(), tell=print, **settings):
        @flow(persist_result=False)
        def asking():
            gateway = Gateway(ModelSettings(name="stand-in", api_base=server.url, **settings))
            model = TaskModel(gateway, PROMPTS, result_storage(open_store(cache), tell), tell, fresh)
            return work(lambda: model.call("test", REQUEST, read))

        return asking()

    return ask


def test_a_reply_is_cached_by_what_shapes_it_and_a_fresh_one_takes_its_place(ask):
    assert [ask(), ask(timeout=50, api_key="other"), ask(temperature=0.1)] == [1, 1, 2]
    assert [ask(fresh=True), ask()] == [3, 3]


def test_the_cache_can_be_in_s3_and_a_server_too_busy_for_its_block_costs_no_reply(ask, bucket, monkeypatch):
    def busy(*arguments, **keywords):
        httpx.Response(503, request=httpx.Request("POST", "http://server")).raise_for_status()

    assert ask(cache=f"{bucket}/cache") == 1
    monkeypatch.setattr("prefect_aws.S3Bucket.save", busy)
    heard = []
    assert [ask(cache=f"{bucket}/{name}", tell=heard.append) for name in ("cache", "other")] == [1, 2]
    assert ["stay on this machine" in each.text for each in heard] == [True]
    assert len(list(open_store(f"{bucket}/cache").entries("replies"))) == 1


def test_an_entry_is_json_without_the_key_and_a_damaged_one_is_asked_for_again(ask, tmp_path):
    ask(api_key="sk-secret-value")
    [entry] = (tmp_path / "replies").iterdir()
    assert '"type":"json"' in entry.read_text()
    assert "sk-secret-value" not in entry.read_text()
    entry.write_bytes(entry.read_bytes()[:100])
    assert ask() == 2


def test_a_refusal_is_not_cached_and_a_cached_reply_that_no_longer_passes_is_replaced(ask, server):
    server.respond = in_turn("I cannot.", "I cannot.", "4", "5")
    with pytest.raises(UnfitReply):
        ask()
    assert ask() == 4
    assert [ask(read=lambda reply: ["5"].index(reply.text)), ask()] == [0, 5]


def test_a_cache_that_cannot_be_written_costs_no_reply(ask, tmp_path):
    (tmp_path / "replies").write_text("a file in the way")
    heard = []
    assert ask(tell=heard.append) == 1
    assert "could not be cached" in heard[0].text


def test_a_reply_is_kept_though_the_task_that_asked_for_it_never_ends_well(ask):
    def dying(call):
        @task
        def analyst():
            call()
            raise RuntimeError

        analyst(return_state=True)

    ask(work=dying)
    assert ask() == 1
