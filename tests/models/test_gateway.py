import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.model_server import ModelServer, Response
from tests.models.conftest import REQUEST, asking, tokens_spent
from tieout.errors import Cancelled, InputError
from tieout.models import (
    Budget,
    ContextExceeded,
    Gateway,
    ModelError,
    ModelSettings,
    TransientModelError,
    Usage,
)
from tieout.models.litellm_loader import load_litellm
from tieout.models.providers import _SUGGESTIONS
from tieout.models.route import find_route

SCHEMA = {"type": "object", "properties": {"a": {"type": "string"}}}


def test_naming_a_model_loads_nothing_heavy():
    script = (
        "import sys; from tieout.models import *\n"
        "for model in ModelSettings(), ModelSettings(name='gpt-4o'): model.identity, model.label, model.provider\n"
        "with Gateway(ModelSettings()) as gateway: gateway.usage, gateway.context_window\n"
        "print({'litellm', 'huggingface_hub', 'numpy', 'prefect'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("mine", "mine"),
        ("Qwen/Qwen3-8B", "Qwen/Qwen3-8B"),
        ("openai/mine", "mine"),
        ("hosted_vllm/mine", "mine"),
    ],
)
def test_any_name_at_an_address_works_with_no_key(scripted, name, sent):
    gateway, server = scripted(Response("fine", usage=(30, 2)), name=name)
    assert gateway.complete(REQUEST).usage == Usage(calls=1, input_tokens=30, output_tokens=2, cost_usd=None)
    assert server.requests[0]["model"] == sent
    assert [message["role"] for message in server.requests[0]["messages"]] == ["system", "user"]


@pytest.mark.parametrize("ending", ["/", "/chat/completions", " "])
def test_an_address_works_as_people_paste_it(ending):
    with ModelServer(lambda body: "fine") as server:
        Gateway(ModelSettings(name="mine", api_base=server.url + ending)).complete(REQUEST)
    assert server.paths == ["/v1/chat/completions"]


def test_the_address_may_come_from_openais_own_variable(monkeypatch):
    with ModelServer(lambda body: "fine") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert Gateway(ModelSettings(name="openai/mine")).complete(REQUEST).text == "fine"


