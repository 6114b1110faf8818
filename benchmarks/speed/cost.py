"""One ticker's dollars and seconds, against the baseline's, on briefs of 50,000 tokens.

    python -m benchmarks.speed.cost LONG.md

The example's briefs are filled up from that file, such as an F1 that `tieout brief` built. Both sides send their real
requests to the stand-in, with no Prefect and no waiting. The calls are then put on a clock, in a run's order.
"""

import argparse
import json
import os
import re
import tempfile
from collections.abc import Sequence
from datetime import date
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from benchmarks.committee.example import with_headline
from benchmarks.speed.billing import Charge, Provider, count_tokens
from benchmarks.speed.stand_in import EXAMPLE, kind_of, reply_to, text_of, unnumbered, written_with_each_move
from tests.model_server import Body, ModelServer, Response
from tieout.briefs import Briefs
from tieout.models import Gateway, Model, ModelSettings
from tieout.models.litellm_loader import load_litellm
from tieout.models.prompt_cache import FEWEST_TOKENS, head_start
from tieout.models.tokens import estimate_tokens
from tieout.prompts import DEFAULT_PERSONAS, PROMPTS
from tieout.strategy.analyst import Analyst, Assignment
from tieout.strategy.personas import load_personas
from tieout.strategy.reduce import draw_up
from tieout.strategy.stored_run import StoredRun

MODELS = ("anthropic/claude-sonnet-5", "openai/gpt-5.4", "openai/gpt-5.6")
HEADLINE = "Apple opens a second store in Riyadh."
_TOKENS = 50_000


class Calls(NamedTuple):
    drafts: Sequence[Body]
    """One for each analyst. The stand-in's moves need no repair, and no second reading."""
    readings: Sequence[Body] = ()
    before: Sequence[Body] = ()
    after: Sequence[Body] = ()


class Timed(NamedTuple):
    charges: list[Charge]
    first_draft: float


def long_briefs(filler: str) -> Briefs:
    f1, f2 = ((EXAMPLE / name).read_text("utf-8") for name in ("f1.md", "f2.md"))
    room = _TOKENS - count_tokens(f1 + f2)
    for line in filler.splitlines(keepends=True):
        if (room := room - count_tokens(line)) < 0:
            return Briefs(ticker="AAPL", company="Apple Inc.", as_of=date(2025, 8, 1), f1=f1, f2=f2)
        f1 += line
    raise SystemExit(f"The file is {room:,} tokens too short.")


