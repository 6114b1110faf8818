"""A campaign's results as Markdown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from signal import Signals

from benchmarks.faults.campaign import Result
from benchmarks.faults.cases import KINDS
from benchmarks.faults.outcome import Limit

_NEWS = re.compile(r"warning|error|Interrupted|Traceback|---|\w+Error|\d\d:")


def tables(results: Sequence[Result]) -> Iterator[str]:
    yield "| Fault | Runs | Struck | Exit codes | Longest | Calls, then in the rerun | Met a limit | Failed a check |"
    yield "|---|---|---|---|---|---|---|---|"
    for kind in KINDS:
        if of_kind := [result for result in results if result.case.kind == kind]:
            yield _row(kind, of_kind)
    yield _row("**All**", results)
    yield "\n| Limit | Runs |\n|---|---|"
    for limit in Limit:
        yield f"| {limit.value} | {sum(limit in result.limits for result in results)} |"
    for real in {result.real_disk for result in results} - {None}:
        yield f"\nThe full disk was {'a tmpfs of 4 MB' if real else 'a limit on the size of files'}."


def account(result: Result, in_full: bool) -> Iterator[str]:
    case = result.case
    yield f"Case {case.number}, {case.kind}: exit {result.codes} in {result.seconds:.0f} s."
    if in_full or result.broken:
        yield from (f"  {each}" for each in (case.setting, *case.faults))
        yield from (f"  BROKEN: {each}" for each in result.broken)
        yield from (f"  Limit: {limit.value}" for limit in result.limits)
        yield from (f"  | {line}" for line in result.stderr.splitlines() if in_full or _NEWS.match(line))


def _row(kind: str, results: Sequence[Result]) -> str:
    codes = Counter(code for result in results for code in result.codes if code is not None)
    cells = [
        kind,
        len(results),
        sum(result.struck for result in results),
        ", ".join(
            f"{Signals(-code).name if code < 0 else code} ×{count}" for code, count in sorted(codes.items())
        ),
        f"{max(result.seconds for result in results):.0f} s",
        f"{sum(result.calls for result in results)}, {sum(result.rerun_calls for result in results)}",
        sum(bool(result.limits) for result in results),
        sum(bool(result.broken) for result in results),
    ]
    return f"| {' | '.join(map(str, cells))} |"
