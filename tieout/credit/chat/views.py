"""A turn and a context as a program sees them: plain data, under names that are kept."""

from typing import Any

from tieout.bus import format_log
from tieout.credit.context import Context, Turn
from tieout.credit.links import unlinked
from tieout.credit.pages import PAGES


def plain_turn(turn: Turn) -> dict[str, Any]:
    return {
        "response": unlinked(turn.linked),
        "thinking": list(turn.thinking),
        "action": turn.action,
        "requires_approval": turn.requires_approval,
        "next_suggestion": turn.next_suggestion,
        "agent_communication": format_log(turn.messages) if turn.messages else None,
        "outcome": turn.outcome,
    }


def plain_context(context: Context) -> dict[str, Any]:
    teaser, example, sections = context.paper("teaser"), context.paper("example"), context.sections
    compliance = context.compliance
    return {
        "format": context.format,
        "teaser_text": teaser and teaser.text,
        "teaser_filename": teaser and teaser.name,
        "example_text": example and example.text,
        "example_filename": example and example.name,
        "analysis": context.analysis and context.analysis.model_dump(mode="json"),
        "requirements": [each.model_dump(mode="json") for each in context.requirements or ()],
        "compliance_result": compliance and unlinked(PAGES.render("compliance", compliance=compliance)),
        "compliance_checks": [each.model_dump(mode="json") for each in compliance.checks]
        if compliance
        else [],
        "structure": [each.model_dump(mode="json") for each in sections],
        "drafts": dict(context.drafts),
        "current_section_index": next(
            (index for index, each in enumerate(sections) if each.title not in context.drafts), len(sections)
        ),
        "out_of_date": list(context.out_of_date),
        "approvals": [each.model_dump(mode="json") for each in context.approvals],
    }
