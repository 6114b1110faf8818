"""An example pack lends structure and tone. This keeps its facts from coming along."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile

from tieout.credit.papers import Paper
from tieout.credit.writing.vocabulary import WORD, cue, listed, topics_in
from tieout.evidence import figures_in
from tieout.text.markup import MARKER, plain
from tieout.text.sentences import sentences

GAP = "…"
_CAPITALISED = r"[A-ZÀ-Þ](?:[\w&-]|\.(?=\w))*"
_RUN = re.compile(rf"(?<!\w){_CAPITALISED}(?: (?:& )?{_CAPITALISED})*")
_NUMBERED = re.compile(r"\S*\d\S*")
_LOOSE_END = re.compile(r"(?:[\s,:;–—-]|\(\W*\)|\b(?:of|for|on|at|in|to|and|by|as)\b)+$", re.IGNORECASE)
_LOOSE_START = re.compile(r"^(?:[\s.,:;–—-]|['’]s\b)+")
# With fewer words in lower case, a line is a label or a heading, where a capital marks no name.
_PROSE = 3


@dataclass(frozen=True)
class Names:
    """Those that an example holds: whole, and by each word that is peculiar to them."""

    every: frozenset[str]
    borrower: frozenset[str]

    def cleaned(self, heading: str) -> str:
        """ "About Acme Hotels Ltd" becomes "About the borrower"."""
        for figure in reversed(figures_in(heading)):
            heading = heading[: figure.start] + heading[figure.end :]
        heading = re.sub(r"\b(?:FY ?)?(?:19|20)\d\d\b(?:[/–-]\d+)?", "", heading)
        words = _any(self.every).sub(
            lambda name: "the borrower" * bool(_any(self.borrower).fullmatch(name[0])), heading
        )
        words = re.sub(r"(?:the )?(the borrower)(?: the borrower)*\.?", r"\1", words, flags=re.IGNORECASE)
        words = _LOOSE_START.sub("", _LOOSE_END.sub("", " ".join(words.split())))
        words = words.lower() if heading.isupper() and words != heading else words
        return words[:1].upper() + words[1:]

    def found_in(self, text: str) -> bool:
        return bool(_any(self.every).search(text))


@lru_cache(maxsize=4)
def names_in(example: str) -> Names:
    lines = [line for line in example.splitlines() if line.strip()]
    common = listed("empty", "trade", "calendar") | {word for word in WORD.findall(example) if word.islower()}
    runs = [_trimmed(run) for run in _runs(lines)]
    parts = {run: _peculiar(run, common) for run in runs}
    whole = [run for run in runs if parts[run] or (" " in run and cue("legal_form").search(run))]
    labelled = [_trimmed(run) for run in _labelled(lines)]
    firms = [run for run in whole if cue("legal_form").search(run)]
    titled = [run for run in whole if run in lines[0]]
    borrower = next((run for run in (*labelled, *titled, *firms) if run in whole), "")
    own = {run for run in whole if run == borrower or (run and borrower.startswith(run))}
    return Names(
        every=frozenset(whole).union(*parts.values()),
        borrower=frozenset(own).union(*(parts[run] for run in own)),
    )


def masked(text: str) -> str:
    """Only the words that any credit paper might hold. What is left shows the voice, and tells nothing."""
    kept = listed("empty", "trade")
    text = WORD.sub(lambda word: word[0] if word[0].lower() in kept else GAP, _NUMBERED.sub(_gap, text))
    return re.sub(rf"[$€£]?{GAP}(?:[ ,'’&/-]*{GAP})*", GAP, text)


def foreign_names(example: Paper | None, others: Iterable[Paper]) -> re.Pattern[str]:
    """Finds the names that the example holds, and no other paper does."""
    known = " ".join(" ".join(paper.text for paper in others).lower().split()) if example else ""
    names = names_in(example.text).every if example else ()
    return _any(frozenset(name for name in names if name.lower() not in known))


def _gap(number: re.Match[str]) -> str:
    return GAP + number[0][len(number[0].rstrip(".,;:")) :]


def _runs(lines: list[str]) -> Iterator[str]:
    yield from _labelled(lines)
    for index, line in enumerate(lines):
        words = plain(MARKER.sub("", line, count=1) if MARKER.match(line) else line).lstrip("# ")
        lower = sum(word.islower() and word not in ("and", "of", "the") for word in WORD.findall(words))
        if lower >= _PROSE and not line.startswith("#"):
            starts = {start for start, _ in sentences(words)}
            starts |= {mark.end() for mark in re.finditer(r"[|:\[] ?", words)}
            yield from (run[0] for run in _RUN.finditer(words) if " " in run[0] or run.start() not in starts)
        else:
            yield from filter(None, (_in_label(run, is_title=index == 0) for run in _RUN.findall(words)))


def _in_label(run: str, is_title: bool) -> str:
    """Capitals mark no name in a heading or a cell. A legal form does, and so does the document's own title."""
    ends = [form.end() for form in cue("legal_form").finditer(run)]
    if not ends and (not is_title or topics_in(run)):
        return ""
    words = run[: max(ends, default=None)].split()
    return " ".join(
        dropwhile(lambda word: word.lower() in listed("empty", "trade") or topics_in(word), words)
    )


def _labelled(lines: list[str]) -> Iterator[str]:
    label = re.compile(rf"\W*(?i:{cue('borrower_label').pattern})(?i: name)? ?[:|] ?({_RUN.pattern})")
    return (match[1] for line in lines if (match := label.match(plain(line))))


def _trimmed(run: str) -> str:
    """Without the "The" or "In" that opens its sentence."""
    first, _, rest = run.partition(" ")
    return _trimmed(rest) if rest and first.lower() in listed("empty") else run


def _peculiar(run: str, common: frozenset[str]) -> set[str]:
    def is_plain(word: str) -> bool:
        short = len(word) < 3 or (word.isupper() and len(word) < 5) or bool(re.search(r"\d", word))
        known = all(part in common for part in WORD.findall(word.lower()))
        return short or known or bool(cue("legal_form").fullmatch(word) or topics_in(word))

    # A firm goes by any word of its name, and a place by the first.
    words = run.split() if cue("legal_form").search(run) else run.split()[:1]
    return {word for word in words if not is_plain(word)}


@lru_cache(maxsize=8)
def _any(names: frozenset[str]) -> re.Pattern[str]:
    forms = sorted(
        {form for name in names for form in (name, name.upper(), name.title())}, key=len, reverse=True
    )
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, forms)) or '(?!)'})(?!\w)")
