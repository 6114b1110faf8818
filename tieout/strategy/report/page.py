"""The report's page, and each move on it. A click shows a note by its address alone, so there is no script."""

import base64
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tieout.markdown import visible
from tieout.render.page import asset, policy_hash
from tieout.render.wording import MEANINGS
from tieout.strategy.committee.records import Committee, Debate
from tieout.strategy.dossier import Dossier
from tieout.strategy.pages import spent
from tieout.strategy.report.figures import Annotator, checked_again, unlinked
from tieout.strategy.review import reason_for

_POLICY = "default-src 'none'; img-src data:; style-src {}; base-uri 'none'; form-action 'none'"


def render_report(dossier: Dossier) -> str:
    run, chart = dossier.run, dossier.briefs.chart
    committee, style = run.committee or Committee(), move_style() + asset(__package__, "report.css")
    return _render(
        "report",
        run=run,
        committee=committee,
        moves={move.move_id: move for move in run.move_suggestions},
        personas=dossier.papers.personas,
        articles=[render_move(dossier, move.move_id) for move in run.move_suggestions],
        debates={debate.move_id: _debate(dossier, debate) for debate in committee.debates},
        chart=chart and base64.b64encode(chart).decode(),
        spent=spent(run.usage),
        style=style,
        policy=_POLICY.format(policy_hash(style)),
    )


def render_move(dossier: Dossier, move_id: str) -> Markup:
    """An `<article>` with that id, which needs `move_style` and nothing else."""
    move = next(each for each in dossier.run.move_suggestions if each.move_id == move_id)
    if not (paper := dossier.papers.moves.get(move_id)):
        return _render("move", move=move, paper=None)
    annotator, text = Annotator(move_id, paper.findings), paper.text
    return _render(
        "move",
        move=move,
        paper=paper,
        paragraphs=[annotator.html(each) for each in text.paragraphs],
        title=annotator.html(text.title, "line"),
        downsides=[[annotator.html(part, "line") for part in (d.risk, d.mitigation)] for d in text.downsides],
        notes=annotator.notes,
    )


def move_style() -> Markup:
    """Every rule is under the class `tied-out`. A page may set its colours, which are CSS variables."""
    return asset(__package__, "move.css")


def _debate(dossier: Dossier, debate: Debate) -> Markup:
    speeches, notes = [], []
    for side, text in (("challenge", debate.challenge), ("answer", debate.answer)):
        findings = checked_again(text, dossier.sources, dossier.papers.moves[debate.move_id])
        annotator = Annotator(f"{debate.move_id}-{side}", findings)
        speeches.append(annotator.html(text))
        notes += annotator.notes
    author = next(move.persona for move in dossier.run.move_suggestions if move.move_id == debate.move_id)
    return _render("debate", debate=debate, author=author, speeches=speeches, notes=notes)


def _render(name: str, **values: object) -> Markup:
    return Markup(_templates().get_template(f"{name}.html.jinja").render(values))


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
    templates.globals["meanings"] = MEANINGS
    templates.filters |= {"reason": reason_for, "line": unlinked}
    return templates
