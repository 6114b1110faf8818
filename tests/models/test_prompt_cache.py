import threading
from concurrent.futures import ThreadPoolExecutor

from tests.model_server import ModelServer, Response, in_turn
from tieout.models import Gateway, ModelSettings, Request, prompt_cache
from tieout.templates import END_OF_SHARED

BRIEFS = "Revenue rose in the year. " * 2_000


def asking(task, briefs=BRIEFS):
    return Request(system="Be brief.", user=f"{briefs}{END_OF_SHARED}{task}", max_tokens=50)


def test_claude_is_told_where_the_shared_part_ends_and_its_reads_are_priced_as_cached():
    usage = {"input_tokens": 10, "cache_read_input_tokens": 12_000, "output_tokens": 1}
    message = {"content": [{"type": "text", "text": "fine"}], "stop_reason": "end_turn", "usage": usage}
    with ModelServer(lambda body: Response(body=message | {"model": body["model"]})) as server:
        address = server.url.removesuffix("/v1")
        gateway = Gateway(ModelSettings(name="anthropic/claude-sonnet-5", api_base=address))
        reply = gateway.complete(asking("Propose."))
    assert server.requests[0]["messages"][0]["content"] == [
        {"type": "text", "text": BRIEFS, "cache_control": {"type": "ephemeral"}},
        {"type": "text", "text": "Propose."},
    ]
    assert reply.cached_tokens == 12_000
    assert reply.usage.cost_usd < gateway.price(12_000, 0) / 5


def test_calls_on_one_long_prefix_share_a_key_and_wait_for_the_first(monkeypatch):
    monkeypatch.setattr(prompt_cache, "_SECONDS_TO_BEGIN", 600)
    others, seen_by_the_first = threading.Barrier(2, timeout=60), []

    def respond(body):
        if body is server.requests[0]:
            gateway.complete(asking("Unrelated.", briefs="Short."))
            seen_by_the_first.append(len(server.requests))
        elif "prompt_cache_key" in body:
            others.wait()
        return "fine"

    with ModelServer(respond) as server, ThreadPoolExecutor() as pool:
        gateway = Gateway(ModelSettings(name="openai/gpt-5.4-mini", api_base=server.url))
        list(pool.map(gateway.complete, map(asking, "abc")))

    first, short, *later = server.requests
    assert seen_by_the_first == [2]
    assert [body["prompt_cache_key"] for body in later] == [first["prompt_cache_key"]] * 2
    assert short["messages"][-1]["content"] == "Short.Unrelated."


def test_newer_openai_models_cache_only_what_is_marked_unless_the_endpoint_refuses_marks():
    refusal = Response("Unknown parameter: 'prompt_cache_options'.", status=400)
    instructed = Request(system="Check each figure. " * 400, user="A text.", max_tokens=50)
    with ModelServer(in_turn("fine", "fine", refusal, "fine")) as server:
        gateway = Gateway(ModelSettings(name="openai/gpt-5.6", api_base=server.url))
        for request in (asking("Propose."), instructed, instructed):
            gateway.complete(request)

    briefed, read, _, plain = server.requests
    mark = {"type": "text", "prompt_cache_breakpoint": {"mode": "explicit"}}
    assert briefed["prompt_cache_options"] == read["prompt_cache_options"] == {"mode": "explicit"}
    assert briefed["messages"][1]["content"] == [
        mark | {"text": BRIEFS},
        {"type": "text", "text": "Propose."},
    ]
    assert [each["content"] for each in read["messages"]] == [[mark | {"text": instructed.system}], "A text."]
    assert plain["messages"][0]["content"] == instructed.system
    assert "prompt_cache_options" not in plain


def test_a_limit_by_the_minute_that_counts_the_room_to_reply_is_kept(scripted):
    refusal = "Request too large for model on tokens per minute (TPM): Limit 8000, Requested 12100"
    gateway, server = scripted(Response(refusal, status=413), "fine")
    assert gateway.complete(Request(system="", user="Hello.", max_tokens=12_000)).text == "fine"
    assert server.requests[1]["max_tokens"] < 8_000
