"""Checked text as HTML, and the note that a click on a figure or a statement shows.

Each takes the text as it was checked, with no marks in it. A page that shows a text in parts passes `within`.
"""

from collections.abc import Callable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tieout.evidence import Claim, Finding, Passage, Report
from tieout.render.marked import Form, render_marked
from tieout.render.wording import judge, label, place
from tieout.text.citations import Citation, citations_in
from tieout.text.sentences import Span

Judged = Finding | Claim
Link = Callable[[Judged, Markup], Markup]
"""Wraps a stretch of text that belongs to a finding or a claim."""


def shown(report: Report) -> list[Judged]:
    """What a page marks, in the text's order: every finding, and the statements that are flagged or were skipped."""
    skipped = () if report.fallback else ("unchecked",)
    claims = [claim for claim in report.claims if claim.flagged or claim.verdict in skipped]
    marked: list[Judged] = [*claims, *report.findings]
    return sorted(marked, key=lambda each: each.start)


def checked_html(
    text: str,
    report: Report,
    link: Link,
    *,
    form: Form = "document",
    within: Span | None = None,
    cite: Callable[[Citation, Markup], Markup] | None = None,
) -> Markup:
    """The text's Markdown as HTML. `link` wraps all that is `shown`, and `cite` each citation."""
    start, end = within or (0, len(text))
    items: list[Judged | Citation] = [each for each in shown(report) if each.start < end and start < each.end]
    items += citations_in(text, start, end) if cite else ()
    spans = [(max(each.start, start) - start, min(each.end, end) - start) for each in items]

    def wrap(piece: Markup, covering: Sequence[int]) -> Markup:
        # Links cannot nest, so a figure takes its own stretch from the quote or the statement around it.
        item = items[min(covering, key=lambda index: spans[index][1] - spans[index][0])]
        if isinstance(item, Citation):
            return cite(item, piece) if cite else piece
        return link(item, piece)

    return render_marked(text[start:end], spans, wrap, form)


def note_html(
    judged: Judged,
    report: Report,
    link: Link,
    open_passage: Callable[[Passage, Markup], Markup],
    place: Callable[[Passage], str] = place,
) -> Markup:
    """Its verdict and reason, any formula with its inputs, its passages, and who judged.

    `open_passage` wraps what leads to a passage, and `link` an input that is an earlier figure of the report.
    """
    passages = {passage.id: passage for passage in judged.passages}
    proof = judged.proof if isinstance(judged, Finding) else None
    inputs = []
    for name, each in proof.inputs.items() if proof and proof.basis == "computed" else ():
        passage = passages.get((each.passage or "").strip().upper())
        earlier = None if each.start is None else _figure_at(each.start, report)
        inputs.append((name, each.quote, passage, earlier))
    for_inputs = {passage.id for _, _, passage, _ in inputs if passage}
    return Markup(
        templates()
        .get_template("note.html.jinja")
        .render(
            judged=judged,
            formula=proof.formula if proof and inputs else "",
            inputs=inputs,
            others=[passage for passage in passages.values() if passage.id not in for_inputs],
            link=link,
            place=place,
            open_passage=open_passage,
        )
    )


def _figure_at(start: int, report: Report) -> Finding | None:
    return next((each for each in report.findings if each.kind == "figure" and each.start == start), None)


@cache
def templates() -> Environment:
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    environment.globals.update(judge=judge, label=label)
    return environment
