"""A model that answers each of the credit desk's prompts soundly, on any deal: `ModelServer(respond)`."""

import json
import re

from tests.credit import chat_stand_in
from tests.model_server import Body, prompt_of

# Words that only that prompt holds.
_PROMPTS = {
    **chat_stand_in.PROMPTS,
    "limits": "Figures from a bank's lending policy",
    "needs": "These requirements for approval are listed already",
    "points": "give the lender's view of this deal",
    "scope": "A bank's policy sets limits under each",
    "terms": "Find these terms of the proposed loan",
}
_PASSAGE = re.compile(r"^\[([A-Z]+\d*\.\d+)\] (?:\S+\.\w{2,4}: )?(.+)$", re.M)


def kind_of(body: Body) -> str:
    return next((kind for kind, words in _PROMPTS.items() if words in prompt_of(body)), "")


def respond(body: Body) -> str:
    prompt = prompt_of(body)
    match kind_of(body):
        case kind if kind in chat_stand_in.PROMPTS:
            return chat_stand_in.respond(kind, prompt)
        case "points":
            found = {"strengths": "occupancy lease equity revenue", "risks": "largest competing risk"}
            return json.dumps({side: _bearing_on(words, prompt)[:2] for side, words in found.items()})
        case "scope":
            return json.dumps({"answers": ["unclear"] * len(re.findall(r'^\d+\. "', prompt, re.M))})
        case _:
            return json.dumps({"terms": [], "requirements": [], "limits": []})


def _bearing_on(words: str, prompt: str) -> list[str]:
    """The prompt's passages that share words with these, the closest first, each as a cited sentence."""
    wanted = set(re.findall(r"\w{4,}", words.lower())) - {"what", "which", "does", "covers"}
    shared = {
        f"{text.split('. ')[0].rstrip('.')} ({id}).": len(wanted & set(re.findall(r"\w+", text.lower())))
        for id, text in _PASSAGE.findall(prompt)
    }
    return sorted(filter(shared.__getitem__, shared), key=lambda sentence: -shared[sentence])
