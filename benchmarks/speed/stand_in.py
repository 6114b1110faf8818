"""A model that gives each persona the moves that a strong model wrote for the example, and plays reader and chair."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from benchmarks.folders import briefs_in
from tests.model_server import Body, Response
from tests.replies import LEVELS, NAMES
from tieout.strategy.reply import parse_reply
from tieout.strategy.review import review
from tieout.strategy.stored_run import sources_of

EXAMPLE = Path(__file__).parents[2] / "examples/AAPL"

Kind = Literal["draft", "revisit", "reader", "chair", "signposts"]
# By a field that only its reply has. The order matters: a revisit has moves too.
_KINDS: dict[str, Kind] = {
    "decisions": "revisit",
    "moves": "draft",
    "sentences": "reader",
    "short_list": "chair",
    "observations": "signposts",
}
_WHY_KEPT = "The day's one new headline does not bear on the evidence, the plan or the sizing of this move."


@dataclass
class StandIn:
    """For a run with no reader. Each call takes the same time, and no move needs a repair."""

    seconds: float
    down_for: str = ""
    """The persona whose calls are refused."""

    def __call__(self, request: Body) -> Response:
        if (persona := persona_of(request)) == self.down_for:
            return Response("The request was refused.", status=400)
        return Response(_passing_the_rules(persona), stall=self.seconds)


@cache
def _passing_the_rules(persona: str) -> str:
    """The persona's moves with no sizing, and without the figures that only a reader can confirm."""
    sources, moves = sources_of(briefs_in(EXAMPLE)), []
    for move in map(json.dumps, _moves(persona, sized=False)):
        [draft] = parse_reply(move, cut_off=False).values()
        for flagged in review(draft, sources).unsupported:
            move = move.replace(flagged.text, "some")
        moves.append(json.loads(move))
    return json.dumps({"moves": moves})


def schema_of(request: Body) -> Body:
    """In OpenAI's form of a request, or Anthropic's."""
    if "response_format" in request:
        return request["response_format"]["json_schema"]["schema"]
    return (request.get("output_format") or request["output_config"]["format"])["schema"]


def blocks_of(request: Body) -> list[Body]:
    contents = [request.get("system", []), *(each["content"] for each in request["messages"])]
    return [block for each in contents for block in ([{"text": each}] if isinstance(each, str) else each)]


def text_of(request: Body) -> str:
    return "".join(block["text"] for block in blocks_of(request))


def kind_of(request: Body) -> Kind:
    return next(kind for name, kind in _KINDS.items() if name in schema_of(request)["properties"])


def persona_of(request: Body) -> str:
    return next(name for name in NAMES if f"You are the {name}" in text_of(request))


def reply_to(request: Body) -> str:
    reply: Body
    match kind_of(request):
        case "draft":
            reply = {"moves": _moves(persona_of(request), sized="sizing" in json.dumps(schema_of(request)))}
        case "revisit":
            kept = [{"level": level, "decision": "keep", "why": _WHY_KEPT} for level in LEVELS]
            reply = {"decisions": kept, "moves": []}
        case "reader":
            reply = _reading(text_of(request))
        case "chair":
            reply = _papers()["minutes"]["ruling"]
        case "signposts":
            reply = {"observations": []}
    return _compact(reply)


def written_with_each_move(request: Body) -> dict[str, str]:
    """By a move's title, the reply as far as that move's end."""
    moves = json.loads(reply_to(request))["moves"]
    return {move["title"]: _compact({"moves": moves[:count]}) for count, move in enumerate(moves, 1)}


def unnumbered(request: Body) -> str:
    """A reader's prompt, without the numbers of the text's figures and sentences."""
    return re.sub(r"⟦S\d+⟧ |⟦\d+: |⟧", "", text_of(request))


def _compact(reply: Body) -> str:
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


@cache
def _papers() -> Body:
    return json.loads((EXAMPLE / "output/workpapers.json").read_bytes())


def _moves(persona: str, sized: bool) -> list[Body]:
    at = len(LEVELS) * NAMES.index(persona)
    return [_move(paper, sized) for paper in list(_papers()["moves"].values())[at : at + len(LEVELS)]]


def _move(paper: Body, sized: bool) -> Body:
    text = paper["text"]
    situation, *plan, why_this_level = text["paragraphs"]
    return {
        "level": text["level"],
        "evidence": [passage["id"] for passage in paper["passages"]],
        "situation": situation,
        "plan": "\n\n".join(plan),
        "title": text["title"],
        "why_this_level": why_this_level,
        "downsides": text["downsides"],
        **({"sizing": text["sizing"], "signpost": text["signpost"]} if sized else {}),
    }


def _reading(prompt: str) -> Body:
    """Finds no fault: a figure is stated if a passage has it, and assumed if none does."""
    sources, _, text = prompt.partition("<sources>")[2].partition("</sources>")
    passages = re.findall(r"\[(F\d\.\d+)\] ([^\[]*)", sources)

    def answer(number: str, figure: str) -> Body:
        whole = re.compile(rf"(?<![\d.$]){re.escape(figure)}(?!\d)")
        found = next(({"passage": id, "quote": figure} for id, words in passages if whole.search(words)), {})
        return {"stated" if found else "assumed": int(number), **found}

    return {
        "figures": [answer(*each) for each in re.findall(r"⟦(\d+): (.*?)⟧", text)],
        "sentences": [{"opinion": int(each)} for each in re.findall(r"⟦S(\d+)⟧", text)],
    }
