"""The Markdown documents of a run."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from tieout import markdown
from tieout.evidence import Finding
from tieout.models import ModelSettings, Usage
from tieout.strategy.committee.records import Changes, Outcome
from tieout.strategy.review import Review, reason_for
from tieout.strategy.run import Move
from tieout.templates import Templates
from tieout.text.citations import MARK, cite


def move_page(move: Move, review: Review | None, model: ModelSettings) -> str:
    if not review:
        return _PAGES.render("missing", move=move, title="Missing", unchecked=unchecked_file(move))
    return _PAGES.render(
        "move",
        move=move,
        title=move.title,
        review=review,
        report=review.checked.report,
        rows=list(dict.fromkeys(map(_row, review.findings))),
        model=model,
        read=any(claim.verdict != "unchecked" for claim in review.checked.report.claims),
    )


def unchecked_file(move: Move) -> str:
    """Where the raw reply is kept, if the move could not be read from it."""
    return f"{move.move_id}.unchecked.txt" if move.parsing_failed else ""


def unchecked_page(move: Move, replies: Sequence[str]) -> str:
    return _PAGES.render("unchecked", move=move, replies=replies)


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
    cost = usage.cost_usd
    dollars = "an unknown price" if cost is None else f"${cost:.{4 if cost else 0}f}"
    return f"{calls}, {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out, at {dollars}"


def _row(finding: Finding) -> tuple[str, str, str]:
    """Its figure, its verdict and its basis."""
    mark = MARK if finding.verdict == "unsupported" else ""
    if finding.kind == "quote" and mark:
        return f"a quotation{mark}", finding.verdict, "The briefs do not have these words."
    quotes = [f"“{passage.reading}” {cite([passage])}" for passage in finding.passages]
    return finding.text + mark, finding.verdict, " ".join([reason_for(finding), *quotes])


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
