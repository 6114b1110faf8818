"""The user's own rewrite of a section. No word of it is dropped; what does not tie is marked."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tieout.credit.agenda import draft_checkpoint
from tieout.credit.context import Context
from tieout.credit.links import unlinked
from tieout.credit.prose import Prose, checked, tie, with_pages_as_words
from tieout.credit.writing.drafts import assemble, basis_of, sources_for, words_of
from tieout.credit.writing.records import Section, SectionDraft
from tieout.errors import InputError
from tieout.models import Model

LONGEST = 50_000
_TABLE_KEPT = (
    "A table that code places cannot be rewritten, so it stands as it was. Correct the value instead."
)


def edit_draft(section: Section, text: str, context: Context, reader: Model | None = None) -> SectionDraft:
    """`text` may hold the tables that code placed. They are taken out, and placed again as they now stand."""
    if len(text) > LONGEST:
        raise InputError(f"The section is over {LONGEST:,} characters long.", "Split it into several.")
    blank = assemble(section, context, Prose(linked=""))
    last = context.drafts.get(section.title, blank)
    placed = f"{blank.content}\n{unlinked(last.linked.removeprefix(last.prose))}"
    lines = [line.rstrip() for line in unlinked(text).splitlines()]
    own, tampered = _own(lines, {_squeezed(line) for line in placed.splitlines()} - {""})
    words = with_pages_as_words(words_of(own, context))
    if not text.strip() or not (words or blank.content):
        raise InputError("The section is empty.", "Write its text, or take it out of the structure.")
    sources = sources_for(context, last.agent_queries)
    prose = checked(words, sources, reader) if reader else tie(words, sources)
    kept = last.mitigants if last.basis == blank.basis else {}
    notes = (_TABLE_KEPT,) * tampered
    return assemble(
        section, context, prose, agent_queries=last.agent_queries, edited=True, notes=notes, mitigants=kept
    )


def as_it_stands(section: Section, context: Context) -> SectionDraft | None:
    """The section's draft. One that is out of date is tied out again, so that no replaced figure looks checked."""
    draft = context.drafts.get(section.title)
    is_stale = draft_checkpoint(section.title) in context.out_of_date
    if not (draft and is_stale) or draft.basis == basis_of(context):
        return draft
    prose = tie(words_of(draft.prose, context), sources_for(context, draft.agent_queries))
    fields = {"agent_queries": draft.agent_queries, "edited": draft.edited}
    unverified = tuple(dict.fromkeys((*prose.unverified, *draft.unverified)))
    return assemble(section, context, prose, unverified=unverified, **fields)


def _own(lines: Sequence[str], placed: set[str]) -> tuple[str, bool]:
    """The user's lines, and whether they changed a table of ours."""
    own: list[str] = []
    tampered = False
    for is_table, group in groupby(lines, lambda line: line.lstrip().startswith("|")):
        block = list(group)
        if not is_table:
            own += [re.sub(r"^#+ +(.+)", r"**\1**", line) for line in block if _squeezed(line) not in placed]
        elif _squeezed(block[0]) in placed:
            tampered |= any(_squeezed(row) not in placed for row in block[2:])
        else:
            own += _as_list(block)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(own)).strip(), tampered


def _as_list(table: Sequence[str]) -> Iterator[str]:
    """A citation has no place in a row, so each row of the user's own table becomes a line that can take one."""
    header, *rows = ([cell.strip() for cell in row.strip().strip("|").split("|")] for row in table)
    # The header's words that label no cell may hold the unit.
    if rows and (lead := ", ".join(filter(None, header[: 1 if len(header) > 2 else 2]))):
        yield f"{lead}:"
    for first, *cells in (row for row in rows or [header] if "".join(row).strip("-: ")):
        labels = [*header[1:], *[""] * len(cells)] if len(cells) > 1 and rows else [""] * len(cells)
        yield f"- {first}: " + "; ".join(
            f"{label} {cell}".strip() for label, cell in zip(labels, cells, strict=False)
        )


def _squeezed(line: str) -> str:
    return "".join(line.split())
