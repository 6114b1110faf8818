"""The model: sound replies, spoiled on request, with a ledger of all that was asked for and all that was given."""

import hashlib
import random
import re
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from benchmarks.faults.moments import Step
from tests.credit import stand_in as credit
from tests.model_server import Body, Response, prompt_of
from tests.replies import RIGHT, WRONG, is_repair, levels_asked, move, persona_in

Spoil = Literal[
    "429 with a wait",
    "429",
    "500",
    "502",
    "503",
    "stall",
    "drip",
    "no answer",
    "half a body",
    "cut off",
    "not JSON",
    "a web page",
    "no choices",
    "empty",
    "no moves",
]
RETRY_AFTER = 2
LAST_WORDS = "build in two stages"
"""Of each move. One that lacks them was cut off."""

_FAULTS: dict[Spoil, Response] = {
    "429 with a wait": Response(status=429, headers={"Retry-After": str(RETRY_AFTER)}),
    "429": Response(status=429),
    "500": Response(status=500),
    "502": Response(status=502, body="<html><h1>Bad Gateway</h1></html>"),
    "503": Response(status=503),
    "stall": Response(stall=600),
    "drip": Response(drip=600),
    "no answer": Response(drop=True),
    "not JSON": Response(body=b'{"choices": [\xff\x00\xfe'),
    "a web page": Response(body="<html>Sign in to the network</html>", headers={"Content-Type": "text/html"}),
    "no choices": Response(body={"id": "scripted", "choices": []}),
    "empty": Response(""),
    "no moves": Response("As a language model, I would rather not say."),
}


@dataclass
class Call:
    who: str
    """A ticker's analyst, or one of the credit desk's prompts."""
    asked: set[str]
    spoil: Spoil | None
    came: float = field(default_factory=time.monotonic)
    given: set[str] = field(default_factory=set)
    """What need never be asked for again."""
    answered: float = float("inf")


class StandIn:
    def __init__(self, seed: int, reach: Callable[[Step], None], slowest: float) -> None:
        self.calls: list[Call] = []
        self.titles: dict[str, str] = {}
        """Of the moves that were sent whole, with the place that each was written for."""
        self.spoil: Callable[[str, int], Spoil | None] = lambda who, attempt: None
        self.careless: frozenset[str] = frozenset()
        """Analysts whose first drafts hold a wrong figure."""
        self._seed, self._reach, self._slowest = seed, reach, slowest
        self._attempts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def __call__(self, body: Body) -> Response:
        ticker = re.search(r'<briefs company="(\w+)">', prompt_of(body))
        digest = hashlib.sha256(prompt_of(body).encode()).hexdigest()[:8]
        who = f"{ticker[1]} {persona_in(body)}" if ticker else f"{credit.kind_of(body)} {digest}"
        purpose = "repair" if is_repair(body) else "draft"
        asked = {f"{who} {level} {purpose}" for level in levels_asked(body)} if ticker else {who}
        with self._lock:
            attempt = self._attempts[who]
            self._attempts[who] += 1
            self.calls.append(call := Call(who, asked, self.spoil(who, attempt)))
        chance = random.Random(f"{self._seed} {who} {attempt}")
        self._reach("asked")
        time.sleep(chance.uniform(0, self._slowest))
        parts = self._moves(who, body) if ticker else [(credit.respond(body), {who})]
        response = _deliver(call, parts, body, chance)
        call.answered = time.monotonic()
        self._reach("answered")
        return response

    def _moves(self, who: str, body: Body) -> list[tuple[str, set[str]]]:
        wrong = persona_in(body) in self.careless and not is_repair(body)
        parts = []
        for level in levels_asked(body):
            # Letters alone, for a digit would be a figure to tie out.
            title = f"Build the {''.join(secrets.choice('bcdfghjk') for _ in range(10))} line"
            self.titles[title] = f"{who} {level}"
            settles = {f"{who} {level} draft"} | (set() if wrong else {f"{who} {level} repair"})
            parts.append((move(level, title, WRONG if wrong else RIGHT) + "\n", settles))
        return parts


def _deliver(call: Call, parts: list[tuple[str, set[str]]], body: Body, chance: random.Random) -> Response:
    whole = Response("".join(text for text, _ in parts))
    if call.spoil == "half a body":
        data = whole.encode(body)
        return Response(body=data[: chance.randrange(len(data))], headers={"Content-Length": str(len(data))})
    if call.spoil == "cut off":
        *parts, (broken, _) = parts[: chance.randint(1, len(parts))]
        kept = chance.randint(
            len(broken.partition("\n")[0]), max(len(broken) - 12, len(broken.partition("\n")[0]))
        )
        whole = replace(
            whole, content="".join(text for text, _ in parts) + broken[:kept], finish_reason="length"
        )
    elif call.spoil:
        return _FAULTS[call.spoil]
    call.given = {each for _, settles in parts for each in settles}
    return whole