def respond(request: Body) -> Response:
    text = reply_to(request)
    if "claude" not in request["model"]:
        return Response(text, usage=(0, 0))
    usage = {"input_tokens": 0, "output_tokens": 0}
    message = {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn", "usage": usage}
    return Response(body=message | {"model": request["model"]})


class Recorder:
    def __init__(self, server: ModelServer, model: str) -> None:
        self._server, self._model = server, model
        self._address = server.url.removesuffix("/v1") if "claude" in model else server.url

    def baseline(self, briefs: Briefs) -> Calls:
        # First, or LiteLLM would fetch its prices from the web when the baseline imports it.
        load_litellm()
        from benchmarks.speed import baseline

        with tempfile.TemporaryDirectory() as folder:
            f1, f2 = Path(folder, "f1.md"), Path(folder, "f2.md")
            f1.write_text(briefs.f1, "utf-8")
            f2.write_text(briefs.f2, "utf-8")
            baseline.main("AAPL", str(f1), str(f2), str(DEFAULT_PERSONAS), self._model, self._address, folder)
        return Calls(self._taken())

    def tieout(self, briefs: Briefs, earlier: StoredRun | None = None) -> tuple[Calls, StoredRun]:
        personas = load_personas(DEFAULT_PERSONAS)
        with Gateway(ModelSettings(name=self._model, api_base=self._address)) as gateway:
            model = Model(gateway, PROMPTS)
            assignment = Assignment(briefs, model, False, personas, earlier, model)
            analysts = [Analyst(persona, assignment) for persona in personas]
            before = self._taken()
            works = [analyst.work() for analyst in analysts]
            own = self._taken()
            stored_run = draw_up(works, assignment)
        print(*stored_run.run.warnings, sep="\n", end="\n" * bool(stored_run.run.warnings))
        readings = [each for each in own if kind_of(each) == "reader"]
        drafts = [each for each in own if each not in readings]
        return Calls(drafts, readings, before, self._taken()), stored_run

    def _taken(self) -> list[Body]:
        taken, self._server.requests = self._server.requests, []
        return taken


def timed(calls: Calls, model: str) -> Timed:
    """Puts the calls on a clock: a move is read once it has arrived, and the chair sits when all have been."""
    provider = Provider(model)
    charges = [provider.charge(each, 0) for each in calls.before]
    start = max((each.ended for each in charges), default=0)
    drafts = in_turn([(start, each) for each in calls.drafts], provider)
    arrived = {
        title: charge.has_written(count_tokens(text)) if request.get("stream") else charge.ended
        for request, charge in zip(calls.drafts, drafts, strict=True)
        for title, text in written_with_each_move(request).items()
    }
    due = [
        (at, each) for title, at in arrived.items() for each in calls.readings if title in unnumbered(each)
    ]
    if len(due) != len(calls.readings) or len(due) not in (0, len(arrived)):
        raise SystemExit("The clock takes one reading for each move.")
    charges += drafts + in_turn(sorted(due, key=itemgetter(0)), provider)
    now = max(each.ended for each in charges)
    return Timed(
        charges + [provider.charge(each, now) for each in calls.after], min(arrived.values(), default=0)
    )


def in_turn(due: Sequence[tuple[float, Body]], provider: Provider) -> list[Charge]:
    """Where the gateway has marked a shared prefix, it gives the first call a head start."""
    if not due:
        return []
    (began, request), *later = due
    first, go = provider.charge(request, began), began
    if first.read >= FEWEST_TOKENS and re.search("cache_control|prompt_cache_key", json.dumps(request)):
        heard = first.has_read if request.get("stream") else first.ended
        go = min(heard, began + head_start(estimate_tokens(text_of(request))))
    return [first, *(provider.charge(each, max(at, go)) for at, each in later)]


def dollars(charges: Sequence[Charge]) -> float:
    return sum(each.dollars for each in charges)


def report(model: str, baseline: Timed, tieout: Timed, one_headline: Timed) -> None:
    theirs, ours, next_day = baseline.charges, tieout.charges, one_headline.charges
    print(f"\n{model}\n\n| Calls | Tokens in | Of those, cached | Tokens out | Dollars | Last ends at |")
    print("|---" * 6 + "|")
    kinds = {kind: [each for each in ours if each.kind == kind] for kind in ("draft", "reader", "chair")}
    for name, charges in {"baseline": theirs, **kinds, "one new headline": next_day}.items():
        read, cached, written = (sum(each[at] for each in charges) for at in (1, 2, 3))
        cost, ended = dollars(charges), max(each.ended for each in charges)
        print(
            f"| {len(charges)}, {name} | {read:,} | {cached:,} | {written:,} | {cost:.3f} | {ended:.0f} s |"
        )
    seconds = max(each.ended for each in theirs)
    ratios = {
        "dollars": dollars(ours) / dollars(theirs),
        "dollars with no reader or chair": dollars(kinds["draft"]) / dollars(theirs),
        "time": max(each.ended for each in ours) / seconds,
        "first draft": tieout.first_draft / seconds,
        "dollars for one new headline": dollars(next_day) / dollars(theirs),
    }
    print("\nTimes the baseline's:", "; ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="Markdown or text, to fill the briefs with")
    parser.add_argument("--models", nargs="+", default=MODELS)
    arguments = parser.parse_args()
    os.environ |= {"OPENAI_API_KEY": "stand-in", "ANTHROPIC_API_KEY": "stand-in"}
    briefs = long_briefs("\n".join(each.read_text("utf-8") for each in arguments.files))
    with ModelServer(respond) as server:
        for model in arguments.models:
            recorder = Recorder(server, model)
            theirs = recorder.baseline(briefs)
            ours, stored_run = recorder.tieout(briefs)
            next_day, _ = recorder.tieout(with_headline(briefs, HEADLINE), stored_run)
            report(model, *(timed(calls, model) for calls in (theirs, ours, next_day)))


if __name__ == "__main__":
    main()
