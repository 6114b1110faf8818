"""A text, tied out: each figure and statement judged, each sentence given its pages."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

from tieout.credit.links import cite, link, unlinked
from tieout.credit.papers import WORKINGS, Citation, Paper
from tieout.evidence import Claim, Finding, Passage, Proof, Report, Sources
from tieout.evidence.mentions.mention import read
from tieout.evidence.mentions.tokens import says
from tieout.evidence.reader.read import read_text
from tieout.evidence.report import CheckedBy
from tieout.markdown import paragraph
from tieout.models import Model
from tieout.record import Record
from tieout.text.citations import MARK, PASSAGE_ID
from tieout.text.sentences import sentences

_IDS = re.compile(rf" ?[(\[]{PASSAGE_ID}(?:(?:[,;] ?| and ){PASSAGE_ID})*[)\]](?=(?P<tight>[^\s.,;])?)")
# Pages are ours to give: one that a model wrote would look checked.
_PAGES = re.compile(r" ?\((?:[^()\n]{0,80}[,;] ?)?(?:pp?\.|pages?) ?\d[\d, –-]{0,12}\)", re.I)
_STOP = re.compile(r"[.!?。]?$")


class Prose(Record):
    linked: str
    """Markdown, safe to show, with the links of `tieout.credit.links`."""
    citations: tuple[Citation, ...] = ()
    tied: int = 0
    unverified: tuple[str, ...] = ()
    """For each figure, quote or statement that does not hold, its words and why."""
    words: str = ""
    """The text as it was checked, into which `proofs` point."""
    proofs: tuple[Proof, ...] = ()
    checked_by: CheckedBy = "rules"
    unread: str = ""
    """What a reader should have judged and did not, and why."""

    @property
    def text(self) -> str:
        return unlinked(self.linked)


class DealSources(Sources):
    """A deal's papers and the bank's, and which are the bank's."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        super().__init__({paper.name: paper.text for paper in papers})
        self.guidelines = {paper.name for paper in papers if paper.role == "guidelines"}


def tie(text: str, sources: Sources, rests_on: Sequence[Passage] = (), proposals: bool = False) -> Prose:
    """Checked by the rules. A sentence is cited by the passages that its figures tie to, and by ids such as (T.12).

    `rests_on` are the passages that the model chose for the whole. They are cited if no sentence cites another.
    """
    text = _escaped(text)
    return _prose(text, _by_rules(sources, rests_on, proposals, text), sources, rests_on)


def checked(text: str, sources: Sources, model: Model) -> Prose:
    """Checked by the reader, which judges words too. The rules stand in for the embedded model, or one that fails."""
    if not (text := _escaped(_IDS.sub(lambda ids: " " if ids["tight"] else "", text))):
        return Prose(linked="")
    report = read_text(text, sources, model, partial(_by_rules, sources, (), False))
    return _prose(text, report, sources, ())


def require_passages(text: str, ids: Iterable[str], sources: Sources) -> None:
    """Raises ValueError, in words for a model, for a text that rests on no passage. A refusal does not."""
    if not text.strip() or not any(map(sources.get, ids)):
        raise ValueError("Give the text, and in `passages` the ids of the passages that it rests on.")


def with_pages_as_words(text: str) -> str:
    """The user's own page references, in square brackets: they are then kept, and do not look like code's."""
    return _PAGES.sub(lambda pages: pages[0].translate(str.maketrans("()", "[]")), text)


def _escaped(text: str) -> str:
    return paragraph(_PAGES.sub("", text.replace(MARK, "")).strip())


def _by_rules(sources: Sources, rests_on: Sequence[Passage], proposals: bool, text: str) -> Report:
    cited = [passage.id for passage in rests_on] + re.findall(PASSAGE_ID, text)
    # So that a figure is cited to its document, and not to a sum that uses it.
    stated = (passage.id for passage in sources.passages if passage.source != WORKINGS)
    report = sources.check(text, cited or stated, proposals)
    if not isinstance(sources, DealSources):
        return report
    findings = tuple(_as_a_limit(text, each, sources.guidelines) for each in report.findings)
    return report.model_copy(update={"findings": findings})


def _as_a_limit(text: str, finding: Finding, guidelines: Collection[str]) -> Finding:
    """A figure that only the guidelines give ties only in a sentence that speaks of a rule."""
    if finding.kind != "figure" or finding.verdict != "tied" or finding.passages[0].source not in guidelines:
        return finding
    sentence = next(
        (text[start:end] for start, end in _sentences(text) if start <= finding.start < end), text
    )
    if says(read(sentence), "limit", "rule", "aim", "at_most", "at_least"):
        return finding
    reason = f"{finding.passages[0].id} gives it as a limit, which the sentence does not say."
    return finding.model_copy(update={"verdict": "unsupported", "reason": reason, "proof": None})


