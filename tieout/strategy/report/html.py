"""A run's committee page and its moves as HTML. `report.html` and the app differ only in where their links lead."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tieout.evidence import Finding, Passage, Report, Sources, mark_unverified
from tieout.markdown import visible
from tieout.render.checked import Judged, checked_html, note_html
from tieout.render.marked import Form
from tieout.render.wording import MEANINGS, label
from tieout.strategy.checking import Checked
from tieout.strategy.draft import Draft
from tieout.strategy.report.outline import Quote
from tieout.strategy.report.view import View, estimates
from tieout.strategy.report.wording import BRIEFS, place, source_name, without_advice, without_ids
from tieout.strategy.run import Run
from tieout.strategy.stored_run import StoredRun
from tieout.text.citations import MARK, Citation, cite
from tieout.text.sentences import Span

_FLAG = Markup(' <span class="flag">{}</span>')


class Text(NamedTuple):
    """A checked text, or the part of it that is to be shown."""

    whole: str
    report: Report
    within: Span | None = None

    @classmethod
    def of(cls, checked: Checked, within: Span | None = None) -> "Text":
        return cls(checked.text, checked.report, within)


class RunHtml(ABC):
    def __init__(self, run: Run, stored_run: StoredRun | None) -> None:
        self.stored_run = stored_run
        self.view = View(run, stored_run.papers if stored_run else None, without_advice)

    @abstractmethod
    def move_address(self, move_id: str) -> str: ...

    @abstractmethod
    def note_address(self, text: Text, judged: Judged) -> str:
        """Where a click on a figure or a statement leads."""

    def passage_address(self, passages: Sequence[Passage]) -> str:
        """Blank where the sources cannot be opened."""
        return ""

    def render(self, template: str, /, **values: object) -> Markup:
        return Markup(
            _templates().get_template(f"{template}.html.jinja").render(values, html=self, view=self.view)
        )

    def checked(self, text: Text, form: Form = "prose", cited: Sequence[Passage] = ()) -> Markup:
        """`cited` are the passages that its citations are most likely to mean."""
        last: dict[Judged, Markup] = {}
        done: set[Citation] = set()

        def link(judged: Judged, piece: Markup) -> Markup:
            last[judged] = piece
            return self._link(text, judged, piece)

        def chips(citation: Citation, _: Markup) -> Markup:
            first = citation not in done
            done.add(citation)
            claims = (each for each in text.report.claims if each.start <= citation.start < each.end)
            near = [passage for claim in claims for passage in claim.passages]
            return self._chips(citation, near, cited) if first else Markup()

        html = checked_html(text.whole, text.report, link, form=form, within=text.within, cite=chips)
        for judged, piece in last.items():
            if judged.verdict in ("unsupported", "contradicted"):
                flag = _FLAG.format("unverified" if judged.verdict == "unsupported" else judged.verdict)
                before, _, after = html.rpartition(self._link(text, judged, piece))
                html = before + self._link(text, judged, piece + flag) + after
        return html.replace(MARK, _FLAG.format("unverified"))

    def line(self, words: str, move_id: str) -> Markup:
        """Any words of the view, with their figures as links if they were checked."""
        paper = self.view.papers.get(move_id)
        text = self._find(words, move_id)
        caution = "" if text.within else without_advice(text.report.fallback)
        html = self.checked(text, "prose", paper.passages if paper else ())
        return html + Markup('<p class="caution">{}</p>').format(caution) if caution else html

    def parts(self, move_id: str) -> Draft:
        """The move's draft, with HTML in place of each of its texts."""
        paper = self.view.papers[move_id]
        checked, paragraphs = paper.checked, len(paper.text.paragraphs)
        return paper.text.with_parts(
            self.checked(Text.of(checked, span), "prose" if at < paragraphs else "line", paper.passages)
            for at, span in enumerate(checked.spans)
        )

    def note(self, text: Text, judged: Judged, address: Callable[[Passage], str] = lambda _: "") -> Markup:
        """What a click shows. `address` opens one of its passages."""
        plain = judged.model_copy(update={"reason": without_ids(judged.reason)})
        return note_html(
            plain,
            text.report,
            lambda earlier, piece: self._link(text, earlier, piece),
            lambda passage, words: anchor("passage", address(passage), words),
            place,
        )

    def source_of(self, quote: Quote, short: bool = False) -> Markup:
        """Names the brief that a quote is from, and leads to it."""
        found = self._readings.get(quote.words) or self._sources.find_quote(quote.words)
        section = found[0].section if found else quote.section
        name = source_name(found[0].source if found else quote.source)
        address = self.passage_address(found) if found else ""
        return anchor("cite", address, "source" if short else section or name, name)

    def texts(self) -> Iterator[Text]:
        """All of the run's that can be clicked."""
        yield from (Text.of(paper.checked) for paper in self.view.papers.values())
        entries = (entry for section in self.view.sections for entry in section.entries)
        yield from (self._find(line.text, entry.move_id) for entry in entries for line in entry.lines)

    def _find(self, words: str, move_id: str) -> Text:
        if self.stored_run and (remark := self.stored_run.papers.checked(words)):
            return Text.of(remark)
        if paper := self.view.papers.get(move_id):
            checked, bare = paper.checked, words.replace(MARK, "")
            if bare and (at := checked.text.find(bare)) >= 0:
                return Text.of(checked, (at, at + len(bare)))
            if any(words in (each.challenge, each.answer) for each in self.view.committee.debates):
                # The first release kept only a debate's marked words. No verdict is shown that they contradict.
                cited = [passage.id for passage in paper.passages]
                report = self._sources.check(bare, cited, refuted=paper.findings, proposed=paper.findings)
                if mark_unverified(bare, report) == words:
                    return Text(bare, report)
        return Text(words, Report())

    def _link(self, text: Text, judged: Judged, piece: Markup) -> Markup:
        kind = "figure" if isinstance(judged, Finding) else "statement"
        return anchor(
            f"{kind} {judged.verdict}", self.note_address(text, judged), piece, label(judged).capitalize()
        )

    def _chips(self, citation: Citation, *likely: Sequence[Passage]) -> Markup:
        """A citation names sections. Each opens at the passage that is meant, or else with all of it marked."""
        chips = []
        for cited in citation.sections or citation.ids:
            meant = ([p for p in passages if cited in (p.id, cite([p])[1:-1])][:1] for passages in likely)
            found = next(filter(None, meant), self._sections.get(cited, []))
            prefix, _, section = cited.partition(":")
            name = source_name(found[0].source) if found else BRIEFS.get(prefix.partition(".")[0], "Filing")
            address, section = self.passage_address(found) if found else "", section.strip()
            chips.append(anchor("cite", address, section or name, place(found[0]) if found else name))
        return Markup(" ").join(dict.fromkeys(chips))

    @cached_property
    def _sources(self) -> Sources:
        return self.stored_run.sources if self.stored_run else Sources({})

    @cached_property
    def _sections(self) -> dict[str, list[Passage]]:
        sections = defaultdict(list)
        for passage in self._sources.passages:
            for name in {passage.id, cite([passage])[1:-1], f"{passage.source}: {passage.section}"}:
                sections[name].append(passage)
        return sections

    @cached_property
    def _readings(self) -> dict[str, tuple[Passage]]:
        return {each.reading: (each,) for each in self._sources.passages}


def unlinked(words: str, form: Form = "line") -> Markup:
    """Words with no link in them, such as a title that is itself to be one. Their marks still stand out."""
    html = checked_html(without_ids(words), Report(), lambda _, piece: piece, form=form)
    return html.replace(MARK, _FLAG.format("unverified"))


def anchor(kind: str, address: str, words: str, title: str = "") -> Markup:
    """A link within the page, or one that the app opens beside it; with no address, just the words."""
    hint = Markup(' title="{}"').format(title) if title else ""
    words = words if isinstance(words, Markup) else visible(words)
    if not address:
        return Markup('<span class="{}"{}>{}</span>').format(kind, hint, words)
    beside = Markup("" if address.startswith("#") else " data-source")
    return Markup('<a class="{}"{} href="{}"{}>{}</a>').format(kind, hint, address, beside, words)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    templates.globals.update(
        anchor=anchor, estimates_of=estimates, meanings=MEANINGS, place=place, unlinked=unlinked
    )
    templates.filters.update(without_advice=without_advice)
    return templates
