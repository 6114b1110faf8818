"""The quotes in a text, each with its verdict."""

import re
from collections.abc import Callable, Iterator, Sequence

from tieout.evidence.mentions.mention import read
from tieout.evidence.mentions.tokens import says
from tieout.evidence.report import Finding
from tieout.text.citations import MARK
from tieout.text.passages.passage import Passage
from tieout.text.vocabulary import CJK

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
