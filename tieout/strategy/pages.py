"""The Markdown documents of a run."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from tieout import markdown
from tieout.evidence import Finding
from tieout.models import ModelSettings, Usage
from tieout.strategy.committee.records import Changes, Outcome
from tieout.strategy.draft import Level
from tieout.strategy.personas import Persona
from tieout.strategy.review import Review, reason_for
from tieout.strategy.run import MoveStatus
from tieout.templates import Templates
from tieout.text.citations import cite


class Slot(NamedTuple):
    """A move's place in a run."""

    move_id: str
    persona: Persona
    level: Level
    ticker: str


class _Row(NamedTuple):
    figure: str
    verdict: str
    basis: str


def move(slot: Slot, review: Review, model: ModelSettings) -> str:
    return _PAGES.render(
        "move",
        slot=slot,
        title=review.marked.title,
        review=review,
        report=review.checked.report,
        rows=list(dict.fromkeys(map(_row, review.findings))),
        model=model.label,
        small_model=model.embedded,
        read=any(claim.verdict != "unchecked" for claim in review.checked.report.claims),
    )


def missing(slot: Slot, status: MoveStatus, error: str, raw_file: str = "") -> str:
    return _PAGES.render(
        "missing", slot=slot, title="Missing", status=status, error=error, unchecked=raw_file
    )


def unchecked(slot: Slot, replies: Sequence[str]) -> str:
    return _PAGES.render("unchecked", slot=slot, replies=replies)


def summary(changes: Changes) -> str:
    if changes.nothing:
        return f"Nothing has changed since {changes.since}."
    counts = Counter(change.outcome for change in changes.moves)
    moves = ", ".join(f"{counts[outcome]} {outcome}" for outcome in get_args(Outcome) if counts[outcome])
    return f"Since {changes.since}: {moves or 'no moves to compare'}."


def spent(usage: Usage) -> str:
    if not usage.calls:
        return "no model call"
    calls = f"{usage.calls} model call{'s' if usage.calls > 1 else ''}"
    dollars = (
        "an unknown price" if usage.cost_usd is None else f"${usage.cost_usd:.{4 if usage.cost_usd else 0}f}"
    )
    return f"{calls}, {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out, at {dollars}"


def _row(finding: Finding) -> _Row:
    unsupported = finding.verdict == "unsupported"
    if finding.kind == "quote" and unsupported:
        return _Row("a quotation [unverified]", finding.verdict, "The briefs do not have these words.")
    quotes = [f"“{passage.reading}” {cite([passage])}" for passage in finding.passages]
    basis = " ".join([reason_for(finding), *quotes])
    return _Row(finding.text + (" [unverified]" if unsupported else ""), finding.verdict, basis)


_PAGES = Templates(
    Path(__file__).with_name("templates"),
    inline=markdown.inline,
    paragraph=markdown.paragraph,
    item=lambda text: markdown.paragraph(markdown.printable(text)),
    cell=markdown.cell,
    sentence=lambda text: f"{text[:1].upper()}{text[1:]}.",
    reason=reason_for,
    cite=cite,
)
