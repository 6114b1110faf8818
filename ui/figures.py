"""An analyst's texts as HTML, in which each figure and citation opens the brief at its passage."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from tieout.credit.links import Target
from tieout.evidence import Finding, Passage, Sources
from tieout.render.marked import Form
from tieout.strategy.report.figures import Annotator
from tieout.strategy.review import reason_for
from tieout.text.citations import MARK, cite
from tieout.ui.prose import UNVERIFIED, link

# The text between tags is escaped by then, so these match nothing but the annotator's own.
_FIGURE = re.compile(r'<a class="figure \w+" href="#([\w-]+)">')
_CITATION = re.compile(r'<span class="citation">\(([^<]*)\)</span>')


class Figures:
    """Takes a document's texts in the order in which they were checked."""

    def __init__(self, findings: Iterable[Finding], sources: Sources, viewer: str) -> None:
        self._annotator, self._sources, self._viewer = Annotator("figure", findings), sources, viewer
        self._findings = dict(self._annotator.notes)

    def html(self, text: str, form: Form = "prose") -> Markup:
        html = _FIGURE.sub(self._figure, str(self._annotator.html(text, form)))
        return Markup(_CITATION.sub(self._citation, html)).replace(MARK, UNVERIFIED)

    def _figure(self, found: re.Match[str]) -> str:
        finding = self._findings[found[1]]
        reason = "" if finding.verdict == "tied" else reason_for(finding)
        return link(_target(finding.passages[:1], finding.verdict, reason), self._viewer)

    def _citation(self, found: re.Match[str]) -> str:
        """It names sections, so each opens with the whole of its section marked."""
        chips = []
        for label in re.split(r"; (?=F\d)", Markup(found[1]).unescape()):
            section = [each for each in self._sources.passages if cite([each]) == f"({label})"]
            chips.append(
                link(_target(section, "cited"), self._viewer) + label + Markup("</a>") if section else label
            )
        return Markup(" ").join(chips)


def _target(passages: Sequence[Passage], verdict: str, reason: str = "") -> Target:
    if not passages:
        return Target(verdict, "", 0, 0, reason)
    return Target.of(passages[0], verdict, reason)._replace(end=passages[-1].end)
