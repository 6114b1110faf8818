"""Stored words as a browser shows them: with no passage's id, no path, and no advice about the command line."""

import re

from tieout.evidence import Passage
from tieout.text.citations import replace_citations

BRIEFS = {"F1": "Financial brief", "F2": "Trend brief"}

_COMMAND_LINE = re.compile(
    r"(?<![\w-])--[a-z]|\b[A-Z]+(?:_[A-Z]+)+\b|`|\b(?:tieout|pip) (?:moves|doctor|install)\b"
)
_FOLDERS = re.compile(r"(?<![\w:/.])(?:s3://|~?/|[A-Z]:\\)(?:[^\s/\\]+[/\\])+")
_PREFIX = re.compile(r"^F\d+\. ")
_BRIEF = re.compile(r"^F[12](?=:)|\bF[12](?= says: )")


def source_name(source: str) -> str:
    """Of a brief, or of a kept filing: "F3. 10-Q filed 2025-08-27" without its prefix."""
    return BRIEFS.get(source) or _PREFIX.sub("", source)


def place(passage: Passage) -> str:
    page = f"page {passage.page}" if passage.page else ""
    return " › ".join(filter(None, (source_name(passage.source), passage.section, page)))


def without_ids(text: str) -> str:
    """ "F1.97 says so" becomes "The financial brief says so", and "(F1.97)" goes."""

    def name(start: int, source: str) -> str:
        opens = not text[:start].strip() or text[:start].rstrip().endswith((".", "!", "?"))
        return source and f"{'The' if opens else 'the'} {BRIEFS.get(source, 'filing').lower()}"

    return replace_citations(text, lambda each: name(each.start, each.as_source) if each.ids else None)


def without_advice(message: object, instead: str = "") -> str:
    """An error or a warning. If any sentence is left out, `instead` is added."""
    text = _BRIEF.sub(lambda found: BRIEFS[found[0]], _FOLDERS.sub("", str(message)))
    said = re.split(r"(?<=[.!?])\s+(?=[A-Z])", text)
    kept = [sentence for sentence in said if not _COMMAND_LINE.search(sentence)]
    return " ".join([*kept, instead] if len(kept) < len(said) else kept).strip()
