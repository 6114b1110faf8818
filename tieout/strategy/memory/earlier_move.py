"""An earlier move, set on today's briefs. Its evidence has changed only where a proof's quote no longer stands."""

from collections.abc import Iterator
from datetime import date

from tieout.evidence import Claim, Finding, Passage, Proof, Report, Sources
from tieout.evidence.proofs.quoted import numbers_of
from tieout.evidence.proofs.standing import still_stands
from tieout.record import Record
from tieout.strategy.checking import Checked, Checker
from tieout.strategy.draft import Draft
from tieout.strategy.memory.difference import Difference
from tieout.strategy.reply_markdown import PASSAGE_ID
from tieout.strategy.review import Review, review_of
from tieout.strategy.stored_run import Workpaper
from tieout.text.citations import MARK, cite

_LONGEST_QUOTE = 180
_REWORDED = "It tied out on an earlier day, and the briefs still give what it rested on, in other words."

_Pairs = list[tuple[Finding, Finding]]
"""Each finding as it was, and as it is today."""


class EarlierMove(Record):
    move_id: str
    title: str
    written: date
    """These three are as on the earlier day."""
    review: Review
    """Its earlier verdicts, on today's passages. No model was asked."""
    unread: bool
    """Whether no reader has judged it against these very passages."""
    broken: bool
    """Whether it ties out worse than it did."""
    doubts: tuple[str, ...]
    """What changed under it. With none, it is steady."""
    ground: tuple[Passage, ...]
    """The passages that took the place of those whose figures it can no longer use."""
    news: tuple[Passage, ...] = ()
    """New passages on its subject."""

    @property
    def draft(self) -> Draft:
        return self.review.draft


def recheck(
    move_id: str, paper: Workpaper, day: date, sources: Sources, difference: Difference
) -> EarlierMove:
    """`day` is the one on which it was last published."""
    old = paper.checked
    pairs = _judged_again(old, sources, difference)
    lapsed = _lapsed(pairs)
    claims = [_claim(each, difference) for each in old.report.claims]
    judged: list[Finding | Claim] = [*old.report.findings, *old.report.claims]
    intact = all(difference.same(passage) for each in judged for passage in each.passages)
    successors = [each for passage in paper.passages for each in _successors(passage, pairs, difference)]
    if paper.passages and not successors:
        successors = [passage for _, now in pairs if now.borne_out for passage in now.passages[:1]]
    evidence = tuple(dict.fromkeys(passage.id for passage in successors))
    draft = paper.text.with_parts(old.parts).model_copy(update={"evidence": evidence})
    report = Report(findings=tuple(now for _, now in pairs), claims=tuple(claims), fallback=paper.fallback)
    revised = (difference.successor(passage) for each in lapsed for passage in each.passages)
    ground = tuple(dict.fromkeys(filter(None, revised)))
    lost = () if successors else paper.passages
    return EarlierMove(
        move_id=move_id,
        title=paper.text.title,
        written=paper.written or day,
        review=review_of(draft, Checked(parts=old.parts, report=report), sources),
        unread=not intact or all(each.verdict == "unchecked" for each in claims),
        broken=bool(lapsed or lost),
        doubts=tuple(_doubts(ground, lost, lapsed)),
        ground=ground,
    )


def carried(checked: Checked, difference: Difference) -> Checked:
    """What was said on an earlier day, with that day's verdicts, and the passages that are still there."""
    findings = tuple(
        _on_same_passages(each, difference) or _unproved(each) for each in checked.report.findings
    )
    claims = tuple(_claim(each, difference) for each in checked.report.claims)
    report = Report(findings=findings, claims=claims, fallback=checked.report.fallback)
    return Checked(parts=checked.parts, report=report)


def quotation(passage: Passage) -> str:
    """A long passage is only cited: cut short, it could say something else."""
    words = passage.reading
    return f"“{words}” {cite([passage])}" if len(words) <= _LONGEST_QUOTE else f"a passage {cite([passage])}"


def _judged_again(old: Checked, sources: Sources, difference: Difference) -> _Pairs:
    same = [_on_same_passages(each, difference) for each in old.report.findings]
    rules = (
        Report() if all(same) else Checker(sources).check(old.parts, refuted=old.report.unsupported).report
    )
    by_rules = {(each.start, each.kind): each for each in rules.findings}
    pairs: _Pairs = []
    for was, unchanged in zip(old.report.findings, same, strict=True):
        now = unchanged or _from_lapsed(was, _lapsed(pairs))
        pairs.append(
            (was, now or _on_other_passages(was, by_rules.get((was.start, was.kind)), sources, difference))
        )
    return pairs