def _prose(text: str, report: Report, sources: Sources, rests_on: Sequence[Passage]) -> Prose:
    findings = [each.model_copy(update={"reason": _placed(each.reason, sources)}) for each in report.findings]
    wrong = [each for each in findings if each.verdict == "unsupported"]
    # A sentence whose figure is marked needs no second mark.
    claims = [
        each.model_copy(update={"reason": _placed(each.reason, sources)})
        for each in report.flagged_claims
        if not any(each.start <= finding.start < each.end for finding in wrong)
    ]
    edits = [(each.start, each.end, _marked(text, each)) for each in _outermost(findings)]
    edits += [(each.end, each.end, link(MARK, _nearest(each), "unsupported", each.reason)) for each in claims]
    # What stood on the two sides of an id must not join into markup.
    edits += [(*match.span(), " " if match["tight"] else "") for match in _IDS.finditer(text)]
    backed = {span: _backing(text, span, report, sources) for span in _sentences(text)}
    # A citation beside a figure that does not tie would make it look checked.
    if backed and not any(backed.values()) and all(each.borne_out for each in findings):
        backed[max(backed)] = _distinct(rests_on)
    edits += [_citing(text, span, citations) for span, citations in backed.items() if citations]
    skipped = " ".join(f"“{each.text}”" for each in report.claims if each.verdict == "unchecked")
    return Prose(
        linked=_edited(text, edits),
        citations=tuple(dict.fromkeys(each for citations in backed.values() for each in citations)),
        tied=sum(each.borne_out for each in findings),
        unverified=(
            *(f"{each.text}: {each.reason}" for each in wrong),
            *(f"“{each.text.replace(': ', ', ')}”: {each.reason}" for each in claims),
        ),
        words=text,
        proofs=tuple(each.proof for each in findings if each.proof),
        checked_by="reader" if report.claims and not report.fallback else "rules",
        unread=report.fallback or (skipped and f"The words of these were not judged: {skipped}"),
    )


def _placed(reason: str, sources: Sources) -> str:
    """The desk's users never see a passage's id."""
    return re.sub(
        PASSAGE_ID, lambda id: Citation.of(found).label if (found := sources.get(id[0])) else id[0], reason
    )


def _nearest(judged: Finding | Claim) -> Citation | None:
    return Citation.of(judged.passages[0]) if judged.passages else None


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    for line in re.finditer(r".+", text):
        yield from sentences(text, *line.span())


def _outermost(findings: Sequence[Finding]) -> Iterator[Finding]:
    """A figure inside a quote shares the quote's link."""
    end = 0
    for finding in sorted(findings, key=lambda each: (each.start, -each.end)):
        if finding.start >= end:
            end = finding.end
            yield finding


def _marked(text: str, finding: Finding) -> str:
    words = text[finding.start : finding.end] + MARK * (finding.verdict == "unsupported")
    return link(
        words, _nearest(finding), finding.verdict, "" if finding.verdict == "tied" else finding.reason
    )


def _backing(text: str, span: tuple[int, int], report: Report, sources: Sources) -> list[Citation]:
    inside = [each for each in report.findings if span[0] <= each.start < span[1]]
    claims = [each for each in report.claims if each.start < span[1] and span[0] < each.end]
    if any(claim.flagged for claim in claims):
        return []
    if inside:
        tied = (
            each.passages[:1] if each.verdict == "tied" else each.passages
            for each in inside
            if each.borne_out
        )
        return _distinct(passage for passages in tied for passage in passages)
    named = filter(None, map(sources.get, re.findall(PASSAGE_ID, text[span[0] : span[1]])))
    return _distinct(
        [*named, *(each for claim in claims if claim.verdict == "supported" for each in claim.passages)]
    )


def _distinct(passages: Iterable[Passage]) -> list[Citation]:
    return list(dict.fromkeys(map(Citation.of, passages)))


def _citing(text: str, span: tuple[int, int], citations: Sequence[Citation]) -> tuple[int, int, str]:
    stop = _STOP.search(text[: span[1]], span[0])
    at = stop.start() if stop else span[1]
    by_label = {citation.label: citation for citation in reversed(citations)}
    return at, at, f" ({'; '.join(cite(each)[1:-1] for each in reversed(by_label.values()))})"


def _edited(text: str, edits: list[tuple[int, int, str]]) -> str:
    pieces, at = [], 0
    for start, end, words in sorted(edits):
        # Directly after "!", a link would be an image.
        pieces += [text[at:start], " " * (text[at:start].endswith("!") and words.startswith("[")), words]
        at = max(at, end)
    return "".join([*pieces, text[at:]])
