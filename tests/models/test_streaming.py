import json
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from tests.model_server import ModelServer, Response, in_turn
from tests.models.conftest import REQUEST
from tests.models.test_prompt_cache import asking
from tieout.errors import Cancelled
from tieout.models import Gateway, ModelError, ModelSettings, RateLimited, TransientModelError, prompt_cache
from tieout.models.retrying import RetryingModel
from tieout.prompts import PROMPTS

CLAUDE, GPT = "anthropic/claude-sonnet-5", "openai/gpt-5.4-mini"
KEY = "sk-a-very-secret-key"
either = pytest.mark.parametrize("name", [CLAUDE, GPT])


def gateway_to(server, name, **settings):
    address = server.url.removesuffix("/v1") if name == CLAUDE else server.url
    return Gateway(ModelSettings(name=name, api_base=address, api_key=KEY, **settings))


def completed(name, *responses):
    with ModelServer(in_turn(*responses)) as server:
        return gateway_to(server, name).complete(REQUEST, print), server.requests


@either
def test_a_reply_is_heard_before_it_ends_without_its_reasoning_or_a_key(name):
    heard = threading.Event()

    def pieces():
        yield from ("<think>Hm.</think>", f"One {KEY[:9]}", f"{KEY[9:]}.")
        yield " Two." if heard.wait(60) else ""

    with ModelServer(in_turn(Response(pieces=pieces(), usage=(70, 9)))) as server:
        gateway = gateway_to(server, name)
        reply = gateway.complete(REQUEST, lambda text: text == "One [hidden]." and heard.set())
    assert (reply.text, reply.cut_off) == ("One [hidden]. Two.", False)
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (70, 9)
    assert reply.usage.cost_usd == gateway.price(70, 9)


@either
def test_a_stream_that_meets_the_length_limit_is_cut_off(name):
    reply, _ = completed(name, Response(pieces=["One"], finish_reason="length", usage=(70, 9)))
    assert reply.cut_off


@either
def test_a_stream_that_breaks_off_is_a_passing_fault(name):
    with pytest.raises(TransientModelError, match="dropped the connection"):
        completed(name, Response(pieces=["One"], drop=True))


def test_a_stream_with_no_usage_is_counted_all_the_same():
    with ModelServer(in_turn(Response(pieces=["One two three."]))) as server:
        usage = gateway_to(server, "openai/unlisted").complete(asking("Propose."), print).usage
    assert (usage.input_tokens > 10_000, usage.output_tokens > 2) == (True, True)


@pytest.mark.parametrize(
    ("name", "response"),
    [
        (GPT, Response("fine", usage=(70, 9))),
        (GPT, Response([{"type": "text", "text": "fine"}], usage=(70, 9))),
        (GPT, Response(pieces=["fi", "ne"], usage=(70, 9), headers={"Content-Type": "text/plain"})),
        (CLAUDE, Response(pieces=["fi", "ne"], usage=(70, 9), headers={"Content-Type": "text/plain"})),
        (
            CLAUDE,
            Response(
                body={
                    "model": "claude-sonnet-5",
                    "content": [{"type": "text", "text": "fine"}],
                    "stop_reason": "end_turn",
                    "usage": {"input_tokens": 70, "output_tokens": 9},
                }
            ),
        ),
    ],
)
def test_a_body_that_is_not_labelled_as_a_stream_is_read_and_not_paid_for_twice(name, response):
    reply, [request] = completed(name, response)
    assert (request["stream"], reply.text, reply.usage.tokens) == (True, "fine", 79)


def test_an_endpoint_that_refuses_to_stream_is_asked_plainly():
    refusal = Response("Your organization must be verified to stream this model.", status=400)
    reply, requests = completed(GPT, refusal, "fine")
    assert (reply.text, [body.get("stream", False) for body in requests]) == ("fine", [True, False])


def test_a_run_that_is_stopped_hangs_up():
    hung_up, numbers = threading.Event(), count()

    def endless():
        try:
            while not server.closing.wait(0.01):
                yield f"{next(numbers)} "
        finally:
            hung_up.set()

    with ModelServer(lambda _: Response(pieces=endless())) as server:
        gateway = gateway_to(server, GPT)
        with pytest.raises(Cancelled):
            gateway.complete(REQUEST, lambda text: gateway.close())
        assert hung_up.wait(60)


