"""One self-contained page: the document beside its sources, each figure a link to its passage."""

import base64
import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files

from markupsafe import Markup

from tieout.evidence import Finding, Passage, Report
from tieout.render.checked import Judged, checked_html, note_html, shown, templates
from tieout.render.marked import render_marked
from tieout.render.wording import MEANINGS, label

_LINK = Markup(
    '<a class="{1} {2}" href="#finding-{0}" data-finding="{0}" data-label="{3}" title="{3}: {4}">{5}</a>'
)
_BUTTON = Markup('<button type="button" class="passage" data-show="{}" aria-pressed="false">{}</button>')


def render_page(report: Report, name: str, text: str, sources: Mapping[str, str]) -> str:
    """The page for `report`, which is the check of `text`, the document called `name`, against `sources`."""
    marked = shown(report)
    numbers = {id(each): number for number, each in enumerate(marked)}
    cited = list({passage.id: passage for each in marked for passage in each.passages}.values())
    style, script = asset(__package__, "page.css"), asset(__package__, "page.js")

    def link(judged: Judged, piece: Markup) -> Markup:
        kind = "figure" if isinstance(judged, Finding) else "statement"
        return _LINK.format(numbers[id(judged)], kind, judged.verdict, label(judged), judged.reason, piece)

    def open_passage(passage: Passage, words: Markup) -> Markup:
        return _BUTTON.format(passage.id, words)

    return (
        templates()
        .get_template("page.html.jinja")
        .render(
            name=name,
            report=report,
            counts=Counter(finding.verdict for finding in report.findings),
            meanings=MEANINGS,
            document=checked_html(text, report, link),
            notes=[(each, note_html(each, report, link, open_passage)) for each in marked],
            sources={
                source: _marked_source(words, [each for each in cited if each.source == source])
                for source, words in sources.items()
            },
            style=style,
            script=script,
            policy=f"default-src 'none'; style-src {policy_hash(style)}; script-src {policy_hash(script)}",
        )
    )


def _marked_source(text: str, passages: Sequence[Passage]) -> Markup:
    """Each passage is marked with its id, in `data-passage`."""

    def wrap(piece: Markup, covering: Sequence[int]) -> Markup:
        ids = " ".join(passages[index].id for index in covering)
        return Markup('<mark data-passage="{}">{}</mark>').format(ids, piece)

    return render_marked(text, [(passage.start, passage.end) for passage in passages], wrap)


def asset(package: str, name: str) -> Markup:
    """A style sheet or a script among a package's templates, to be set inline."""
    return Markup(files(package).joinpath("templates", name).read_text(encoding="utf-8"))


def policy_hash(inline: str) -> str:
    """The browser then runs this style or script and no other, whatever a document holds."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"
