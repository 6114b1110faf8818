import errno
import hashlib
import itertools
import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from tests.replies import F1, F2, LEVELS, move, reply
from tests.strategy.conftest import BRIEFS, PERSONA, assignment_on
from tieout.errors import StorageError
from tieout.evidence import Sources
from tieout.store import open_store
from tieout.strategy.archive import Day, days, tickers
from tieout.strategy.reduce import bind, draw_up
from tieout.strategy.reply import parse_reply
from tieout.strategy.review import review
from tieout.strategy.work import Work

SOURCES = Sources({"F1": F1, "F2": F2})
KEY = "KSTL/2026-03-05"


def a_run(title, levels=LEVELS, analysts=1):
    drafts = parse_reply(reply(*(move(level, title) for level in levels)))
    work = Work(persona=PERSONA, reviews={level: review(draft, SOURCES) for level, draft in drafts.items()})
    works = [work] * analysts
    return bind(draw_up(works, assignment_on()), works)


def day_in(store):
    return Day(store, BRIEFS.ticker, BRIEFS.as_of)


def copies_match(store):
    run = day_in(store).current()
    return all(
        hashlib.sha256(store.read(f"{KEY}/{name}")).hexdigest() == run.files[name] for name in run.files
    )


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path):
    return open_store(request.getfixturevalue("bucket") if request.param == "s3" else tmp_path)


def fail_after(monkeypatch, owner, name, successes, error):
    real, count = getattr(owner, name), itertools.count()

    def failing(*arguments, **options):
        if next(count) >= successes:
            raise error
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, failing)


def test_a_rerun_with_moves_missing_never_displaces_a_fuller_set(store):
    day = day_in(store)
    runs = [
        a_run("Two", ["low", "high"]),
        a_run("One", ["low"]),
        a_run("Whole"),
        a_run("None", []),
        a_run("Again"),
    ]
    assert [day.add(*run) for run in runs] == [True, False, True, False, True]
    assert day.folder_of(runs[1][0]) == store.url(f"{KEY}/runs/{runs[1][0].id}")
    assert b"One" in day.read(runs[1][0], "m1.md")
    assert copies_match(store)


def test_copies_from_an_earlier_run_go_and_the_users_own_files_stay(store):
    store.write(f"{KEY}/my-notes.md", b"mine")
    day_in(store).add(*a_run("Six", ["low"], analysts=2))
    run, files = a_run("Three")
    day_in(store).add(run, files)
    beside = {entry.key.removeprefix(f"{KEY}/") for entry in store.entries(KEY) if "/runs/" not in entry.key}
    assert beside == {*run.files, "run.json", "my-notes.md"}


def test_a_disk_that_fills_at_any_write_leaves_the_earlier_set_as_it_was(tmp_path):
    store, (second, files) = open_store(tmp_path), a_run("Second")
    day_in(store).add(*a_run("First"))
    first = day_in(store).current()
    for writes in range(2 * len(files) + 2):
        with pytest.MonkeyPatch.context() as patch:
            fail_after(patch, os, "fsync", writes, OSError(errno.ENOSPC, "No space left on device"))
            with pytest.raises(StorageError, match="No space"):
                day_in(store).add(second, files)
        assert (day_in(store).current(), copies_match(store)) == (first, True)
    assert not list(tmp_path.rglob("*.tmp"))


def test_copies_that_s3_refused_are_owned_up_to_and_the_next_run_makes_them(bucket):
    store, (run, files) = open_store(bucket), a_run("Second")
    day = day_in(store)
    with pytest.MonkeyPatch.context() as patch:
        fail_after(patch, type(store), "write", len(files) + 3, StorageError("S3 is down."))
        for _ in range(2):
            with pytest.raises(StorageError, match=f"whole in .*{run.id}, but the copies"):
                day.add(run, files)
    assert not day_in(store).add(*a_run("Partial", ["low"]))
    assert copies_match(store)


def test_a_stored_run_has_an_address_though_the_store_has_failed_since(tmp_path, monkeypatch):
    store, (run, files) = open_store(tmp_path), a_run("First")
    day_in(store).add(run, files)
    assert day_in(store).folder_of(run) == store.url(KEY)
    fail_after(monkeypatch, type(store), "read", 0, StorageError("S3 is down."))
    assert day_in(store).folder_of(run) == store.url(f"{KEY}/runs/{run.id}")


def test_ctrl_c_waits_for_a_set_that_is_being_written(tmp_path, monkeypatch):
    store, (run, files) = open_store(tmp_path), a_run("First")
    switch = type(store).replace_if

    def interrupted(*arguments):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return switch(*arguments)

    monkeypatch.setattr(type(store), "replace_if", interrupted)
    with pytest.raises(KeyboardInterrupt):
        day_in(store).add(run, files)
    assert (day_in(store).current(), copies_match(store)) == (run, True)


def test_only_folders_with_a_record_count_as_tickers_and_days(store):
    for key in ("A/2026-03-04/run.json", "A/2026-03-05/run.json", "A/2026-03-06/runs/1/run.json"):
        store.write(key, b"{}")
    for key in ("B/2026-03-05/f1.md", "C/2026-13-05/run.json", "D/notes/run.json", "run.json"):
        store.write(key, b"{}")
    assert (tickers(store), days(store, "A")) == (["A"], [date(2026, 3, 5), date(2026, 3, 4)])


def test_briefs_are_saved_where_a_run_would_be_but_never_over_one(store):
    assert day_in(store).add_briefs({"f1.md": b"first"}) == KEY
    store.write(f"{KEY}/runs/1/m1.md", b"")
    assert day_in(store).add_briefs({"f1.md": b"second"}) == f"{KEY}/briefs"
    assert (store.read(f"{KEY}/f1.md"), store.read(f"{KEY}/briefs/f1.md")) == (b"first", b"second")


def test_runs_at_once_end_with_one_complete_set_unmixed(store):
    runs = [a_run(f"Run {letter}", LEVELS if letter in "ac" else ["low"]) for letter in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda run: day_in(store).add(*run), runs))
    assert day_in(store).current().status == "complete"
    assert copies_match(store)


def test_a_damaged_record_is_replaced_and_a_newer_one_is_left_alone(tmp_path):
    store = open_store(tmp_path)
    store.write(f"{KEY}/run.json", b'{"format": 1, "tick')
    assert day_in(store).add(*a_run("Mended"))
    store.write(f"{KEY}/run.json", json.dumps({"format": 2}).encode())
    with pytest.raises(StorageError, match="newer tieout"):
        day_in(store).add(*a_run("Older"))
