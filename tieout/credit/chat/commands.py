"""The exact commands, which need no model."""

import re
from contextlib import suppress

from tieout.credit.agents import COMPLIANCE_ADVISOR, PROCESS_ANALYST
from tieout.credit.chat import actions
from tieout.credit.chat.actions import Action, Ask, Change, Draft, Enter, Reply, TakeStep, WhatIf
from tieout.credit.context import Context
from tieout.credit.deal import entry_for, known_term
from tieout.credit.writing.records import Section
from tieout.errors import InputError
from tieout.evidence import figures_in

# Case, punctuation, "the", "this" and "please" do not count.
_NAMES: list[tuple[str, Action]] = [
    ("proceed, yes", actions.Proceed()),
    ("approve", actions.Approve()),
    ("no, wait", Reply(text="Understood. I will wait, and nothing has changed.")),
    ("help", Reply()),
    ("undo", actions.Undo()),
    ("adopt, adopt it", actions.Adopt()),
    ("analyze, analyse, analyze deal, analyse deal", TakeStep(do="analyze_deal")),
    ("discover requirements", TakeStep(do="discover_requirements")),
    ("check compliance", TakeStep(do="check_compliance")),
    ("generate structure", TakeStep(do="generate_structure")),
    ("draft next section", Draft(which="next")),
    ("draft all sections", Draft(which="remaining")),
    ("redraft all sections", Draft(which="all")),
    ("show log", actions.ShowLog()),
]
COMMANDS = {name: action for names, action in _NAMES for name in names.split(", ")}

_ASK = rf"(?is)ask ({PROCESS_ANALYST}|{COMPLIANCE_ADVISOR})"
_DRAFT = r"(?is)(?:re)?draft (?:the )?"
_VALUE = re.compile(r"(?i)(?:the )?(.{1,80}?)(?: is | ?[:=] ?)(.+?)\.?")


def command(text: str, context: Context) -> Action | None:
    """What the whole message is a command for, if it can mean nothing else."""
    text = " ".join(text.split())
    words = [
        word for word in re.findall(r"[^\s.,!]+", text.casefold()) if word not in ("the", "this", "please")
    ]
    if action := COMMANDS.get(" ".join(words)):
        return action
    entry = _entry(text, context)
    if entry and _is_one_figure(entry):
        return entry
    return _what_if(text, context) or _question(text, ": ?") or _draft(text, ": ?", context)


def loose_command(text: str, context: Context) -> Action | None:
    """The same forms with free words after them, which a hosted model reads better than code does."""
    text = " ".join(text.split())
    if action := _question(text, ",? ") or _draft(text, "[,:] ?(?:and )?", context):
        return action
    return Ask(agent=PROCESS_ANALYST, question=text) if text.endswith("?") else _entry(text, context)


def section_named(name: str, context: Context) -> Section | None:
    """The section with that title, or the only one whose title has those words."""
    name, titles = name.strip().casefold(), {each.title.casefold(): each for each in context.sections}
    named = [section for title, section in titles.items() if f" {name} " in f" {title} "]
    return titles.get(name) or (named[0] if len(named) == 1 else None)


def _is_one_figure(entry: Enter) -> bool:
    return [figure.words for figure in figures_in(entry.value)] == [entry.value]


def _what_if(text: str, context: Context) -> WhatIf | None:
    """As "what if the amount is 1.5m and the tenor is 10 years?"."""
    if not (match := re.fullmatch(r"(?i)what if:? (.+?)[?.]?", text)):
        return None
    entries = [_entry(each, context) for each in re.split(r",? and |[,;] ", match[1])]
    changes = tuple(
        Change(label=each.label, value=each.value) for each in entries if each and _is_one_figure(each)
    )
    return WhatIf(changes=changes) if len(changes) == len(entries) else None


def _question(text: str, joint: str) -> Ask | None:
    if not (match := re.fullmatch(rf"{_ASK}{joint}(.+)", text)):
        return None
    is_on_the_deal = match[1].casefold() == PROCESS_ANALYST.casefold()
    return Ask(agent=PROCESS_ANALYST if is_on_the_deal else COMPLIANCE_ADVISOR, question=match[2])


def _draft(text: str, joint: str, context: Context) -> Draft | None:
    match = re.fullmatch(rf"{_DRAFT}(.+?)(?: section)?(?:{joint}(.*)|\.)?", text)
    section = section_named(match[1], context) if match else None
    return Draft(titles=(section.title,), instruction=match[2] or "") if match and section else None


def _entry(text: str, context: Context) -> Enter | None:
    required = {each.name.casefold() for each in context.requirements or ()}
    if (match := _VALUE.fullmatch(text)) and (known_term(match[1]) or match[1].casefold() in required):
        with suppress(InputError):
            entry_for(match[1], match[2])
            return Enter(label=match[1], value=match[2])
    return None
