"""`tieout brief`."""

import argparse
import json
import sys

from tieout.briefs import Briefs, preflight
from tieout.cli.exits import Exit
from tieout.cli.inputs import brief_request
from tieout.cli.runtime import prefect_session
from tieout.options import resolve_options
from tieout.settings import default_cache
from tieout.store import writable_store
from tieout.strategy.archive import BESIDE_A_RUN

_FORMAT = 1


def run(arguments: argparse.Namespace) -> int:
    request = brief_request(arguments, arguments.ticker)
    options = resolve_options(vars(arguments))
    cache = writable_store(options.cache or default_cache())
    preflight(request, cache)
    out = writable_store(options.out)
    with prefect_session(private=bool(request.notes)):
        from tieout.flows.briefs import build_briefs

        briefs, folder = build_briefs(request, out.url(), cache.url(), options.fresh)
    for warning in briefs.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    fields = {"format": _FORMAT, **briefs.summary(), "folder": folder}
    print(json.dumps(fields) if arguments.json else _summary(briefs, folder))
    return Exit.DONE


def _summary(briefs: Briefs, folder: str) -> str:
    latest = max(briefs.periods, key=lambda period: period.end)
    feeds = [f"{feed.name} {feed.items if feed.status == 'ok' else feed.status}" for feed in briefs.feeds]
    lines = [
        f"{briefs.company} ({briefs.ticker}), as of {briefs.as_of}",
        f"  F1: through {latest.label} ({latest.filing})",
        f"  F2: {', '.join(feeds) or 'no feeds'}",
        f"  Files: {folder} ({', '.join(briefs.files())})",
    ]
    if folder.endswith(BESIDE_A_RUN):
        lines.append("  That day has a run of moves, which keeps the briefs that it read.")
    return "\n".join(lines)
