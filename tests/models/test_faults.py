import logging
import socket
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.model_server import ModelServer, Response
from tests.models.conftest import REQUEST
from tieout.models import ContextExceeded, Gateway, ModelError, ModelSettings, TransientModelError

KEY = "k3y-Zq81-never-shown-77"
QUOTA = "You exceeded your current quota."
TOO_LARGE = "Request too large for m in organization o on tokens per min (TPM): Limit 30000, Requested 30601."


def refusal(message, **fields):
    return Response(status=429, body={"error": {"message": message, **fields}})


def violation(period):
    return {"violations": [{"quotaId": f"GenerateRequests{period}PerProjectPerModel-FreeTier"}]}


def failure(gateway):
    with pytest.raises(ModelError) as caught:
        gateway.complete(REQUEST)
    return caught.value


@pytest.mark.parametrize(
    ("response", "says"),
    [
        (Response(status=500), "HTTP 500"),
        (Response(status=502, body="<html>Bad gateway</html>"), "HTTP 502"),
        (Response(status=503), "HTTP 503"),
        (Response(status=529), "HTTP 529"),
        (Response(status=408), "HTTP 408"),
        (Response(status=429), "rate limit"),
        (Response("Too many tokens for this context window per minute", status=429), "rate limit"),
        (Response("You exceeded your current quota. Please retry in 7.5s.", status=429), "rate limit"),
        (Response(drop=True), "dropped the connection"),
        (Response("half", headers={"Content-Length": "9999"}), "dropped the connection"),
        (Response(""), "empty reply"),
        (Response(None), "empty reply"),
        (Response(" \n"), "empty reply"),
        (Response(body={"choices": []}), "empty reply"),
        (Response(body={"choices": None}), "cannot be read"),
        (Response(body={"choices": [{}]}), "cannot be read"),
        (Response(body={"error": {"message": "Upstream fell over", "code": 502}}), "Upstream fell over"),
        (Response(body={"error": {"message": "Slow down", "code": 429}}), "Slow down"),
        (Response(body='{"choices": [{"mess'), "cannot be read"),
        (Response(body=b"\xff\xfe\x00"), "cannot be read"),
        (Response(body=""), "cannot be read"),
        (Response(body="<html>Sign in</html>", headers={"Content-Type": "text/html"}), "cannot be read"),
        (Response("<think>Let me see", finish_reason="length"), "cut off before"),
    ],
)
def test_a_passing_fault_is_transient_after_one_request(scripted, response, says):
    gateway, server = scripted(response)
    error = failure(gateway)
    assert isinstance(error, TransientModelError)
    assert says in str(error)
    assert len(server.requests) == gateway.usage.calls == 1


@pytest.mark.parametrize(
    ("response", "says"),
    [
        (Response(status=401), "OPENAI_API_KEY"),
        (Response("API key not valid.", status=400), "OPENAI_API_KEY"),
        (Response(status=403), "denied access"),
        (Response(status=404), "--model"),
        (Response("scripted is not a valid model ID", status=400), "--model"),
        (Response("Against our policy", status=400), "Against our policy"),
        (Response(status=422), "refused"),
        (Response(status=402), "Add credit"),
        (
            Response(status=429, body={"error": {"message": "No.", "code": "insufficient_quota"}}),
            "Add credit",
        ),
        (Response("You exceeded your current quota, please check your plan", status=429), "Add credit"),
        (Response("Your credit balance is too low", status=400), "Add credit"),
        (Response("Your prepayment credits are depleted.", status=429), "Add credit"),
        (Response("You have reached your specified workspace API usage limits.", status=400), "spend limit"),
        (refusal("Limited.", details={"error_code": "enforced_spend_limit_reached"}), "spend limit"),
        (refusal(f"{QUOTA} Please retry in 27.8s.", details=[violation("PerDay")]), "tomorrow"),
        (refusal(TOO_LARGE), "in a minute"),
        (Response(TOO_LARGE, status=413), "in a minute"),
        (Response(body={"error": {"message": "No auth", "code": 401}}), "No auth"),
        (Response("", finish_reason="content_filter"), "content filter"),
        (Response(body={"choices": [{"message": {"content": None, "refusal": "I will not"}}]}), "I will not"),
    ],
)
def test_a_lasting_fault_fails_at_once_and_names_the_fix(scripted, response, says):
    gateway, server = scripted(response)
    error = failure(gateway)
    assert not isinstance(error, TransientModelError)
    assert says in str(error)
    assert error.fix
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "name", ["anthropic/claude-sonnet-4-5", "gemini/gemini-2.5-flash", "groq/any", "azure/any"]
)
def test_other_providers_faults_are_read_the_same_way(scripted, name):
    limited = Response(status=429, headers={"Retry-After": "4"})
    gateway, server = scripted(limited, Response(status=401), Response(drop=True), name=name, api_key=KEY)
    assert failure(gateway).retry_after == 4
    assert f"{name.partition('/')[0].upper()}_API_KEY" in failure(gateway).fix
    assert "dropped" in str(failure(gateway))
    assert len(server.requests) == 3


