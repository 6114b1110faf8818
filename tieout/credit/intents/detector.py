"""Puts a message's clauses together into one reading, and asks the model where the rules are in doubt."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import NamedTuple, cast, get_args

from tieout.credit.context import Intent
from tieout.credit.intents.clauses import Clause, clauses
from tieout.credit.intents.entries import entry_in
from tieout.credit.intents.questions import addressed, is_question, query
from tieout.credit.intents.reading import Reading, Wish
from tieout.credit.intents.rules import sense_of
from tieout.credit.intents.sections import drafting
from tieout.credit.intents.sense import VERBS, Kind
from tieout.models import Model, UnfitReply

SHOWN_TO_MODEL = 400
_STEPS = get_args(Intent)
_REQUESTS = (*_STEPS, "enter_value")
# What a user may want while refusing the next step.
_ASIDES = ("enter_value", "query_agent", "show_communication")
_CHOICES: dict[str, Wish] = {
    "analyse": "analyze_deal",
    "requirements": "discover_requirements",
    "compliance": "check_compliance",
    "outline": "generate_structure",
    "draft": "draft_section",
    "rewrite": "draft_section",
    "question": "query_agent",
    "log": "show_communication",
    "yes": "proceed",
    "wait": "hold",
    "value": "enter_value",
    "other": "help",
}


class _Part(NamedTuple):
    clause: Clause
    kind: Kind
    sure: bool


def detect(text: str, model: Model | None, sections: Sequence[str] = ()) -> Reading:
    """With no model, wording in doubt gets the rules' best guess, but never approves or enters anything."""
    cut = list(clauses(text, sections))
    reading, sure = _by_rules(_parts(cut), sections)
    if not sure or (reading.intent in _STEPS and reading.intent not in _ASIDES and any(map(_defers, cut))):
        reading = _in_doubt(reduce(Clause.joined, cut), reading, model, sections)
    hedged = any(each.follows("after") or each.follows("before") or each.has("suppose") for each in cut)
    return (
        reading.model_copy(update={"intent": "hold"}) if reading.intent == "proceed" and hedged else reading
    )


def _defers(clause: Clause) -> bool:
    """As "once the valuation arrives", which is no step that we could take first."""
    return clause.follows("after") and sense_of(clause).kind not in _STEPS


def _in_doubt(message: Clause, guess: Reading, model: Model | None, sections: Sequence[str]) -> Reading:
    if model:
        with suppress(UnfitReply):
            return _by_model(message, guess, model, sections)
    return Reading(intent="help") if guess.intent in ("proceed", "enter_value") else guess


def _parts(cut: list[Clause]) -> list[_Part]:
    parts: list[_Part] = []
    for clause in cut:
        part = _Part(clause, *sense_of(clause))
        if parts and _continues(parts[-1], part):
            whole = parts[-1].clause.joined(clause)
            parts[-1] = parts[-1]._replace(clause=whole) if parts[-1].sure else _Part(whole, *sense_of(whole))
        elif parts and part.kind == "query_agent" and _sets_scene(parts[-1]) and not addressed(clause):
            parts[-1] = part._replace(clause=parts[-1].clause.joined(clause))
        elif clause.follows("before") and part.kind in _STEPS:
            parts.append(part._replace(kind="hold", sure=True))
        elif parts and (clause.follows("because") or clause.follows("before")):
            continue
        elif parts and clause.joints and clause.joints[0].has("after"):
            parts.insert(-1, part)
        else:
            parts.append(part)
    return parts


def _continues(earlier: _Part, part: _Part) -> bool:
    """Whether a clause is only more of the question, instruction, value or refusal before it."""
    clause, by_and = part.clause, [joint.text for joint in part.clause.joints] == ["and"]
    own_step = part.kind in _STEPS and part.sure and clause.has(*VERBS)
    if part.kind == "manners":
        return False
    if earlier.kind == "query_agent":
        spoken_to = addressed(earlier.clause)
        unasked = spoken_to is not None and not spoken_to[1].words
        return unasked or not (
            (own_step and part.kind != "query_agent") or (part.kind == "hold" and part.sure)
        )
    if earlier.kind == "draft_section":
        return part.kind not in ("query_agent", "enter_value") and (
            part.kind == "draft_section" or not own_step
        )
    if earlier.kind == "show_communication":
        return by_and and not own_step
    if earlier.kind == "enter_value":
        return not part.sure and by_and and not clause.has(*VERBS)
    if earlier.kind in _STEPS:
        return part.kind == "query_agent" and not is_question(clause) and not clause.has(*VERBS, "agent")
    return earlier.kind == "hold" and by_and and not clause.has(*VERBS)


