"""A text's written arithmetic, whose verdicts replace those that its figures got as prose."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace

from tieout.evidence.arithmetic.written import Written, repeats
from tieout.evidence.matching.facts import Facts
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.tokens import metrics_of, terms_of
from tieout.evidence.proofs.records import Input, Proof
from tieout.evidence.report import Finding
from tieout.text.citations import without_citations
from tieout.text.figures import equations_in
from tieout.text.markup import blanked

# How many of the latest results the prose may repeat.
_RECALLED = 8


def with_calculations(
    text: str, found: Mapping[Mention, Finding], facts: Facts, decimal_comma: bool
) -> Iterator[Finding]:
    """The text's findings, given those of its figures as prose."""
    equations = equations_in(blanked(without_citations(text)), decimal_comma)
    if not equations:
        yield from found.values()
        return
    sides = [side for equation in equations for side in equation]
    ends, written = [side.end for side in sides], Written(text, facts)
    for claim, finding in sorted(found.items(), key=lambda pair: pair[1].start):
        while equations and equations[0][-1].end <= finding.start:
            yield from written.findings(equations.pop(0))
        at = bisect_right(ends, finding.start)
        in_equation = at < len(sides) and sides[at].start < finding.end
        if finding.verdict == "unsupported" and not in_equation:
            finding = _repeated(text, claim, finding, written) or finding
        if finding.verdict == "proposed" and not (in_equation and sides[at].is_result):
            written.remember(finding, claim.figure)
        if not in_equation:
            if finding.verdict == "derived":
                written.remember(finding, claim.figure)
            yield finding
    for equation in equations:
        yield from written.findings(equation)


def _repeated(text: str, claim: Mention, finding: Finding, written: Written) -> Finding | None:
    """As in "So the margin is 25%", where the line of that result names the same thing."""
    figure = replace(claim.figure, sign=-1) if claim.sign < 0 else claim.figure
    for result in reversed(written.results[-_RECALLED:]):
        origin = result.finding
        if origin.verdict != "unsupported" and repeats(figure, result.figure, result.values.exact):
            line = read(text[max(text.rfind("\n\n", 0, origin.start), origin.start - 300, 0) : origin.start])
            alike = claim.metrics & metrics_of(line) if claim.metrics else claim.words & terms_of(line)
            if (alike or not claim.subject.near) and not claim.is_denied:
                inputs = {"a": Input(start=origin.start)}
                proof = Proof(
                    text=finding.text, start=finding.start, basis="computed", formula="a", inputs=inputs
                )
                return origin.model_copy(
                    update={"text": finding.text, "start": finding.start, "end": finding.end, "proof": proof}
                )
    return None