@pytest.mark.parametrize("response", [Response("late", stall=30), Response("late", drip=30)])
def test_a_slow_reply_times_out_once(scripted, response):
    # LiteLLM's first call imports a great deal, which would count against the seconds allowed.
    scripted("warm")[0].complete(REQUEST)
    gateway, server = scripted(response, timeout=3)
    error = failure(gateway)
    assert isinstance(error, TransientModelError)
    assert "--timeout" in error.fix
    assert len(server.requests) == 1


def test_a_server_that_is_down_is_named():
    # Bound and not listening, so that no other server can take the port.
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{down.getsockname()[1]}/v1"
        error = failure(Gateway(ModelSettings(name="scripted", api_base=url)))
    assert isinstance(error, TransientModelError)
    assert f"{url} cannot be reached" in str(error)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("7", 7), ("0.5", 0.5), ("-3", 0), ("soon", None), ("nan", None), ("Sun, 06 Nov 1994 08:49:37 GMT", 0)],
)
def test_retry_after_is_passed_on(scripted, header, seconds):
    gateway, _ = scripted(Response(status=429, headers={"Retry-After": header}))
    assert failure(gateway).retry_after == seconds


@pytest.mark.parametrize(
    ("response", "seconds"),
    [
        (Response(status=429, headers={"retry-after-ms": "1500"}), 1.5),
        (refusal("Please try again in 174ms."), 0.174),
        (refusal("Please try again in 7m12.5s."), 432.5),
        (refusal("Please retry after 37 seconds."), 37),
        (refusal("Please try again in 2 more ways."), None),
        (Response(body={"error": {"message": "Try again in 3s.", "code": 429}}), 3),
    ],
)
def test_a_wait_is_read_however_the_provider_names_it(scripted, response, seconds):
    assert failure(scripted(response)[0]).retry_after == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("response", "seconds"),
    [
        (refusal(f"{QUOTA} Please retry in 820.5ms.", details=[violation("PerMinute")]), 0.8205),
        (refusal(QUOTA, details=[violation("PerMinute"), {"retryDelay": "41s"}]), 41),
    ],
)
def test_googles_limit_by_the_minute_is_no_empty_account(scripted, response, seconds):
    error = failure(scripted(response, name="gemini/gemini-3.8-flash", api_key=KEY)[0])
    assert isinstance(error, TransientModelError)
    assert error.retry_after == pytest.approx(seconds)


def test_retry_after_may_be_a_date(scripted):
    date = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    gateway, _ = scripted(Response(status=503, headers={"Retry-After": date}))
    assert 3000 < failure(gateway).retry_after <= 3600


@pytest.mark.parametrize(
    "message", ["This model's maximum context length is 4096 tokens", "prompt is too long: 9 tokens > 8"]
)
def test_a_prompt_that_the_server_finds_too_long_says_so(scripted, message):
    gateway, _ = scripted(Response(message, status=400))
    assert isinstance(failure(gateway), ContextExceeded)


@pytest.mark.parametrize("from_environment", [False, True])
@pytest.mark.parametrize(
    "response",
    [
        Response(f"Incorrect API key provided: {KEY}", status=401),
        Response(f"{'x ' * 145}{KEY}", status=500),
        Response(body=f"oops {KEY}", headers={"Content-Type": "text/plain"}),
        Response(body={"error": {"message": KEY}}),
        Response(body={"choices": [{"message": {"content": None, "refusal": KEY}}]}),
    ],
)
def test_an_echoed_key_is_shown_nowhere(scripted, response, from_environment, monkeypatch, capfd, caplog):
    caplog.set_level(logging.INFO)
    if from_environment:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
    gateway, server = scripted(response, api_key=None if from_environment else KEY)
    error = failure(gateway)
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert error.__context__ is None
    assert KEY[:8] not in "".join([*traceback.format_exception(error), repr(error), caplog.text])
    assert capfd.readouterr() == ("", "")


def test_a_key_echoed_in_a_reply_is_hidden(scripted):
    gateway, _ = scripted(f"You sent {KEY}", api_key=KEY)
    assert gateway.complete(REQUEST).text == "You sent [hidden]"


def test_a_key_that_cannot_be_sent_fails_at_once(scripted):
    gateway, server = scripted("fine", api_key=f"“{KEY}”")
    error = failure(gateway)
    assert type(error) is ModelError
    assert KEY not in str(error)
    assert not server.requests


def test_credentials_in_the_address_are_sent_and_not_shown(caplog):
    caplog.set_level(logging.INFO)
    with ModelServer(lambda body: Response("bad p@ssw0rd! and t0ken-in-query", status=401)) as server:
        address = server.url.replace("//", "//ana:p%40ssw0rd!@") + "?token=t0ken-in-query"
        error = failure(Gateway(ModelSettings(name="scripted", api_base=address)))
    assert server.headers[0]["authorization"] == "Basic YW5hOnBAc3N3MHJkIQ=="
    assert server.paths == ["/v1/chat/completions?token=t0ken-in-query"]
    assert not any(secret in str(error) + caplog.text for secret in ("ssw0rd", "t0ken"))


def test_a_providers_words_are_one_short_line_with_no_terminal_codes(scripted):
    gateway, _ = scripted(Response("\x1b[2Jone\ntwo " + "x" * 5000, status=400))
    message = str(failure(gateway))
    assert message.isprintable()
    assert len(message) < 500
