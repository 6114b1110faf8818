"""The analysis in Markdown: for the pack, for the app, and for Writer and the agents to tie their figures to."""

from decimal import Decimal

from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.charts import charts_of
from tieout.credit.analysis.decision import key_figures, recommend
from tieout.credit.analysis.schedule import METHODS
from tieout.credit.analysis.tables import figure, table
from tieout.credit.context import Context
from tieout.credit.deal.numbers import shown
from tieout.credit.links import unlinked
from tieout.credit.pages import PAGES


def render(name: str, context: Context, links: bool = True, **values: object) -> str:
    """One of `templates/appraisal`."""
    appraisal = Appraisal(context)
    return PAGES.render(
        f"appraisal/{name}",
        context=context,
        appraisal=appraisal,
        table=lambda sheet, part, first=(): table(sheet, part, links, first),
        charts=charts_of(appraisal) if links else {},
        money=lambda number: shown(round(Decimal(number), 0), appraisal.currency),
        shown=shown,
        figure=figure,
        methods=METHODS,
        recommend=recommend,
        key_figures=key_figures,
        **values,
    )


def worked_out(context: Context) -> str:
    """With no links or pictures."""
    return unlinked(render("workings", context, links=False))
