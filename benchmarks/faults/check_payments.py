"""Nothing that the model has given is asked for again, and a provider that asks for a wait gets it."""

from collections.abc import Iterator, Sequence

from benchmarks.faults.outcome import Finding, Limit, Outcome
from benchmarks.faults.stand_in import RETRY_AFTER, Call

# From a reply's last byte to the cache: it is read and tied out first, on a machine that is busy.
_SECONDS_TO_KEEP = 3


def check_payments(faulted: Outcome, rerun: Outcome) -> Iterator[Finding]:
    for place, call in enumerate(faulted.calls):
        earlier = [each for each in faulted.calls[:place] if each.who == call.who]
        if any(each.given & call.asked for each in earlier):
            yield Limit.BOTH_PAID if faulted.commands[1:] else f"{call.who} was asked again within one run"
        if earlier and not faulted.commands[1:]:
            yield from _waited(earlier[-1], call)
    for call in rerun.calls:
        if paid := [each for each in faulted.calls if each.given & call.asked]:
            yield _paid_again(paid, faulted)


def _waited(refused: Call, call: Call) -> Iterator[Finding]:
    # A repair is not retried, so the request after a refusal is the same one again.
    if refused.spoil == "429 with a wait" and call.came - refused.answered < RETRY_AFTER - 0.1:
        yield f"{call.who} did not wait for Retry-After"


def _paid_again(paid: Sequence[Call], faulted: Outcome) -> Finding:
    who, command = paid[0].who, faulted.commands[0]
    if "cache" in faulted.struck and ("cache" in faulted.stderr or command.signal):
        return Limit.NOT_CACHED
    reported_done = f"{who}: 3 of 3 moves" in command.stderr
    if not reported_done and all(each.answered > command.signalled - _SECONDS_TO_KEEP for each in paid):
        return Limit.UNDER_WAY
    return f"the rerun paid again for {who}"
