"""The order of the steps: which comes next, and what each needs first."""

from typing import Literal, NamedTuple

from tieout.credit.chat.actions import StepName
from tieout.credit.context import Context
from tieout.credit.writing.records import Section, SectionDraft

Standing = Literal["missing", "out_of_date", "draft", "approved"]
Intent = StepName | Literal["draft_section"]

# Of each step: its checkpoint, the `action` of its turn, and its words.
_STEPS: dict[Intent, tuple[str, str, str]] = {
    "analyze_deal": ("analysis", "analysis_complete", "Analyze the deal"),
    "discover_requirements": ("requirements", "requirements_discovered", "Discover requirements"),
    "check_compliance": ("compliance", "compliance_complete", "Check compliance"),
    "generate_structure": ("structure", "structure_generated", "Generate the structure"),
}


class Step(NamedTuple):
    intent: Intent
    section: Section | None = None

    @property
    def checkpoint(self) -> str:
        return draft_checkpoint(self.section.title) if self.section else _STEPS[self.intent][0]

    @property
    def action(self) -> str:
        return "section_drafted" if self.section else _STEPS[self.intent][1]


def draft_checkpoint(title: str) -> str:
    return f"draft:{title}"


def name_of(checkpoint: str) -> str:
    kind, _, title = checkpoint.partition(":")
    return f"“{title}”" if title else "the compliance matrix" if kind == "compliance" else f"the {kind}"


def reached(context: Context) -> list[str]:
    """The checkpoints that have a result, in order."""
    done = [name for name, *_ in _STEPS.values() if getattr(context, name) is not None]
    return done + [draft_checkpoint(each.title) for each in context.sections if each.title in context.drafts]


def current_drafts(context: Context) -> dict[str, SectionDraft]:
    """Those that are up to date, in the pack's order."""
    titles = (each.title for each in context.sections if each.title in context.drafts)
    return {
        title: context.drafts[title] for title in titles if draft_checkpoint(title) not in context.out_of_date
    }


def remaining(context: Context) -> list[Step]:
    """The steps that have no result, or one that is out of date. The sections show once there is a structure."""
    if not context.paper("teaser"):
        return []
    steps = [Step("analyze_deal"), Step("discover_requirements")]
    steps += [Step("check_compliance")] if context.paper("guidelines") else []
    steps += [Step("generate_structure"), *(Step("draft_section", each) for each in context.sections)]
    current = set(reached(context)) - set(context.out_of_date)
    return [step for step in steps if step.checkpoint not in current]


def finished(context: Context) -> bool:
    """Every step has a result that is up to date."""
    return context.paper("teaser") is not None and not remaining(context)


def unapproved(context: Context) -> list[str]:
    settled = {approval.checkpoint for approval in context.approvals} | set(context.out_of_date)
    return [checkpoint for checkpoint in reached(context) if checkpoint not in settled]


def up_for_approval(context: Context) -> list[str]:
    """What a yes approves: what the user was last shown, and at the end all that is left."""
    at_the_end = finished(context)
    return [checkpoint for checkpoint in unapproved(context) if at_the_end or checkpoint in context.awaiting]


def standing(context: Context, checkpoint: str) -> Standing:
    if checkpoint not in reached(context):
        return "missing"
    if checkpoint in context.out_of_date:
        return "out_of_date"
    return "draft" if checkpoint in unapproved(context) else "approved"


def suggestion(context: Context) -> str | None:
    if context.offer:
        return context.offer.question
    if not (steps := remaining(context)):
        return "Approve the pack?" if finished(context) and unapproved(context) else None
    step, again = steps[0], steps[0].checkpoint in context.out_of_date
    if step.section:
        return f"{'Update' if again else 'Draft'} “{step.section.title}”?"
    return f"{_STEPS[step.intent][2]}{' again' * again}?"


def needed_before(context: Context, intent: Intent) -> list[Step]:
    """The steps that this one rests on, and that are missing or out of date."""
    steps = [step for step in remaining(context) if not step.section and step.intent != intent]
    if intent == "draft_section":
        return [step for step in steps if step.intent != "generate_structure" or not context.structure]
    return [step for step in steps if step.intent == "analyze_deal"]