def test_a_key_pasted_with_a_line_break_works(scripted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "pasted-key\r\n")
    gateway, server = scripted("fine")
    gateway.complete(REQUEST)
    assert server.headers[0]["authorization"] == "Bearer pasted-key"


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("nonesuch", "PROVIDER/MODEL"),
        ("nonesuch/model", "PROVIDER/MODEL"),
        ("openai/", "no model"),
        ("gpt-4o-mini", "OPENAI_API_KEY"),
        ("anthropic/claude-sonnet-4-5", "ANTHROPIC_API_KEY"),
        ("gemini/gemini-2.5-flash", "GEMINI_API_KEY"),
        ("mistral/mistral-large-latest", "MISTRAL_API_KEY"),
        ("local/nonesuch", "local/granite"),
        ("local/missing.gguf", "cannot be read"),
    ],
)
def test_a_model_that_cannot_work_is_bad_input(name, says, capfd, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", " ")
    with pytest.raises(InputError, match=says):
        Gateway(ModelSettings(name=name)).prepare()
    assert capfd.readouterr() == ("", "")


def test_a_cost_cap_refuses_a_model_with_no_price(scripted):
    gateway, server = scripted("fine", budget=Budget(max_cost=1))
    with pytest.raises(InputError, match="--token-budget"):
        gateway.prepare()
    assert not server.requests


def test_usage_adds_up_with_failed_attempts_as_calls(scripted):
    paid = Response("fine", usage=(1000, 100))
    gateway, _ = scripted(Response(status=500), Response("", usage=(1000, 0)), paid, name="gpt-4o-mini")
    for _ in range(2):
        with pytest.raises(TransientModelError):
            gateway.complete(REQUEST)
    assert gateway.complete(REQUEST).usage.cost_usd == pytest.approx(1000 * 0.15e-6 + 100 * 0.6e-6)
    assert gateway.usage == Usage(calls=3, input_tokens=2000, output_tokens=100, cost_usd=0.00036)


def test_calls_from_threads_overlap():
    barrier = threading.Barrier(5, timeout=60)
    with ModelServer(lambda body: str(barrier.wait())) as server, ThreadPoolExecutor(5) as pool:
        gateway = Gateway(ModelSettings(name="mine", api_base=server.url))
        assert sorted(reply.text for reply in pool.map(gateway.complete, [REQUEST] * 5)) == list("01234")


@pytest.mark.parametrize(
    ("complaint", "parameter"),
    [
        ("response_format is not supported", "response_format"),
        ("Unsupported value: 'temperature' does not support 0.2", "temperature"),
        ("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", "max_tokens"),
    ],
)
def test_a_rejected_parameter_is_left_out_from_then_on(scripted, complaint, parameter):
    gateway, server = scripted(Response(complaint, status=400), "fine", temperature=0.2)
    for _ in range(2):
        assert gateway.complete(asking(json_schema=SCHEMA)).text == "fine"
    assert [parameter in body for body in server.requests] == [True, False, False]
    assert gateway.usage.calls == 3


def test_a_reply_withheld_for_being_off_the_schema_is_charged_and_asked_for_without_one(scripted):
    error = {"message": "Failed to generate JSON.", "code": "json_validate_failed", "failed_generation": "{"}
    responses = Response(status=400, body={"error": error}), Response("fine", usage=(1, 1))
    budget = Budget(max_tokens=90_000)
    gateway, server = scripted(*responses, name="groq/openai/gpt-oss-120b", api_key="k", budget=budget)
    assert gateway.complete(asking(json_schema=SCHEMA)).text == "fine"
    assert ["response_format" in body for body in server.requests] == [True, False]
    assert tokens_spent(budget) > REQUEST.max_tokens


@pytest.mark.parametrize("name", _SUGGESTIONS.values())
def test_a_suggested_model_has_a_price_and_no_day_of_retirement(name):
    table = load_litellm().model_cost
    listing = table.get(name) or table[name.partition("/")[2]]
    assert listing["output_cost_per_token"]
    assert "deprecation_date" not in listing


def test_an_endpoint_that_always_complains_is_given_up(scripted):
    gateway, server = scripted(Response("bad schema, bad temperature", status=400), temperature=0.2)
    with pytest.raises(ModelError, match="refused"):
        gateway.complete(asking(json_schema=SCHEMA))
    assert len(server.requests) == 3


def test_what_a_model_is_known_not_to_take_is_not_sent(scripted):
    gateway, server = scripted("fine", name="gpt-4")
    gateway.complete(asking(json_schema=SCHEMA, grammar="root ::= 'a'", options={"top_k": 1}))
    assert set(server.requests[0]) == {"model", "messages", "max_tokens"}


def test_a_reasoning_model_gets_room_to_think_and_no_temperature(scripted):
    gateway, server = scripted("fine", name="o3", temperature=0.2)
    gateway.complete(REQUEST)
    assert server.requests[0]["max_completion_tokens"] > 8000
    assert "temperature" not in server.requests[0]


def test_an_unlisted_model_cut_off_in_thought_gets_room_next_time(scripted):
    gateway, server = scripted(Response("<think>First", finish_reason="length"), "fine")
    with pytest.raises(TransientModelError):
        gateway.complete(REQUEST)
    gateway.complete(REQUEST)
    assert server.requests[0]["max_tokens"] == 100
    assert server.requests[1]["max_tokens"] > 8000


def test_the_answer_is_held_to_the_models_limit_and_window(scripted):
    gateway, server = scripted("fine", name="gpt-4")
    gateway.complete(asking(max_tokens=50_000))
    gateway.complete(asking(max_tokens=50_000, user="word " * 7000))
    assert gateway.context_window == 8192
    assert server.requests[0]["max_tokens"] == 4096
    assert 1000 < server.requests[1]["max_tokens"] < 1192


def test_a_prompt_that_does_not_fit_is_not_sent(scripted):
    gateway, server = scripted("fine", context_window=1000)
    with pytest.raises(ContextExceeded, match="1,000"):
        gateway.complete(asking(user="word " * 1000))
    assert not server.requests


def test_any_text_can_be_counted_and_sent(scripted):
    gateway, _ = scripted("fine")
    assert gateway.count_tokens("1234567890" * 10) >= 100
    assert gateway.complete(asking(user="<|endoftext|> \ud800 \x00")).text == "fine"


@pytest.mark.parametrize("prefix", ["ollama", "ollama_chat"])
def test_ollama_is_told_the_size(prefix, monkeypatch):
    shown = {"model_info": {"qwen3.context_length": 12_000}}
    chat = {
        "message": {"role": "assistant", "content": "fine"},
        "done_reason": "length",
        "prompt_eval_count": 9,
    }
    with ModelServer(lambda body: Response(body=chat if "messages" in body else shown)) as server:
        monkeypatch.setenv("OLLAMA_API_BASE", server.url.removesuffix("/v1"))
        reply = Gateway(
            ModelSettings(name=f"{prefix}/qwen3", api_base=server.url), Budget(max_cost=0)
        ).complete(REQUEST)
    assert server.requests[server.paths.index("/api/chat")]["options"] == {
        "num_ctx": 12_000,
        "num_predict": 100,
    }
    assert (reply.text, reply.cut_off, reply.usage.cost_usd) == ("fine", True, 0)


def test_ollamas_port_is_spoken_to_in_its_own_protocol():
    route = find_route(ModelSettings(name="qwen3:4b", api_base="http://localhost:11434/v1"))
    assert route.arguments == {"model": "ollama_chat/qwen3:4b", "api_base": "http://localhost:11434"}


def test_a_closed_gateway_makes_no_call(scripted):
    gateway, server = scripted("fine")
    gateway.close()
    with pytest.raises(Cancelled):
        gateway.complete(REQUEST)
    assert not server.requests


def test_closing_ends_the_wait_for_a_reply():
    with ModelServer(lambda body: gateway.close() or Response("late", stall=60)) as server:
        gateway = Gateway(ModelSettings(name="mine", api_base=server.url))
        with pytest.raises(Cancelled):
            gateway.complete(REQUEST)
