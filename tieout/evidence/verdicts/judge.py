"""One verdict for each figure of a text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from tieout.evidence.arithmetic.derive import workings
from tieout.evidence.arithmetic.working import Operand, Working, operand
from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.segments import scope_of
from tieout.evidence.matching.tie import is_contradicted, tie
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.surroundings import mentions_in
from tieout.evidence.mentions.tokens import says
from tieout.evidence.mentions.values import readings
from tieout.evidence.proofs.records import Proof
from tieout.evidence.proofs.rounding import agrees
from tieout.evidence.proofs.verify import Outcome
from tieout.evidence.report import Finding, Verdict
from tieout.evidence.verdicts.from_to import backwards, off_its_ends
from tieout.evidence.verdicts.proposals import is_arithmetic, is_proposed, may_recall
from tieout.evidence.verdicts.reasons import presence, why_not, why_tied
from tieout.text.citations import citations_in
from tieout.text.figures import Figure, figures_in
from tieout.text.passages.passage import Passage
from tieout.text.passages.split import split_passages

# A sentence with more figures than this is a list, not a calculation.
_MOST_OPERANDS = 6


@dataclass(frozen=True)
class Setting:
    """What the caller knows of a text."""

    cited: Collection[str]
    proposals: bool
    refuted: Sequence[Finding]
    proposed: Sequence[Finding]


class Judge:
    """Goes through one text a sentence at a time, remembering what later figures may build on."""

    def __init__(self, text: str, facts: Facts, setting: Setting, quotes: Sequence[Finding]) -> None:
        self._text, self._facts, self._setting = text, facts, setting
        self._quotes = [quote for quote in quotes if quote.verdict == "tied"]
        self._refuted = _sizes(setting.refuted, "unsupported")
        self._proposed = _sizes(setting.proposed, "proposed")
        self._found: dict[Mention, Finding] = {}
        self._operands: dict[Mention, list[Operand]] = {}

    def findings(self, decimal_comma: bool) -> dict[Mention, Finding]:
        """Those that the figures get as prose."""
        claims = (
            claim for claim in mentions_in(_whole(self._text), decimal_comma) if not _is_lookback(claim)
        )
        before: list[Mention] = []
        for span, group in groupby(claims, key=lambda claim: claim.sentence):
            sentence = list(group)
            adjoins = before and span[0] - before[0].sentence[1] < 4 and not sentence[0].passage.cells
            self._sentence(sentence, before if adjoins else [])
            before = sentence
        for claim in [claim for claim, finding in self._found.items() if finding.verdict == "unsupported"]:
            # A title may name the amount that the text goes on to propose.
            if self._is_recalled(claim):
                self._propose(claim)
        return self._found

    def _sentence(self, claims: list[Mention], before: list[Mention]) -> None:
        """Stated and proposed figures come first, since the others may be computed from them."""
        citations = list(citations_in(self._text, *claims[0].sentence))

        def is_cited(passage: Passage) -> bool:
            return passage.id in self._setting.cited or any(each.covers(passage) for each in citations)

        for claim in claims:
            claim.cites = is_cited
            self._facts.attribute(claim)
            claim.subject = claim.subject._replace(scope=scope_of(claim, self._facts))
            self._directly(claim, claims)
        self._in_order(claims)
        tried = {claim: self._derive(claim, claims, before) for claim in claims if claim not in self._found}
        builds_on = any(claim in self._found for claim in tried)
        for claim in [claim for claim in tried if claim not in self._found]:
            wrong = self._derive(claim, claims, before) if builds_on else tried[claim]
            if claim not in self._found:
                self._at_last(claim, wrong)
        for claim, reason in off_its_ends(claims):
            if self._found[claim].verdict == "tied":
                self._settle(claim, "unsupported", reason, self._found[claim].passages)
                del self._operands[claim]

    def _directly(self, claim: Mention, sentence: list[Mention]) -> None:
        start, end = claim.span
        if quote := next((each for each in self._quotes if each.start <= start and end <= each.end), None):
            self._settle(claim, "tied", f"It is quoted from {quote.passages[0].id}.", quote.passages)
            self._operands[claim] = [operand(claim, ())]
        elif self._may_be_proposed(claim) and not is_arithmetic(claim, sentence):
            self._propose(claim)
        elif tied := tie(claim, self._facts):
            quoted = self._facts.quoted(tied[0], _reading(claim, tied[0]))
            proof = Proof(text=self._text[start:end], start=start, basis="stated", **quoted)
            self._settle(claim, "tied", why_tied(tied, self._facts), [fact.passage for fact in tied], proof)
            self._operands[claim] = _as_operands(claim, tied[0])
        elif self._is_recalled(claim):
            self._propose(claim)

    def _is_recalled(self, claim: Mention) -> bool:
        key = _key(claim.figure)
        return (
            self._setting.proposals
            and key in self._proposed
            and key not in self._refuted
            and may_recall(claim)
        )

    def _in_order(self, sentence: list[Mention]) -> None:
        reported = [
            each for each in sentence if each not in self._found or self._found[each].verdict == "tied"
        ]
        for claims, reason, passages in backwards(reported, self._facts):
            for claim in claims:
                self._settle(claim, "unsupported", reason, passages)
                self._operands.pop(claim, None)

    def _derive(self, claim: Mention, sentence: list[Mention], before: list[Mention]) -> list[Working]:
        """Settle the claim if a calculation gives it. Return those that do not."""
        others = [each for each in sentence if each in self._operands and each.figure.kind != "time"]
        others.sort(key=lambda each: abs(each.span[0] - claim.span[0]))
        others += [each for each in before if each in self._operands and len(others) < 2]
        given = [each for other in others[:_MOST_OPERANDS] for each in self._operands[other]]
        wrong: list[Working] = []
        if claim.is_denied or is_contradicted(claim, self._facts):
            return wrong
        for working in workings(claim, given, self._facts):
            if working.bears_out(claim):
                proof = working.proof(self._text[slice(*claim.span)], claim.span[0], self._facts)
                self._settle(
                    claim, "derived", f"It is computed: {working.shown(claim)}.", working.passages, proof
                )
                self._operands[claim] = [operand(claim, working.facts)]
                break
            wrong.append(working)
        return wrong

    def _at_last(self, claim: Mention, wrong: list[Working]) -> None:
        if not wrong and self._may_be_proposed(claim):
            self._propose(claim)
        else:
            self._settle(claim, "unsupported", *why_not(claim, wrong, self._facts))

    def _may_be_proposed(self, claim: Mention) -> bool:
        allowed = self._setting.proposals and _key(claim.figure) not in self._refuted
        return allowed and is_proposed(claim, self._facts.calendar.present)

    def _propose(self, claim: Mention) -> None:
        proof = Proof(text=self._text[slice(*claim.span)], start=claim.span[0], basis="proposed")
        reason = "It is part of the action recommended, so no source needs to state it."
        self._settle(claim, "proposed", reason, (), proof)
        self._operands[claim] = [operand(claim, ())]
        self._proposed.add(_key(claim.figure))

    def _settle(
        self,
        claim: Mention,
        verdict: Verdict,
        reason: str,
        passages: Sequence[Passage],
        proof: Proof | None = None,
    ) -> None:
        start, end = claim.span
        if verdict == "unsupported":
            reason = f"{reason} {presence(claim, self._facts)}"
        self._found[claim] = Outcome(verdict, reason, passages).finding(self._text[start:end], start, proof)


def _whole(text: str) -> list[Passage]:
    """The text's passages, and whatever lies between them that holds a figure, such as a table's header."""
    passages = split_passages("text", text)
    edges = [0, *(edge for passage in passages for edge in (passage.start, passage.end)), len(text)]
    between = [
        Passage(id="", source="", section="", page=None, text=text[start:end], start=start, end=end)
        for start, end in zip(edges[::2], edges[1::2], strict=True)
        if figures_in(text[start:end])
    ]
    return sorted((*passages, *between), key=lambda passage: passage.start)


def _is_lookback(claim: Mention) -> bool:
    """The "5" of "the last 5 quarters" only names a period."""
    return claim.figure.kind == "time" and says(claim.tokens[max(0, claim.at - 1) : claim.at], "lookback")


def _reading(claim: Mention, fact: Mention) -> Figure:
    """That of the fact which the claim restates."""
    ours, theirs = readings(claim)[0], readings(fact)
    return next((each for each in theirs if agrees(ours, claim.movement.bound, each.size)), theirs[0])


def _as_operands(claim: Mention, fact: Mention) -> list[Operand]:
    """A writer computes either from the source's exact figure or from the rounded one on the page."""
    exact = [operand(fact)._replace(mention=claim)] if fact.figure.kind == claim.figure.kind else []
    rounded = operand(claim, (fact,))
    same = exact and (exact[0].value == rounded.value or claim.movement.bound in ("over", "under"))
    return exact if same else [*exact, rounded]


def _key(figure: Figure) -> tuple[str, float]:
    return figure.kind, float(figure.size)


def _sizes(findings: Sequence[Finding], verdict: Verdict) -> set[tuple[str, float]]:
    figures = [
        figure
        for finding in findings
        if finding.kind == "figure" and finding.verdict == verdict
        for figure in figures_in(finding.text)
    ]
    return set(map(_key, figures))
