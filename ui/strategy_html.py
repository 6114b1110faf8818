"""A run as the app shows it: each figure and citation opens beside the page, at its passage."""

import hashlib
from collections.abc import Iterable, Sequence
from urllib.parse import urlencode

from markupsafe import Markup

from tieout.evidence import Passage
from tieout.render.checked import Judged, shown
from tieout.strategy.questions import Statement
from tieout.strategy.report.html import RunHtml, Text
from tieout.strategy.run import Run
from tieout.strategy.stored_run import StoredRun


class AppHtml(RunHtml):
    def __init__(self, run: Run, stored_run: StoredRun | None) -> None:
        super().__init__(run, stored_run)
        self._day = self.address_of(run)
        self.viewer = f"{self._day}/source/{run.id}"

    @staticmethod
    def address_of(run: Run) -> str:
        return f"/strategy/{run.ticker}/{run.as_of}"

    def move_address(self, move_id: str) -> str:
        return f"{self._day}/moves#{move_id}"

    def note_address(self, text: Text, judged: Judged) -> str:
        return self.passage_address(judged.passages[:1], note=_key(text, judged))

    def passage_address(self, passages: Sequence[Passage], **more: str) -> str:
        at = (
            {"source": passages[0].source, "start": passages[0].start, "end": passages[-1].end}
            if passages
            else {}
        )
        return f"{self.viewer}?{urlencode(at | more)}"

    def answer(self, statement: Statement) -> Markup:
        return self.checked(Text.of(statement.checked), "document", statement.passages)

    def note_at(self, key: str, answers: Iterable[Statement]) -> Markup:
        """The note that a `note_address` names, in the run's own texts or in those answers."""
        for text in (*self.texts(), *(Text.of(each.checked) for each in answers)):
            for judged in shown(text.report):
                if _key(text, judged) == key:
                    return self.note(text, judged, lambda passage: self.passage_address([passage], note=key))
        return Markup()


def _key(text: Text, judged: Judged) -> str:
    """Names all that the note says, so that one text which was judged twice has two."""
    named = f"{text.whole}{judged.start}{judged.text}{judged.verdict}{judged.reason}{getattr(judged, 'checked_by', '')}"
    return hashlib.sha256(named.encode(errors="replace")).hexdigest()[:16]
