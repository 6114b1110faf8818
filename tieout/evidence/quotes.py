"""The quotes in a text, each looked up: exact up to white space, typographic quotes and Markdown marks."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from tieout.evidence.mentions.mention import read
from tieout.evidence.mentions.tokens import says
from tieout.evidence.report import Finding
from tieout.text.citations import MARK
from tieout.text.figures import figures_in
from tieout.text.markup import MARKER, plain
from tieout.text.passages.passage import Passage
from tieout.text.vocabulary import CJK, LETTER

_INSIDE = r"(?:(?!\n\s*\n)[^{}]){{2,2000}}"
_MARKS = (
    (r'(?<![\d"])"(?=\S)', '"', '"'),
    ("“", "“”", "”"),
    ("„", "“”", "[“”]"),
    ("«", "»", "»"),
    ("「", "」", "」"),
)
_QUOTE = re.compile(
    "|".join(f"{opening}({_INSIDE.format(barred)}){closing}" for opening, barred, closing in _MARKS)
    + r"|(?<![\w'’])['‘](?=\w)((?:[^'‘’\n]|(?<=\w)['’](?=\w)){12,600})(?<=\S)['’](?!\w)"
)
_OMISSION = re.compile(r"\s*(?:\[?(?:\.\.\.|…)\]?)\s*")
_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\s{CJK}]+")
_CITED = re.compile(r"\bF\d\b")

Find = Callable[[str], tuple[Passage, ...]]

_FOLDED = str.maketrans(
    dict.fromkeys('"“”„«»‘’‚「」', "'") | dict.fromkeys("*_`\\\u00ad\u200b\ufeff", "") | {"|": " ", "‑": "-"}
)
_IDLE_SPACE = re.compile(rf" (?=[{CJK}，。：；、%)])|(?<=[{CJK}，。：；、$(]) ")
_INSIDE_WORD = re.compile(rf"[{LETTER}\d][{LETTER}\d]|\d[.,]\d")


def check_quotes(text: str, find: Find, passages: Sequence[Passage]) -> Iterator[Finding]:
    for match in _QUOTE.finditer(text):
        start, end = match.span(match.lastindex or 0)
        words = text[start:end]
        found = _found(words.replace(MARK, ""), find)
        if not _is_quotation(
            words, text[max(0, start - 80) : start - 1], text[end + 1 : end + 9], bool(found)
        ):
            continue
        nearest = found or _nearest(words, passages)
        if found:
            reason = f"{found[0].id} has these words."
        elif nearest:
            reason = f'No source has these exact words; the nearest are in {nearest[0].id}: "{nearest[0].quote[:300]}"'
        else:
            reason = "No source has these words: quote a passage exactly, or drop the quotation marks."
        verdict = "tied" if found else "unsupported"
        yield Finding(
            kind="quote", text=words, start=start, end=end, verdict=verdict, reason=reason, passages=nearest
        )


def _is_quotation(words: str, before: str, after: str, found: bool) -> bool:
    """Quotation marks also go round a name or a single odd word, which nobody claims was said."""
    count = len(_WORD.findall(words))
    if found or count < 2:
        return count > 1
    lead = re.split(r"[.!?。]\s|\n", before)[-1]
    if says(read(lead)[-1:], "christening"):
        return False
    coined = (
        count < 9 and words.isascii() and all(word[0].isupper() for word in words.split() if len(word) > 3)
    )
    return (count > 3 and not coined) or says(read(lead), "saying") or bool(_CITED.search(lead + after))


def _found(words: str, find: Find) -> tuple[Passage, ...]:
    """A quote may leave words out of one passage, and take the capital and the stop of its new sentence."""
    pieces = [piece for piece in _OMISSION.split(words.strip()) if piece.strip(".,; ")]
    hits = [
        find(piece) or find(bare := piece.rstrip(".,;:!?。，")) or find(bare[:1].swapcase() + bare[1:])
        for piece in pieces
    ]
    if len(hits) < 2 or not all(hits):
        return hits[0] if len(hits) == 1 else ()
    in_order = re.compile(".*".join(re.escape(piece.rstrip(".,;:!?。，")) for piece in pieces), re.IGNORECASE)
    return tuple(passage for hit in hits for passage in hit if in_order.search(passage.quote))[:1]


def _nearest(words: str, passages: Sequence[Passage]) -> tuple[Passage, ...]:
    """The passage that was probably meant. This only ever explains a verdict."""
    from rapidfuzz import fuzz, process

    long_enough = [passage for passage in passages if 2 * len(passage.text) >= len(words)]
    texts = [passage.text for passage in long_enough]
    best = process.extractOne(words[:200], texts, scorer=fuzz.partial_ratio, score_cutoff=65)
    return (long_enough[best[2]],) if best else ()


def folded(text: str) -> str:
    return _IDLE_SPACE.sub("", " ".join(text.translate(_FOLDED).split()))


class Quotable:
    """One source's words in a form that quotes are compared in."""

    def __init__(self, text: str, passages: Sequence[Passage]) -> None:
        self._starts: list[int] = []
        self._owners: list[Passage] = []
        pieces: list[str] = []
        length = 0
        for words, owner in _pieces(text, passages):
            piece = folded(words)
            gap = " " if pieces and folded(f"{pieces[-1][-1]} {piece[:1]}")[1:2] == " " else ""
            if piece:
                self._starts.append(length + len(gap))
                self._owners.append(owner)
                pieces.append(gap + piece)
                length += len(pieces[-1])
        self._text = "".join(pieces)
        self._edges = {*self._starts, length}

    def find(self, quote: str) -> tuple[Passage, ...]:
        """The passages that the quote runs through: where it is a whole one, or else where it first occurs."""
        for words in filter(None, dict.fromkeys((folded(quote), folded(_unmarked(quote))))):
            spans = sorted(self._occurrences(words), key=lambda span: -sum(map(self._is_edge, span)))
            for start, end in spans:
                if not self._cuts(start) and not self._cuts(end):
                    first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)
                    return tuple({owner.id: owner for owner in self._owners[first:last]}.values())
        return ()

    def _occurrences(self, words: str) -> Iterator[tuple[int, int]]:
        at = self._text.find(words)
        for _ in range(200):
            if at < 0:
                return
            yield at, at + len(words)
            at = self._text.find(words, at + 1)

    def _is_edge(self, at: int) -> bool:
        return at in self._edges or (at + 1 in self._edges and self._text[at : at + 1] == " ")

    def _cuts(self, at: int) -> bool:
        """Whether an end of a quote parts a word, or a number from its digits, sign or scale."""
        if self._is_edge(at):
            return False
        inside = (_INSIDE_WORD.match(self._text, start) for start in (max(0, at - 2), at - 1))
        if any(match and match.end() > at for match in inside):
            return True
        left = max(0, at - 40)
        figures = figures_in(self._text[left : at + 40])
        parted = [figure for figure in figures if figure.start < at - left < figure.end]
        return any(figure.text[: at - left - figure.start].strip("$€£¥+") for figure in parted)


def _pieces(text: str, passages: Sequence[Passage]) -> Iterator[tuple[str, Passage]]:
    """Passages, and the headings and table headers between them, which go with the passage after."""
    at = 0
    for passage in passages:
        yield _unmarked(text[at : passage.start]), passage
        yield passage.quote, passage
        at = passage.end
    if passages:
        yield _unmarked(text[at:]), passages[-1]


def _unmarked(text: str) -> str:
    lines = (line[marker.end() :] if (marker := MARKER.match(line)) else line for line in text.splitlines())
    return plain(" ".join(line.lstrip("# ") for line in lines if any(map(str.isalnum, line))))