def test_later_calls_on_a_prefix_start_once_the_first_reply_has_begun(monkeypatch):
    monkeypatch.setattr(prompt_cache, "_SECONDS_TO_BEGIN", 600)
    second = threading.Event()

    def first():
        yield "One."
        yield " Two." if second.wait(60) else ""

    def respond(body):
        if body is server.requests[0]:
            return Response(pieces=first())
        second.set()
        return "Three."

    with ModelServer(respond) as server, ThreadPoolExecutor() as pool:
        gateway = gateway_to(server, GPT)
        replies = pool.map(lambda task: gateway.complete(asking(task), print).text, "ab")
        assert sorted(replies) == ["One. Two.", "Three."]


def sent(*events):
    body = "".join(f"data: {json.dumps(each)}\n\n" for each in events)
    return Response(body=body, headers={"Content-Type": "text/event-stream"})


def delta(finish_reason=None, **fields):
    return {"id": "c", "choices": [{"index": 0, "delta": fields, "finish_reason": finish_reason}]}


CLAUDE_BEGINS = (
    {
        "type": "message_start",
        "message": {"usage": {"input_tokens": 10, "cache_read_input_tokens": 12_000, "output_tokens": 1}},
    },
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "fine"}},
)
CLAUDE_ENDS = {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 2}}
GPT_USAGE = {
    "prompt_tokens": 12_010,
    "completion_tokens": 2,
    "prompt_tokens_details": {"cached_tokens": 12_000},
}


@pytest.mark.parametrize(
    ("name", "response"),
    [
        (CLAUDE, sent(*CLAUDE_BEGINS, CLAUDE_ENDS)),
        (GPT, sent(delta(content="fine"), delta("stop"), {"id": "c", "choices": [], "usage": GPT_USAGE})),
    ],
)
def test_what_a_stream_read_from_the_cache_is_priced_as_cached(name, response):
    with ModelServer(in_turn(response)) as server:
        gateway = gateway_to(server, name)
        reply = gateway.complete(REQUEST, print)
    assert (reply.usage.input_tokens, reply.cached_tokens) == (12_010, 12_000)
    assert reply.usage.cost_usd < gateway.price(12_000, 0) / 5


@either
def test_a_fault_before_a_stream_keeps_its_cause_and_its_wait(name):
    with pytest.raises(RateLimited) as limited:
        completed(name, Response(status=429, headers={"Retry-After": "7"}))
    with pytest.raises(ModelError, match="did not accept the API key") as refused:
        completed(name, Response(f"Wrong key {KEY}", status=401))
    assert (limited.value.retry_after, KEY in str(refused.value)) == (7, False)


@pytest.mark.parametrize(("name", "begins"), [(CLAUDE, CLAUDE_BEGINS), (GPT, [delta(content="fine")])])
def test_an_error_in_the_middle_of_a_stream_is_a_passing_fault(name, begins):
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    with pytest.raises(TransientModelError, match="Overloaded"):
        completed(name, sent(*begins, error))


def test_the_retry_of_a_streamed_refusal_gives_its_reason():
    streamed = sent(delta(role="assistant", refusal=""), delta(refusal="I cannot."), delta("stop"))
    plain = Response(body={"choices": [{"message": {"refusal": "I cannot."}, "finish_reason": "stop"}]})
    with ModelServer(lambda body: streamed if body.get("stream") else plain) as server:
        model = RetryingModel(gateway_to(server, GPT, retries=1), PROMPTS)
        with pytest.raises(ModelError, match="refused the request: I cannot"):
            model.call("draft", REQUEST, str, print)


@pytest.mark.parametrize(
    "faulty",
    [
        Response(pieces=["It names no finish_reason."], finish_reason=None),
        sent({"error": {"code": 400, "message": "The maximum context length is 4096 tokens."}}),
    ],
)
def test_a_stream_that_cannot_be_read_is_asked_for_plainly_the_next_time(faulty):
    with ModelServer(lambda body: faulty if body.get("stream") else "fine") as server:
        gateway = gateway_to(server, GPT)
        with pytest.raises(TransientModelError):
            gateway.complete(REQUEST, print)
        assert gateway.complete(REQUEST, print).text == "fine"


@pytest.mark.parametrize("name", ["openai/gpt-5.4-pro", "openai/responses/gpt-5.4-mini"])
def test_a_model_of_the_responses_api_is_asked_plainly(name):
    text = {"type": "output_text", "text": "fine", "annotations": []}
    message = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [text]}
    usage = {"input_tokens": 70, "output_tokens": 9, "total_tokens": 79}
    body = {"id": "r", "created_at": 1, "status": "completed", "output": [message], "usage": usage}
    reply, [request] = completed(name, Response(body=body))
    assert (reply.text, reply.usage.tokens, bool(request.get("stream"))) == ("fine", 79, False)
