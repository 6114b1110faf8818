"""What a clause can be taken for, and the step that its words name."""

from typing import Literal, NamedTuple, cast

from tieout.credit.context import Intent
from tieout.credit.intents.clauses import Clause
from tieout.credit.intents.reading import Wish
from tieout.credit.intents.words import vocabulary

# "no" alone may be followed by a request; "manners" and "unknown" ask for nothing.
Kind = Wish | Literal["no", "manners", "unknown"]

VERBS = (
    "run",
    "make",
    "show",
    "test",
    "analyse",
    "read",
    "write",
    "edit",
    "mention",
    "plan",
    "go",
    "ask",
    "enquire",
)
STEP_NOUNS = ("analysis", "requirements", "compliance", "structure", "log")


class Sense(NamedTuple):
    kind: Kind
    sure: bool = True


def step_in(clause: Clause, rules: Literal["steps", "guesses"] = "steps") -> Intent | None:
    for intent, rule in vocabulary()[rules]:
        if all(tag[1:] not in clause.tags if tag[0] == "-" else tag in clause.tags for tag in rule.split()):
            return cast("Intent", intent)
    return None


def hints_at_step(clause: Clause) -> bool:
    on_this_deal = clause.has("this", "deal") or any(word.text in ("we", "us") for word in clause.words)
    return clause.has("information", "pack", "pack_part", "agents") or (clause.has("rules") and on_this_deal)
