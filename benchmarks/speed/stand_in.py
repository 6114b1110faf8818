"""A model that answers each persona with the three moves that it really wrote for the example."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.model_server import Body, Response
from tests.replies import persona_in

EXAMPLE = Path(__file__).parents[2] / "examples/AAPL"


@dataclass
class StandIn:
    seconds: float
    down_for: str = ""
    """The persona whose calls are refused."""

    def __call__(self, request: Body) -> Response:
        persona = persona_in(request)
        if persona == self.down_for:
            return Response("The request was refused.", status=400)
        return Response(replies()[persona], stall=self.seconds)


@cache
def replies() -> dict[str, str]:
    papers = json.loads((EXAMPLE / "output/workpapers.json").read_bytes())
    moves = [_as_replied(paper) for paper in papers["moves"].values()]
    return {
        persona["name"]: json.dumps({"moves": moves[3 * seat : 3 * seat + 3]})
        for seat, persona in enumerate(papers["personas"])
    }


def _as_replied(paper: Body) -> Body:
    text = paper["text"]
    situation, plan, why_this_level = text["paragraphs"]
    return {
        "level": text["level"],
        "evidence": [passage["id"] for passage in paper["passages"]],
        "situation": situation,
        "plan": plan,
        "title": text["title"],
        "why_this_level": why_this_level,
        "downsides": text["downsides"],
    }
