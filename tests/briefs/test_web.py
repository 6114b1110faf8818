import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from itertools import pairwise
from types import SimpleNamespace

import pytest

from tests.briefs.services import Reply
from tieout.briefs.rate_limit import RateLimit
from tieout.briefs.web import MIB, Deadline, Service, SourceDownError, SourceError
from tieout.settings import home


def service(seconds=20, interval=0, **options):
    return Service("The source", RateLimit("source", interval), Deadline(seconds), **options)


def test_turns_are_shared_between_threads_and_processes():
    script = "from tieout.briefs.rate_limit import RateLimit; RateLimit('source', 100).take_turn(900)"
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ)
    with ThreadPoolExecutor(4) as pool:
        waits = sorted(pool.map(lambda _: RateLimit("source", 100).take_turn(900), range(4)))
    assert waits[0] > 50
    assert all(later - earlier > 90 for earlier, later in pairwise(waits))
    assert RateLimit("another", 100).take_turn(900) == 0


def test_a_half_written_record_of_turns_is_started_again():
    RateLimit("source", 100).take_turn(0)
    next((home() / "pace").glob("*.json")).write_text('{"ne')
    assert RateLimit("source", 100).take_turn(0) == 0


def test_queueing_behind_other_tickers_does_not_use_up_the_deadline(services, monkeypatch):
    services.answer("/a", "text")
    RateLimit("source", 200).take_turn(0)
    slept = []
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(slept), sleep=slept.append)
    monkeypatch.setattr("tieout.briefs.web.time", clock)
    assert service(seconds=60).fetch(f"{services.url}/a") == b"text"
    assert sum(slept) > 60


def test_retry_after_is_waited_out(services):
    services.answer("/a", Reply("Slow down", 429, {"Retry-After": "1"}), "text")
    with pytest.raises(SourceDownError):
        service().fetch(f"{services.url}/a")
    assert service().fetch(f"{services.url}/a") == b"text"
    assert services.requests[1].at - services.requests[0].at >= 1


@pytest.mark.parametrize("pause", [lambda: "600", lambda: formatdate(time.time() + 600, usegmt=True)])
def test_a_pause_longer_than_the_deadline_gives_up_without_asking_again(services, pause):
    services.answer("/a", Reply("Slow down", 429, {"Retry-After": pause()}))
    for message in ("HTTP 429", "asked for a pause"):
        with pytest.raises(SourceError, match=message):
            service().fetch(f"{services.url}/a")
    assert len(services.requests) == 1


def test_a_pause_reaches_the_requests_that_were_already_queued(services, monkeypatch):
    monkeypatch.setattr("tieout.briefs.web.time.sleep", lambda _: RateLimit("source", 0).hold(600))
    with pytest.raises(SourceError, match="asked for a pause"):
        service().fetch(f"{services.url}/a")
    assert not services.requests


@pytest.mark.parametrize("reply", [Reply(delay=600), Reply(trickle=True)])
def test_a_stall_or_a_trickle_ends_at_the_deadline(services, reply):
    services.answer("/a", reply)
    with pytest.raises(SourceError, match="did not answer in time"):
        service(seconds=0.3).fetch(f"{services.url}/a")


@pytest.mark.parametrize(("status", "is_retried"), [(503, True), (429, True), (403, False), (404, False)])
def test_only_passing_failures_are_worth_another_try(services, status, is_retried):
    services.answer("/a", Reply("<html>No</html>", status))
    with pytest.raises(SourceError) as failure:
        service().fetch(f"{services.url}/a?token=hush")
    assert isinstance(failure.value, SourceDownError) == is_retried
    assert "hush" not in str(failure.value)


def test_a_reply_past_the_size_limit_is_refused(services):
    services.answer("/a", b"x" * (MIB + 1))
    with pytest.raises(SourceError, match="more than 1 MiB"):
        service(most_bytes=MIB).fetch(f"{services.url}/a")