def _lapsed(pairs: _Pairs) -> list[Finding]:
    return [was for was, now in pairs if now.verdict == "unsupported" != was.verdict]


def _on_same_passages(finding: Finding, difference: Difference) -> Finding | None:
    """The finding under today's ids. None if one of its passages is reworded or gone."""
    today = {old.id: new for old in finding.passages if (new := difference.same(old))}
    if any(old.id not in today for old in finding.passages):
        return None

    def renumbered(text: str) -> str:
        return PASSAGE_ID.sub(lambda id: today[id[0]].id if id[0] in today else id[0], text)

    proof = finding.proof and Proof.model_validate_json(renumbered(finding.proof.model_dump_json()))
    changes = {"passages": tuple(today.values()), "proof": proof, "reason": renumbered(finding.reason)}
    return finding.model_copy(update=changes)


def _from_lapsed(finding: Finding, lapsed: list[Finding]) -> Finding | None:
    """The finding as unsupported, if it was computed from an earlier figure of the move that no longer ties out."""
    starts = {each.start for each in finding.proof.inputs.values()} if finding.proof else set()
    if not (gone := next((each for each in lapsed if each.start in starts), None)):
        return None
    reason = f"It is computed from {gone.text}, which no longer ties out."
    return _unproved(finding, verdict="unsupported", reason=reason)


def _on_other_passages(
    finding: Finding, by_rules: Finding | None, sources: Sources, difference: Difference
) -> Finding:
    """The rules' verdict if they bear it out today. Otherwise it stands for as long as what it quoted does."""
    refuted = finding.verdict == "unsupported"
    if by_rules and by_rules.borne_out and (not refuted or finding.checked_by == "rules"):
        return by_rules
    if refuted:
        return _unproved(finding)
    if still_stands(finding, sources):
        successors = [_stating(passage, finding, difference) for passage in finding.passages]
        if all(successors):
            return _unproved(finding, passages=tuple(dict.fromkeys(successors)), reason=_REWORDED)
    if by_rules and by_rules.verdict == "unsupported":
        return by_rules
    return _unproved(finding, verdict="unsupported", reason="The briefs no longer give it.")


def _unproved(finding: Finding, **changes: object) -> Finding:
    return finding.model_copy(update={"passages": (), "proof": None} | changes)


def _stating(old: Passage, finding: Finding, difference: Difference) -> Passage | None:
    """Today's passage with what the finding took from `old`. Where that was revised in place, no other will do."""
    if same := difference.same(old):
        return same
    quotes = [each.quote for each in finding.proof.quotes if each.passage == old.id] if finding.proof else []
    taken = [
        n for n in numbers_of(old) if any(q and (n.figure.words in q or q in n.figure.words) for q in quotes)
    ]
    sizes = [abs(each.quantity.value) for each in taken or numbers_of(old)]
    successor = difference.successor(old)
    for passage in [successor] if successor else difference.search.best(old.reading):
        stated = [abs(each.quantity.value) for each in numbers_of(passage)]
        found = [any(abs(size - each) * 200 <= size for each in stated) for size in sizes]
        if found and (all(found) if taken else any(found)):
            return passage
    return None


def _claim(claim: Claim, difference: Difference) -> Claim:
    today = tuple(filter(None, map(difference.same, claim.passages)))
    if claim.verdict == "supported" and len(today) < len(claim.passages):
        gone = "The passage that bore it out is reworded or gone."
        return claim.model_copy(update={"verdict": "unchecked", "reason": gone, "passages": today})
    return claim.model_copy(update={"passages": today})


def _successors(passage: Passage, findings: _Pairs, difference: Difference) -> list[Passage]:
    """The same passage; or its successor; or those that now state the figures that the move took from it."""
    if successor := difference.same(passage) or difference.successor(passage):
        return [successor]
    return [p for was, now in findings if passage in was.passages and now.borne_out for p in now.passages[:1]]


def _doubts(ground: tuple[Passage, ...], lost: tuple[Passage, ...], lapsed: list[Finding]) -> Iterator[str]:
    if ground:
        others = f", and {len(ground) - 1} more" if ground[1:] else ""
        yield f"Its evidence changed: {quotation(ground[0])}{others}."
    if lost:
        yield f"The briefs no longer have evidence that it cited {cite(lost)}."
    if lapsed:
        yield f"What no longer ties out: {', '.join(dict.fromkeys(each.text + MARK for each in lapsed))}."
