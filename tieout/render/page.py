"""One self-contained page: the document beside its sources, each figure a link to its passage."""

import base64
import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tieout.evidence import Finding, Passage, Report
from tieout.render.marked import render_marked
from tieout.render.wording import MEANINGS, place


def render_page(report: Report, name: str, text: str, sources: Mapping[str, str]) -> str:
    """The page for `report`, which is the check of `text`, the document called `name`, against `sources`."""
    cited = list({each.id: each for finding in report.findings for each in finding.passages}.values())
    style, script = asset(__package__, "page.css"), asset(__package__, "page.js")
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("page.html.jinja").render(
        name=name,
        report=report,
        counts=Counter(finding.verdict for finding in report.findings),
        meanings=MEANINGS,
        place=place,
        document=_marked_document(text, report.findings),
        sources={
            source: _marked_source(words, [each for each in cited if each.source == source])
            for source, words in sources.items()
        },
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {policy_hash(style)}; script-src {policy_hash(script)}",
    )


def _marked_document(text: str, findings: Sequence[Finding]) -> Markup:
    """Each finding is a link to `#finding-N`, N being its index."""

    def wrap(piece: Markup, covering: Sequence[int]) -> Markup:
        # Links cannot nest, so a figure inside a quote takes its own stretch from the quote.
        index = min(covering, key=lambda index: findings[index].end - findings[index].start)
        link = Markup('<a class="figure {1}" href="#finding-{0}" data-finding="{0}" title="{1}: {2}">{3}</a>')
        return link.format(index, findings[index].verdict, findings[index].reason, piece)

    return render_marked(text, [(finding.start, finding.end) for finding in findings], wrap)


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
