"""`tieout prune`."""

import argparse
import re
from datetime import UTC, datetime, timedelta

from tieout.cli.exits import Exit
from tieout.cli.runtime import prefect_session
from tieout.credit.search.index import prune_index
from tieout.errors import InputError
from tieout.settings import default_cache, setting
from tieout.store import Store, open_store

# The cache's folder may hold a user's own files, or even the output.
# Prefect names the record of a failed call by 32 digits.
_ENTRY = r"([0-9a-f]{64}\.json|[0-9a-f]{32})"
_CACHED = {
    "analysts": _ENTRY,
    "answers": _ENTRY,
    "briefs": r"v\d+/.+/[0-9a-f]{32}",
    "contexts": _ENTRY,
    "credit": rf"[0-9a-f]{{12}}/(answers|contexts|replies)/{_ENTRY}",
    "replies": _ENTRY,
}
_MOST_DAYS = 36_500


def run(arguments: argparse.Namespace) -> int:
    before = datetime.now(UTC) - _age(arguments.older_than)
    with prefect_session(private=False):
        from prefect.client.orchestration import get_client

        from tieout.flows.history import forget_runs

        for cache in _caches(arguments.cache):
            print(f"Cache entries deleted in {cache.url()}: {_clear(cache, before):,}")
        print(f"Search index entries deleted on this machine: {prune_index(before):,}")
        with get_client(sync_client=True) as client:
            print(f"Finished runs deleted from Prefect's history: {forget_runs(client, before):,}")
    print("Published files and artifacts are kept.")
    return Exit.DONE


def _age(text: str) -> timedelta:
    try:
        if 0 <= (days := float(text.strip().removesuffix("d"))) <= _MOST_DAYS:
            return timedelta(days=days)
    except ValueError:
        pass
    raise InputError(f"--older-than cannot be {text[:40]!r}.", "Give a number of days, such as 90.")


def _caches(named: str | None) -> list[Store]:
    from tieout.blocks import StorageBlock, saved_block

    storage = saved_block(StorageBlock)
    stores = [open_store(named or setting("cache") or default_cache())]
    if storage.cache and named in (None, storage.cache):
        stores.append(open_store(storage.cache, storage.s3()))
    return list({store.url(): store for store in stores}.values())


def _clear(cache: Store, before: datetime) -> int:
    old = [
        entry.key
        for folder, name in _CACHED.items()
        for entry in cache.entries(folder)
        if entry.modified < before and re.fullmatch(f"{folder}/{name}", entry.key)
    ]
    for key in old:
        cache.delete(key)
    return len(old)
