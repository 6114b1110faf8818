"""What a model wrote, tied out: each figure judged, each sentence given its pages."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tieout.credit.links import cite, link, unlinked
from tieout.credit.papers import Citation
from tieout.evidence import Finding, Passage, Sources
from tieout.markdown import paragraph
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
    """For each figure or quote that does not tie, its words and why."""

    @property
    def text(self) -> str:
        return unlinked(self.linked)


def tie(text: str, sources: Sources, rests_on: Sequence[Passage] = (), proposals: bool = False) -> Prose:
    """A sentence is cited by the passages that its figures tie to, and by any ids in it, such as (T.12).

    `rests_on` are the passages that the model chose for the whole. They are cited if no sentence cites another.
    """
    text = paragraph(_PAGES.sub("", text.replace(MARK, "")).strip())
    cited = [passage.id for passage in rests_on] + re.findall(PASSAGE_ID, text)
    findings = [_in_our_words(each, sources) for each in sources.check(text, cited, proposals).findings]
    edits = [(each.start, each.end, _marked(text, each)) for each in _outermost(findings)]
    # What stood on the two sides of an id must not join into markup.
    edits += [(*match.span(), " " if match["tight"] else "") for match in _IDS.finditer(text)]
    backed = {span: _backing(text, span, findings, sources) for span in _sentences(text)}
    # A citation beside a figure that does not tie would make it look checked.
    if backed and not any(backed.values()) and all(each.borne_out for each in findings):
        backed[max(backed)] = _distinct(rests_on)
    edits += [_citing(text, span, citations) for span, citations in backed.items() if citations]
    return Prose(
        linked=_edited(text, edits),
        citations=tuple(dict.fromkeys(each for citations in backed.values() for each in citations)),
        tied=sum(each.borne_out for each in findings),
        unverified=tuple(f"{each.text}: {each.reason}" for each in findings if each.verdict == "unsupported"),
    )


def _in_our_words(finding: Finding, sources: Sources) -> Finding:
    """The desk's readers never see a passage's id."""

    def place(match: re.Match[str]) -> str:
        passage = sources.get(match[0])
        return Citation.of(passage).label if passage else match[0]

    return finding.model_copy(update={"reason": re.sub(PASSAGE_ID, place, finding.reason)})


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
    nearest = Citation.of(finding.passages[0]) if finding.passages else None
    return link(words, nearest, finding.verdict, "" if finding.verdict == "tied" else finding.reason)


def _backing(
    text: str, span: tuple[int, int], findings: Sequence[Finding], sources: Sources
) -> list[Citation]:
    inside = [each for each in findings if span[0] <= each.start < span[1]]
    tied = [
        each.passages[:1] if each.verdict == "tied" else each.passages for each in inside if each.borne_out
    ]
    if inside:
        return _distinct(passage for passages in tied for passage in passages)
    return _distinct(filter(None, map(sources.get, re.findall(PASSAGE_ID, text[span[0] : span[1]]))))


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
