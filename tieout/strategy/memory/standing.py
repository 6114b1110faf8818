"""An earlier move, set on today's briefs and tied out again."""

from collections.abc import Iterable, Iterator
from datetime import date

from tieout.evidence import Finding, Passage, Sources
from tieout.record import Record
from tieout.strategy.dossier import Workpaper
from tieout.strategy.draft import Draft
from tieout.strategy.memory.difference import Difference
from tieout.strategy.review import Review, review
from tieout.text.citations import MARK, cite, replace_citations

_LONGEST_QUOTE = 180


class Standing(Record):
    move_id: str
    title: str
    written: date
    """These three are as on the earlier day."""
    draft: Draft
    """Its evidence is today's passages."""
    refuted: tuple[Finding, ...]
    """What does not tie out today. None of it may pass as a proposal."""
    broken: bool
    """Whether it ties out worse than it did."""
    doubts: tuple[str, ...]
    """What changed under it. With none, it is steady."""
    ground: tuple[Passage, ...]
    """The passages that took the place of its evidence."""
    news: tuple[Passage, ...] = ()
    """New passages on its subject."""


def restand(move_id: str, paper: Workpaper, day: date, sources: Sources, difference: Difference) -> Standing:
    """`day` is the one on which it was last published."""
    text = paper.text.reworded(lambda words: _without_stale_citations(words.replace(MARK, ""), sources))
    found = [difference.same(p) or difference.successor(p) for p in paper.passages]
    today, refuted, lapsed = _tie_out(text, filter(None, found), paper, sources)
    heirs = {p.id: _heirs(p, paper, today, difference) for p in _leaned_on(paper)}
    draft = text.model_copy(update={"evidence": _ids(h for p in paper.passages for h in heirs[p.id])})
    ground = {h.id: h for group in heirs.values() for h in group if h.id in difference.news_ids}
    lost = [passage for passage in paper.passages if not heirs[passage.id]]
    return Standing(
        move_id=move_id,
        title=paper.text.title,
        written=paper.written or day,
        draft=draft,
        refuted=refuted,
        broken=bool(lapsed) or (bool(paper.passages) and not draft.evidence),
        doubts=tuple(_doubts(list(ground.values()), lost, lapsed)),
        ground=tuple(ground.values()),
    )


def quotation(passage: Passage) -> str:
    """A long passage is only cited: cut short, it could say something else."""
    words = passage.reading
    return f"“{words}” {cite([passage])}" if len(words) <= _LONGEST_QUOTE else f"a passage {cite([passage])}"


def _tie_out(
    text: Draft, evidence: Iterable[Passage], paper: Workpaper, sources: Sources
) -> tuple[Review, tuple[Finding, ...], list[str]]:
    """Today's review; all that is refuted; and the words of what was borne out and is no longer."""
    wrong = tuple(finding for finding in paper.findings if finding.verdict == "unsupported")
    today = review(text.model_copy(update={"evidence": _ids(evidence)}), sources, wrong)
    holding = {finding.text for finding in _borne_out(today.findings)}
    lapsed = [finding for finding in _borne_out(paper.findings) if finding.text not in holding]
    lapsed += [finding for finding in today.unsupported if finding.text not in {each.text for each in wrong}]
    refuted = (*wrong, *(finding.model_copy(update={"verdict": "unsupported"}) for finding in lapsed))
    return today, refuted, list(dict.fromkeys(finding.text for finding in lapsed))


def _leaned_on(paper: Workpaper) -> list[Passage]:
    return [*paper.passages, *(p for finding in _borne_out(paper.findings) for p in finding.passages[:1])]


def _heirs(passage: Passage, paper: Workpaper, today: Review, difference: Difference) -> list[Passage]:
    """The same passage; or its successor; or those that now state the figures that the move took from it."""
    if heir := difference.same(passage) or difference.successor(passage):
        return [heir]
    taken = {finding.text for finding in _borne_out(paper.findings) if passage in finding.passages}
    return [
        p for finding in _borne_out(today.findings) if finding.text in taken for p in finding.passages[:1]
    ]


def _doubts(ground: list[Passage], lost: list[Passage], lapsed: list[str]) -> Iterator[str]:
    if ground:
        others = f", and {len(ground) - 1} more" if ground[1:] else ""
        yield f"Its evidence changed: {quotation(ground[0])}{others}."
    if lost:
        yield f"The briefs no longer have evidence that it cited {cite(lost)}."
    if lapsed:
        yield f"What no longer ties out: {', '.join(words + MARK for words in lapsed)}."


def _without_stale_citations(text: str, sources: Sources) -> str:
    return replace_citations(text, lambda each: None if any(map(each.covers, sources.passages)) else "")


def _borne_out(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.borne_out]


def _ids(passages: Iterable[Passage]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(passage.id for passage in passages))
