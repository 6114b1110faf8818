"""Each problem as a compiler shows one: where it is, the line underlined, and what differs."""

import re
from bisect import bisect_right

from rich.cells import cell_len
from rich.text import Text

from tieout.evidence import Finding, Report
from tieout.markdown import visible
from tieout.render.checked import Judged
from tieout.render.wording import place

_MOST_PASSAGES = 3
_LONGEST_PASSAGE = 400


def render_problems(report: Report, name: str, text: str, width: int = 100) -> Text:
    """What is unsupported or contradicted in `text`, the document called `name`, and then the score."""
    starts = [0, *(end.end() for end in re.finditer("\n", text))]
    shown = Text()
    problems: list[Judged] = [*report.unsupported, *report.flagged_claims]
    for finding in sorted(problems, key=lambda each: each.end):
        shown.append_text(_problem(finding, name, text, starts, width))
    return shown + Text(report.score, "bold green" if report.ok else "bold red")


def _flat(text: str) -> str:
    """On one line, and as long as before."""
    return visible(re.sub(r"\s", " ", text))


def _problem(finding: Judged, name: str, text: str, starts: list[int], width: int) -> Text:
    number = bisect_right(starts, finding.start)
    start = starts[number - 1]
    end = starts[number] - 1 if number < len(starts) else len(text)
    page = f" (page {text.count(chr(12), 0, finding.start) + 1})" if "\f" in text else ""
    kind = finding.kind if isinstance(finding, Finding) else "statement"
    margin = " " * len(str(number))
    before, own, after = _excerpt(text, start, end, finding, max(width - len(margin) - 5, 30))
    return Text.assemble(
        (_flat(f"{name}:{number}:{finding.start - start + 1}: "), "bold"),
        (f"{finding.verdict} {kind}: ", "bold red"),
        (f"{_shortened(finding.text, 80)}{page}\n", "bold"),
        (f" {number} | ", "blue"),
        f"{before}{own}{after}\n",
        (f" {margin} | ", "blue"),
        (f"{' ' * cell_len(before)}{'^' * max(cell_len(own), 1)}\n", "bold red"),
        *(Text.assemble((f" {margin} {mark} ", "blue"), f"{note}\n") for mark, note in _notes(finding)),
        "\n",
    )


def _excerpt(text: str, start: int, end: int, finding: Judged, width: int) -> tuple[str, str, str]:
    """The line around the finding, cut to fit: an underline means nothing once its line has wrapped."""
    stop = min(finding.end, end)
    own = _head(_flat(text[finding.start : stop]), width - 2)
    before = _flat(text[max(start, finding.start - width) : finding.start])
    after = _flat(text[stop : min(end, stop + width)])
    room = width - cell_len(own)
    before = _head(before[::-1], max(room * 2 // 3, room - cell_len(after)))[::-1]
    return before, own, _head(after, room - cell_len(before))


def _head(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    text = text[:width]
    while text and cell_len(text) >= width:
        text = text[:-1]
    return f"{text}…"


def _notes(finding: Judged) -> list[tuple[str, str]]:
    notes = [("=", _flat(finding.reason))]
    first = "see" if finding.verdict == "contradicted" else "nearest"
    for index, passage in enumerate(finding.passages[:_MOST_PASSAGES]):
        notes.append(("=", _flat(f"{'see also' if index else first}: {place(passage)}")))
        notes.append((" ", f"  {_shortened(passage.reading, _LONGEST_PASSAGE)}"))
    return notes


def _shortened(text: str, width: int) -> str:
    return _head(_flat(" ".join(text.split())), width)
