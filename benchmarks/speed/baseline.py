"""The obvious alternative: a LangGraph `Send` fan-out over five LiteLLM calls, with no cache, checks or history.

It imports nothing of tieout's. As a careful user would, it asks for structured output, puts the briefs before
the persona so that a provider can cache them, and lets LiteLLM retry.

    python baseline.py TICKER F1 F2 PERSONAS MODEL API_BASE OUT
"""

import operator
import sys
from pathlib import Path
from typing import Annotated, Literal, TypedDict

import litellm
import yaml
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send
from pydantic import BaseModel

LEVELS = ("low", "medium", "high")


class Downside(BaseModel):
    risk: str
    mitigation: str


class Move(BaseModel):
    level: Literal["low", "medium", "high"]
    evidence: list[str]
    situation: str
    plan: str
    title: str
    why_this_level: str
    downsides: list[Downside]


class Moves(BaseModel):
    moves: list[Move]


class Job(TypedDict):
    ticker: str
    briefs: str
    model: str
    api_base: str


class Assignment(Job):
    seat: int
    persona: dict[str, str]


class State(Job):
    personas: list[dict[str, str]]
    out: Path
    documents: Annotated[list[tuple[int, str]], operator.add]


def fan_out(state: State) -> list[Send]:
    return [Send("analyst", {**state, "seat": n, "persona": p}) for n, p in enumerate(state["personas"])]


def analyst(state: Assignment) -> dict[str, list[tuple[int, str]]]:
    name, outlook = state["persona"]["name"], state["persona"]["system_prompt"]
    task = f"Propose a low-, a medium- and a high-risk move for {state['ticker']}. Cite F1 and F2."
    response = litellm.completion(
        model=state["model"],
        api_base=state["api_base"],
        messages=[
            {"role": "user", "content": f"{state['briefs']}\n\nYou are the {name}.\n{outlook}\n\n{task}"}
        ],
        response_format=Moves,
        num_retries=2,
    )
    moves = Moves.model_validate_json(response.choices[0].message.content).moves
    return {"documents": [(3 * state["seat"] + LEVELS.index(m.level) + 1, render(m, name)) for m in moves]}


def render(move: Move, author: str) -> str:
    downsides = [f"- {each.risk} (mitigation: {each.mitigation})" for each in move.downsides]
    head = [f"# [{move.level}] {move.title}", f"**Agent:** {author}"]
    return "\n\n".join([*head, move.situation, move.plan, move.why_this_level, *move.evidence, *downsides])


def reduce(state: State) -> None:
    state["out"].mkdir(parents=True, exist_ok=True)
    for number, text in state["documents"]:
        (state["out"] / f"m{number}.md").write_text(text, "utf-8")


def main(ticker: str, f1: str, f2: str, personas: str, model: str, api_base: str, out: str) -> None:
    graph = StateGraph(State).add_node(analyst).add_node(reduce)
    graph.add_conditional_edges(START, fan_out, ["analyst"]).add_edge("analyst", "reduce").add_edge(
        "reduce", END
    )
    graph.compile().invoke(
        {
            "ticker": ticker,
            "briefs": f"# F1\n{Path(f1).read_text('utf-8')}\n# F2\n{Path(f2).read_text('utf-8')}",
            "personas": yaml.safe_load(Path(personas).read_bytes()),
            "model": model,
            "api_base": api_base,
            "out": Path(out),
            "documents": [],
        },
        {"max_concurrency": 5},
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
