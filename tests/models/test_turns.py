import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from filelock import FileLock

from tieout.errors import InputError
from tieout.models.embedded.cores import thread_count
from tieout.models.embedded.turns import Turns


def queue_of(tmp_path):
    """Each has a lock of its own on the one file, as each process does."""
    return Turns(*(FileLock(tmp_path / name, thread_local=False) for name in ("turn.lock", "next.lock")))


def serve_in_order(first, calls):
    """Queues the calls one by one behind a held turn, and returns the order in which they are served."""
    served, let_in = [], threading.Event()

    def call(turns, prompt, queued):
        with turns.take(prompt, queued.set, lambda: None, short=prompt == "chat"):
            served.append(prompt)
            if turns is not first[0]:
                let_in.set()

    with (
        # A process that gives way pauses for a moment, which on a busy machine the other could miss.
        patch("tieout.models.embedded.turns.time", sleep=lambda seconds: let_in.wait(30)),
        ThreadPoolExecutor(len(calls)) as pool,
        first[0].take(first[1], lambda: None, lambda: None),
    ):
        events = [threading.Event() for _ in calls]
        for (turns, prompt), queued in zip(calls, events, strict=True):
            pool.submit(call, turns, prompt, queued)
        assert all(queued.wait(30) for queued in events)
    return served


def test_a_process_is_served_back_to_back(tmp_path):
    ours, theirs = queue_of(tmp_path), queue_of(tmp_path)
    assert serve_in_order((ours, "a"), [(theirs, "b"), (ours, "a")] * 3) == list("aaabbb")


def test_calls_on_the_same_documents_go_together(tmp_path):
    ours, one, other = queue_of(tmp_path), "x" * 500, "y" * 500
    assert serve_in_order((ours, one), [(ours, other), (ours, one)] * 2) == [one, one, other, other]


def test_a_busy_process_lets_another_in(tmp_path):
    ours, theirs = queue_of(tmp_path), queue_of(tmp_path)
    assert serve_in_order((ours, "a"), [(theirs, "b")] + [(ours, "a")] * 40)[-1] == "a"


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_short_call_goes_before_the_rest_of_a_run(tmp_path, elsewhere):
    ours = queue_of(tmp_path)
    chat = queue_of(tmp_path) if elsewhere else ours
    assert serve_in_order((ours, "a"), [(ours, "a")] * 4 + [(chat, "chat")])[0] == "chat"


def test_a_call_that_gives_up_leaves_the_queue_working(tmp_path):
    ours, theirs = queue_of(tmp_path), queue_of(tmp_path)

    def give_up():
        raise KeyboardInterrupt

    with theirs.take("", give_up, give_up), pytest.raises(KeyboardInterrupt), ours.take("", give_up, give_up):
        pytest.fail("two turns at once")
    assert serve_in_order((ours, "a"), [(theirs, "b")]) == ["b"]


def test_threads_follow_a_containers_quota_unless_set(tmp_path, monkeypatch):
    (tmp_path / "cpu.max").write_text("150000 100000\n")
    monkeypatch.delenv("TIEOUT_THREADS")
    assert thread_count(tmp_path) == 1
    monkeypatch.setenv("TIEOUT_THREADS", "7")
    assert thread_count(tmp_path) == 7
    monkeypatch.setenv("TIEOUT_THREADS", "lots")
    with pytest.raises(InputError, match="TIEOUT_THREADS"):
        thread_count(tmp_path)
