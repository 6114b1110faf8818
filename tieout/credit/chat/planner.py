"""Turns a message into actions: an exact command by code, and anything else by one model call."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple, get_args

from tieout.credit import agenda
from tieout.credit.agents import COMPLIANCE_ADVISOR, PROCESS_ANALYST
from tieout.credit.chat import actions
from tieout.credit.chat.actions import Action
from tieout.credit.chat.commands import COMMANDS, command, loose_command
from tieout.credit.context import Context
from tieout.credit.links import unlinked
from tieout.evidence import figures_in
from tieout.models import Model
from tieout.record import Record
from tieout.text.markup import plain

_TURNS_SHOWN, _MOST_ACTIONS = 4, 20
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# What the embedded model picks from, with the command that each stands for.
_CHOICES = {
    "analyse": "analyze",
    "requirements": "discover requirements",
    "compliance": "check compliance",
    "outline": "generate structure",
    "draft": "draft next section",
    "log": "show log",
    "yes": "proceed",
    "other": "help",
}


class Plan(NamedTuple):
    actions: Sequence[Action]
    guessed: bool = False
    """The embedded model chose them, so none that changes anything is taken without a yes."""


class _Actions(Record):
    actions: list[actions.Spoken]


def plan(
    text: str, context: Context, rules: Mapping[str, str], model: Model, files: Sequence[str] = ()
) -> Plan:
    """`context` holds the turns before this one, and `files` came with it. `rules` describes the policy's, by id."""
    if exact := command(text, context):
        return Plan([exact])
    if model.small:
        if loose := loose_command(text, context):
            return Plan([loose], guessed=isinstance(loose, actions.Enter))
        return Plan([_picked(text, model)], guessed=True)
    turns = context.turns[-_TURNS_SHOWN:]
    reply = model.ask(
        "chat/actions",
        _Actions,
        max_tokens=2000,
        check=partial(_check, " ".join([*(turn.text for turn in turns), text]), context),
        kinds=[_described(kind) for kind in get_args(actions.Spoken)],
        context=context,
        standing=partial(agenda.standing, context),
        awaiting=[agenda.name_of(each) for each in agenda.up_for_approval(context)],
        suggestion=agenda.suggestion(context),
        terms=context.analysis.terms if context.analysis else (),
        rules=rules,
        turns=[(turn.text, plain(unlinked(turn.response))) for turn in turns],
        files=files,
        message=text,
    )
    return Plan(reply.actions)


def _described(kind: type[Record]) -> tuple[str, list[str], str]:
    names = " | ".join(get_args(kind.model_fields["do"].annotation))
    return names, [name for name in kind.model_fields if name != "do"], " ".join(str(kind.__doc__).split())


def _check(said: str, context: Context, reply: _Actions) -> None:
    """No number comes from the model: a value must be the analyst's own words."""
    if not 0 < len(reply.actions) <= _MOST_ACTIONS:
        raise ValueError(f"Give 1 to {_MOST_ACTIONS} actions.")
    words, numbers = " ".join(said.casefold().split()), set(_NUMBER.findall(said))
    supposed = [
        change for each in reply.actions if isinstance(each, actions.WhatIf) for change in each.changes
    ]
    for action in (*reply.actions, *supposed):
        match action:
            case actions.Enter(value=value) | actions.Change(value=value) | actions.CorrectLimit(value=value):
                is_copied = " ".join(value.casefold().split()) in words and not _is_clipped(value, said)
                if not is_copied or set(_NUMBER.findall(value)) - numbers:
                    raise ValueError(
                        f'The analyst did not write "{value}". Copy their words, or ask with a reply.'
                    )
            case actions.AddLimit(words=text) | actions.Reply(text=text):
                # A name, a title or an id may hold digits.
                names = [*(each.name for each in context.papers), *(each.title for each in context.sections)]
                own = set(re.findall(rf"(?<![\w.,]){_NUMBER.pattern}", text))
                if own := own - numbers - set(_NUMBER.findall(" ".join(names))):
                    raise ValueError(
                        f"The analyst did not write {', '.join(sorted(own))}. Use no figure of yours."
                    )


def _is_clipped(value: str, said: str) -> bool:
    """Whether a figure has lost its scale or its sign, as the "12" of "12 million" has."""
    typed = [end for figure in figures_in(said) for end in (figure, figure.upto) if end]
    return any(
        (meant := {each.value for each in typed if each.digits == figure.digits})
        and figure.value not in meant
        for figure in figures_in(value)
    )


def _picked(text: str, model: Model) -> Action:
    choices = [*_CHOICES, "question", "rules", "wait"]

    def read(reply: str) -> str:
        return choices[choices.index(reply.strip())]

    grammar = "root ::= " + " | ".join(f'"{choice}"' for choice in choices)
    choice = model.ask_text("chat/choice", read, max_tokens=8, grammar=grammar, message=text[:400])
    if choice in ("question", "rules"):
        return actions.Ask(agent=COMPLIANCE_ADVISOR if choice == "rules" else PROCESS_ANALYST, question=text)
    return COMMANDS[_CHOICES.get(choice, choice)]
