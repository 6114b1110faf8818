"""The committee's page as files: `index.md`, and `report.html`, which loads nothing and runs nothing."""

import base64
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup

from tieout import markdown
from tieout.render.checked import Judged
from tieout.render.page import asset, policy_hash
from tieout.strategy.report.html import RunHtml, Text
from tieout.strategy.report.view import View
from tieout.strategy.run import Run
from tieout.strategy.stored_run import StoredRun, Workpapers
from tieout.templates import Templates

_POLICY = "default-src 'none'; img-src data:; style-src {}; base-uri 'none'; form-action 'none'"
_NOTE = Markup(
    '<aside id="{}" class="note" tabindex="-1" aria-label="Where this comes from">{}'
    '<a class="close" href="#!" aria-label="Close">×</a></aside>'
)
_MARKDOWN = Templates(
    Path(__file__).with_name("templates"),
    inline=markdown.inline,
    item=lambda text: markdown.paragraph(markdown.printable(text)),
    cell=markdown.cell,
    label=markdown.label,
)


def render_index(run: Run, papers: Workpapers | None = None, links: Mapping[str, str] | None = None) -> str:
    """`links` gives the addresses of `m1`, `f1` and so on, where they are not the files beside this one."""
    return _MARKDOWN.render("index", view=View(run, papers), links=links or {})


def render_report(stored_run: StoredRun) -> str:
    style = (
        asset("tieout.render", "palette.css")
        + asset(__package__, "report.css")
        + asset(__package__, "run.css")
    )
    chart = stored_run.briefs.chart
    return _Report(stored_run).render(
        "report",
        chart=chart and f"data:image/png;base64,{base64.b64encode(chart).decode()}",
        style=style,
        policy=_POLICY.format(policy_hash(style)),
    )


class _Report(RunHtml):
    """A click shows a note by its address alone, so there is no script."""

    def __init__(self, stored_run: StoredRun) -> None:
        super().__init__(stored_run.run, stored_run)
        self._ids: dict[tuple[str, Judged], str] = {}
        self._waiting: list[tuple[str, Text, Judged]] = []

    def move_address(self, move_id: str) -> str:
        return f"#{move_id}"

    def note_address(self, text: Text, judged: Judged) -> str:
        if (key := (text.whole, judged)) not in self._ids:
            self._ids[key] = f"note-{len(self._ids) + 1}"
            self._waiting.append((self._ids[key], text, judged))
        return f"#{self._ids[key]}"

    def notes(self) -> Markup:
        """Those that have been linked to since the last call. On paper, they follow their text."""
        notes = []
        while self._waiting:
            id, text, judged = self._waiting.pop(0)
            notes.append(_NOTE.format(id, self.note(text, judged)))
        return Markup('<div class="notes">{}</div>').format(Markup("\n").join(notes))
