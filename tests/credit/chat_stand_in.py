"""Sound replies to the prompts of the orchestrator, the agents, Writer and the reader, on any deal."""

import json
import re

# Words that only that prompt holds.
PROMPTS = {
    "actions": "The analyst's message:",
    "answer": "Answer the question from these documents alone",
    "draft": "Write one to three short paragraphs",
    "outline": "Code places these exhibits",
    "questions": "you may put questions to your colleagues",
    "reader": "⟦S1⟧",
}
QUESTIONS = [
    {"agent": "ProcessAnalyst", "question": "Who is the largest tenant?"},
    {"agent": "ComplianceAdvisor", "question": "Who may approve an exception?"},
]
_STEPS = {
    "analy": {"do": "analyze_deal"},
    "requirements": {"do": "discover_requirements"},
    "compliance": {"do": "check_compliance"},
    "structure": {"do": "generate_structure"},
    "go on": {"do": "proceed"},
}
_PASSAGE = re.compile(r"\[([A-Z]+\d*\.\d+)\] (.+?)(?= \[[A-Z]+\d*\.\d+\] |$)", re.M)


def respond(kind: str, prompt: str) -> str:
    match kind:
        case "actions":
            reply = {"actions": _actions(prompt.rpartition("message: ")[2].strip()[1:-1])}
        case "answer":
            found = _bearing_on(prompt.rpartition("Question:")[2], prompt, 1)
            reply = {"found": bool(found), "answer": " ".join(found.values()), "passages": list(found)}
        case "draft":
            about = prompt.rpartition("credit pack:")[2].partition("\n\n")[0]
            found = _bearing_on(f"{about} loan tenant", prompt, 2)
            reply = {"text": " ".join(found.values()), "passages": list(found)}
        case "outline":
            listed = re.findall(r"^(?:## )?\d+\. \**([^:*\n]+)\**:? ?(.*)", prompt, re.M)
            reply = {"sections": [{"title": title, "description": covers} for title, covers in listed]}
        case "questions":
            reply = {"questions": QUESTIONS}
        case _:
            reply = proofs(prompt)
    return json.dumps(reply)


def proofs(prompt: str, contradicted: str = "\0") -> dict:
    """A figure is stated where a passage has its very words. A sentence is wrong only if it holds `contradicted`."""
    passages = _PASSAGE.findall(prompt)
    figures = []
    for number, words in dict(re.findall(r"⟦(\d+): (.*?)⟧", prompt)).items():
        found = next(({"passage": id, "quote": words} for id, text in passages if words in text), {})
        figures.append({"stated" if found else "unsupported": int(number), **found})
    sentences = [
        {"contradicted" if contradicted in words else "opinion": int(number)}
        for number, words in dict(re.findall(r"⟦S(\d+)⟧((?:(?!⟦S).)*)", prompt)).items()
    ]
    return {"figures": figures, "sentences": sentences}


def _actions(message: str) -> list[dict]:
    lower = message.lower()
    if asked := re.match(r"Ask (ProcessAnalyst|ComplianceAdvisor) (.+)", message):
        return [{"do": "query_agent", "agent": asked[1], "question": asked[2]}]
    if message.endswith("?"):
        return [{"do": "query_agent", "agent": "ProcessAnalyst", "question": message}]
    if "draft" in lower:
        return [
            {"do": "draft_section", "which": "remaining" if " all " in lower else "next", "instruction": ""}
        ]
    steps = [action for word, action in _STEPS.items() if word in lower and "don't" not in lower]
    return steps or [{"do": "reply", "text": "I have changed nothing."}]


def _bearing_on(words: str, prompt: str, most: int) -> dict[str, str]:
    """By id, the first sentence of each of the passages that share most words with these."""
    wanted = set(re.findall(r"\w{4,}", words.lower())) - {"what", "which", "does", "covers"}
    prose = {
        id: text for id, text in _PASSAGE.findall(prompt) if "|" not in text and "[corrected]" not in text
    }
    shared = {id: len(wanted & set(re.findall(r"\w+", text.lower()))) for id, text in prose.items()}
    best = sorted(filter(shared.__getitem__, shared), key=lambda id: -shared[id])[:most]
    return {id: f"{prose[id].split('. ')[0].rstrip('.')}." for id in best}
