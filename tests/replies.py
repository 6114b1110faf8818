"""Two small briefs on a fictional company, and a stand-in model's replies about them."""

import json
import re

from tests.model_server import prompt_of

NAMES = [
    "Conservative Strategist",
    "Growth Hacker",
    "Operations Expert",
    "Market Contrarian",
    "Stakeholder Diplomat",
]
LEVELS = ["low", "medium", "high"]

F1 = """# Kestrel Pumps: financial brief

## Revenue

Revenue was $840 million in FY2025, up from $700 million in FY2024.

## Cash

- Free cash flow was $96 million in FY2025.
- Total debt was $310 million at the end of FY2025.

| In millions | FY2025 | FY2024 |
|---|---|---|
| Net income | $77 | $61 |
"""
F2 = """# Trends

## News

Water utilities are bringing pump replacements forward, and lead times have doubled.
"""
QUOTE_F1 = "Free cash flow was $96 million in FY2025."
QUOTE_F2 = "Water utilities are bringing pump replacements forward, and lead times have doubled."
RIGHT = "Revenue was $840 million in FY2025."
WRONG = "Revenue was $480 million in FY2025."


def move(level, title="Expand the foundry", fact=RIGHT, quotes=(("F1", QUOTE_F1), ("F2", QUOTE_F2))):
    evidence = "\n".join(f'- {source}: "{quote}"' for source, quote in quotes)
    return f"""## [{level.upper()} RISK] Move: {title}

### Reasoning
{fact} Demand outruns the foundry.

We propose to spend $40 million on a second casting line.

That is a {level} risk for a company with this order book.

### Supporting Evidence
{evidence}

### Potential Downsides
- Orders may slow (mitigation: build in two stages)
"""


def reply(*moves):
    return "---\n" + "---\n".join(moves) + "---\n"


def said(text, status="answered", outcome="stands"):
    """An answer, or a side of a debate."""
    return json.dumps({"paragraphs": text.split("\n\n"), "status": status, "outcome": outcome})


def persona_in(body, names=NAMES):
    [name] = [name for name in names if name in prompt_of(body)]
    return name


def is_repair(body):
    return "needs repair" in prompt_of(body)


def levels_asked(body):
    asked = prompt_of(body).partition("Your last reply to this could not be used.")[0]
    return re.findall(r"(low|medium|high)-risk move", asked.strip().splitlines()[-1])


def sound(body):
    """Three sound moves, titled after the persona that was asked."""
    asked = re.search(r"^You are the (.+)\.$", prompt_of(body), re.MULTILINE)
    name = asked[1] if asked else "Nobody"
    return reply(*(move(level, f"{name}'s {level} move") for level in LEVELS))
