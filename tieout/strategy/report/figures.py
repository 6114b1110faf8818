"""Tied-out texts as HTML, in which each figure is a link to a note with its verdict and passages."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from tieout.evidence import Finding, Sources
from tieout.render.marked import Form, render_marked
from tieout.strategy.dossier import Workpaper
from tieout.text.citations import MARK, citations_in
from tieout.text.sentences import Span

_LINK = Markup('<a class="figure {}" href="#{}">{}</a>')
_FLAG = Markup('<span class="flag">{}</span>')
_CITATION = Markup('<span class="citation">{}</span>')


class Note(NamedTuple):
    id: str
    finding: Finding


class Annotator:
    """Takes a document's texts in the order in which they were checked, and gives each finding to its own."""

    def __init__(self, prefix: str, findings: Iterable[Finding]) -> None:
        numbers: dict[object, int] = {}
        self._waiting = deque(
            Note(f"{prefix}-{numbers.setdefault(_sense(each), len(numbers) + 1)}", each) for each in findings
        )
        self.notes = list({note.id: note for note in self._waiting}.values())
        """A figure that is repeated has one note."""

    def html(self, text: str, form: Form = "prose") -> Markup:
        own = list(self._take(text.replace(MARK, "")))
        spans = [_among_marks(text, note.finding) for note in own]

        def wrap(piece: Markup, covering: Sequence[int]) -> Markup:
            # Links cannot nest, so a figure inside a quote takes its own stretch from the quote.
            inside = [(spans[at][1] - spans[at][0], at) for at in covering if at < len(own)]
            note = own[min(inside)[1]] if inside else None
            return _LINK.format(note.finding.verdict, note.id, piece) if note else _CITATION.format(piece)

        return render_marked(text, [*spans, *(each[:2] for each in citations_in(text))], wrap, form)

    def _take(self, text: str) -> Iterator[Note]:
        taken: list[tuple[int, str]] = []
        while self._waiting:
            finding = self._waiting[0].finding
            place = finding.start, finding.kind
            onward = not taken or (place[0] >= taken[-1][0] and place not in taken)
            if not onward or text[finding.start : finding.end] != finding.text:
                return
            taken.append(place)
            yield self._waiting.popleft()


def unlinked(text: str) -> Markup:
    """A line that is itself to be a link, such as a title in a table. Its marks still stand out."""
    marks = [found.span() for found in re.finditer(re.escape(MARK), text)]
    return render_marked(text, marks, lambda piece, _: _FLAG.format(piece), "line")


def checked_again(text: str, sources: Sources, move: Workpaper) -> list[Finding]:
    """For a debate, of which a run keeps only the marked words. No verdict is shown that its marks contradict."""
    cited = [passage.id for passage in move.passages]
    report = sources.check(text.replace(MARK, ""), cited, refuted=move.findings, proposed=move.findings)
    return [each for each in report.findings if (each.verdict == "unsupported") == _is_marked(text, each)]


def _sense(finding: Finding) -> object:
    return finding.text, finding.verdict, finding.reason, finding.passages


def _among_marks(text: str, finding: Finding) -> Span:
    """A finding's offsets leave the marks out. Its link takes in the one that follows it."""
    marks = [
        found.start() - count * len(MARK) for count, found in enumerate(re.finditer(re.escape(MARK), text))
    ]
    start, end = (at + len(MARK) * sum(mark <= at for mark in marks) for at in (finding.start, finding.end))
    return start, end


def _is_marked(text: str, finding: Finding) -> bool:
    end = _among_marks(text, finding)[1]
    return text.startswith(MARK, end + 1) if finding.kind == "quote" else text.endswith(MARK, 0, end)