def _sets_scene(earlier: _Part) -> bool:
    """In "assuming a rate of 6%, what is the DSCR?" the rate is part of the question, and no value to record."""
    return earlier.clause.words[0].has("suppose") or (not earlier.sure and earlier.kind != "hold")


def _by_rules(parts: list[_Part], sections: Sequence[str]) -> tuple[Reading, bool]:
    refused = any(part.kind == "hold" and part.sure for part in parts)
    balks = bool(parts) and parts[0].clause.words[0].has("no")
    # After "no" or "not yet", "I need to read it first" is the reason, and no request.
    reasons = [part for part in parts if (refused or balks) and _is_own_task(part)]
    asked = [part for part in parts if part.kind in _REQUESTS and part not in reasons]
    if plain := [part for part in asked if part.sure]:
        return _combined(plain, sections), True
    kinds = [part.kind for part in parts]
    if refused or any(part.clause.has("read") for part in reasons):
        return Reading(intent="hold"), True
    if (
        balks
        and not any(part.kind in _ASIDES or part.clause.has("edit") for part in asked)
        and (asked or reasons)
    ):
        return Reading(intent="hold"), False
    if asked:
        return _combined(asked[:1], sections), False
    sure = all(part.sure for part in parts)
    overruled = any(part.kind == "proceed" and part.clause.has("go") for part in parts)
    if "hold" in kinds or ("no" in kinds and not overruled):
        return Reading(intent="hold"), sure
    return Reading(intent="proceed" if "proceed" in kinds and "help" not in kinds else "help"), sure


def _is_own_task(part: _Part) -> bool:
    complains = (
        part.clause.has("duty")
        and not part.clause.has("polite")
        and part.kind in ("analyze_deal", "generate_structure")
    )
    return (part.clause.has("speaker") or complains) and part.kind not in _ASIDES


def _combined(parts: list[_Part], sections: Sequence[str]) -> Reading:
    """Values come first, wherever they stand: the steps are to use them."""
    entries = [
        (entry.label, entry.value)
        for part in parts
        if part.kind == "enter_value" and (entry := entry_in(part.clause))
    ]
    steps = {part.kind: part for part in parts if part.kind in _STEPS}
    fields: dict[str, object] = {}
    if "query_agent" in steps:
        fields |= query(steps["query_agent"].clause).model_dump(exclude_unset=True)
    if "draft_section" in steps:
        fields |= drafting(steps["draft_section"].clause, sections).model_dump(exclude_unset=True)
    if entries:
        fields |= {"entries": entries}
    intent, *then = [*(["enter_value"] if entries else []), *steps] or ["help"]
    return Reading.model_validate(fields | {"intent": intent, "then": then})


def _by_model(message: Clause, guess: Reading, model: Model, sections: Sequence[str]) -> Reading:
    """The model only picks the intent. Sections, questions and values are still cut from the message by code."""
    grammar = "root ::= " + " | ".join(f'"{choice}"' for choice in _CHOICES)
    shown = " ".join(message.message.split())[:SHOWN_TO_MODEL]
    choice = model.ask_text(
        "credit/intent", _choice, max_tokens=8 if model.small else 1000, grammar=grammar, message=shown
    )
    intent = _CHOICES[choice]
    if intent == guess.intent:
        reading = guess
    elif intent in _REQUESTS:
        reading = _combined([_Part(message, cast("Kind", intent), True)], sections)
    else:
        reading = Reading(intent="hold" if intent == "proceed" and message.has("not", "wait") else intent)
    rewrite = {"redraft": True, "instruction": message.text} if choice == "rewrite" else {}
    return reading.model_copy(update={"by_model": True, **rewrite})


def _choice(reply: str) -> str:
    named = {
        word
        for word in re.findall(r"[a-z]+", reply.lower().replace("analyze", "analyse"))
        if word in _CHOICES
    }
    [choice] = named
    return str(choice)
