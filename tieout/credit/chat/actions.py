"""All that can be done to a deal, as records. A model, a command and a button each make the same ones.

To add one: write its record here, list it in `Spoken`, and give it a case in `edits.apply` or `Router._do`.
A model is shown each docstring, so they speak of the analyst. They are saved with a deal: fields are only ever added.
"""

from typing import Annotated, Literal

from pydantic import Field

from tieout.credit.writing.records import Section
from tieout.record import Record

StepName = Literal["analyze_deal", "discover_requirements", "check_compliance", "generate_structure"]


class TakeStep(Record):
    """Run a step, or run it again. analyze_deal reads the files for the terms, strengths and risks.
    discover_requirements lists what approval needs and what is missing. check_compliance makes the matrix.
    generate_structure lays out the pack's sections afresh."""

    do: StepName


class Draft(Record):
    """Have Writer draft or redraft. `which` is "named" (those in `titles`), "next", "remaining" (all that are not
    drafted or are out of date) or "all" (the drafted ones again too). `instruction` is what the analyst wants of the
    text, in full, or ""."""

    do: Literal["draft_section"] = "draft_section"
    which: Literal["named", "next", "remaining", "all"] = "named"
    titles: tuple[str, ...] = ()
    instruction: str = ""


class Ask(Record):
    """Put a question to ProcessAnalyst (the deal) or ComplianceAdvisor (the rules, and the deal against them).
    Use it for every question of fact, opinion or arithmetic, IFRS 9 and Basel included.
    `question` must stand alone: spell out
    what "it" or "and last year?" refers to."""

    do: Literal["query_agent"] = "query_agent"
    agent: Literal["ProcessAnalyst", "ComplianceAdvisor"]
    question: str


class ShowLog(Record):
    """Show what the agents have asked each other."""

    do: Literal["show_communication"] = "show_communication"


class Proceed(Record):
    """A plain yes: accept the open offer if there is one, or else approve what awaits approval and take the next step.
    Never for a yes with a condition, a doubt or thanks alone."""

    do: Literal["proceed"] = "proceed"


class Approve(Record):
    """Approve what awaits approval, without taking the next step."""

    do: Literal["approve"] = "approve"


class Reply(Record):
    """Say a sentence or two yourself: to acknowledge a wait or a refusal, to ask what was meant, or to say what the
    desk can and cannot do. It changes and approves nothing. State no fact or figure of the deal, and claim no action.
    """

    do: Literal["reply"] = "reply"
    text: str = ""


class Enter(Record):
    """Record a value that the analyst states as true of the deal, or that fills a requirement. `label` is that of the
    term or requirement, with the year if one is meant. `value` is copied from the analyst's words, with no word more
    than the value needs."""

    do: Literal["enter_value"] = "enter_value"
    label: str
    value: str


class Change(Record):
    label: str
    value: str


class WhatIf(Record):
    """Have code show the limits and key figures before and after a change that the analyst only supposes. Each of
    `changes` is a `label` and a `value`, as for enter_value. It records nothing."""

    do: Literal["what_if"] = "what_if"
    changes: tuple[Change, ...]


class Adopt(Record):
    """Record the values of a what-if that was shown. `scenario` counts from 1; null is the last one."""

    do: Literal["adopt"] = "adopt"
    scenario: int | None = None


class Rename(Record):
    """Give the deal another name in the list of deals and on the pack."""

    do: Literal["rename_deal"] = "rename_deal"
    name: str


class RemoveEntry(Record):
    """Take back one of the analyst's entries, so that the files count again."""

    do: Literal["remove_entry"] = "remove_entry"
    label: str


class CorrectLimit(Record):
    """Change the figure of a limit of the policy. `limit` is its id. `value` is copied from the analyst's words."""

    do: Literal["correct_limit"] = "correct_limit"
    limit: str
    value: str


class StrikeLimit(Record):
    """Strike a rule out of the policy, by its id."""

    do: Literal["strike_limit"] = "strike_limit"
    limit: str


class RestoreLimit(Record):
    """Put a rule that was struck out or corrected back as the policy has it, by its id."""

    do: Literal["restore_limit"] = "restore_limit"
    limit: str


class AddLimit(Record):
    """Add a limit that the policy lacks. `words` is one sentence as a policy would put it, such as "For hotels, the LTV
    must not exceed 55%", with the analyst's own figure."""

    do: Literal["add_limit"] = "add_limit"
    words: str


class CarryOver(Record):
    """Make here a correction that the analyst made in another edition of the policy, by the offer's id."""

    do: Literal["carry_over"] = "carry_over"
    offer: str


class AddSection(Record):
    """Add a section to the pack. `position` counts from 1; null is the end. `description` is what it must cover."""

    do: Literal["add_section"] = "add_section"
    title: str
    description: str = ""
    position: int | None = None


class ChangeSection(Record):
    """Rename, describe or move a section; its text is kept. Leave null what stays. `position` is where it ends up,
    counted from 1."""

    do: Literal["change_section"] = "change_section"
    title: str
    new_title: str | None = None
    description: str | None = None
    position: int | None = None


class RemoveSection(Record):
    """Take a section out of the pack."""

    do: Literal["remove_section"] = "remove_section"
    title: str


class RemoveFile(Record):
    """Remove a loaded file, by its name."""

    do: Literal["remove_file"] = "remove_file"
    name: str


class Undo(Record):
    """Take back the last change."""

    do: Literal["undo"] = "undo"


class RemoveLimit(Record):
    """Take back a limit that the analyst added."""

    do: Literal["remove_limit"] = "remove_limit"
    limit: str


class SetSections(Record):
    """Replace the list of sections. `were` holds each one's title until now, or "" for a new one."""

    do: Literal["set_sections"] = "set_sections"
    sections: tuple[Section, ...]
    were: tuple[str, ...] = ()


class Rewrite(Record):
    """Put the analyst's own text in a section."""

    do: Literal["rewrite"] = "rewrite"
    title: str
    text: str


class RestoreDraft(Record):
    """Bring back an earlier version of a section, counted from 1."""

    do: Literal["restore_draft"] = "restore_draft"
    title: str
    version: int


Spoken = (
    TakeStep
    | Draft
    | Ask
    | ShowLog
    | Proceed
    | Approve
    | Reply
    | Enter
    | WhatIf
    | Adopt
    | Rename
    | RemoveEntry
    | CorrectLimit
    | StrikeLimit
    | RestoreLimit
    | AddLimit
    | CarryOver
    | AddSection
    | ChangeSection
    | RemoveSection
    | RemoveFile
    | Undo
)
"""Those that a message can ask for."""
Action = Annotated[Spoken | RemoveLimit | SetSections | Rewrite | RestoreDraft, Field(discriminator="do")]
OF_LIMITS = CorrectLimit | StrikeLimit | RestoreLimit | AddLimit | CarryOver | RemoveLimit
OF_SECTIONS = AddSection | ChangeSection | RemoveSection


class Offer(Record):
    """What the desk will do on a yes."""

    question: str
    actions: tuple[Action, ...]


class Edit(Record):
    """One turn's changes, and how to take them back."""

    text: str
    """The turn's."""
    inverse: tuple[Action, ...]
    rules: dict[str, str] = {}
    """The words of each rule that `inverse` names by id."""
