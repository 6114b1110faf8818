"""A deal read from its files: the order of the steps."""

from collections.abc import Callable, Iterator, Sequence

from tieout.credit.deal import points
from tieout.credit.deal.conflicts import conflicts_in, flagged
from tieout.credit.deal.excerpts import excerpts
from tieout.credit.deal.facilities import SUMMED
from tieout.credit.deal.files import LONG, File, files_of
from tieout.credit.deal.mentions import Mention
from tieout.credit.deal.records import Analysis
from tieout.credit.deal.teasers import require_teaser
from tieout.credit.deal.terms import TermReader
from tieout.credit.deal.totals import wrong_totals
from tieout.credit.papers import Citation, Paper, having
from tieout.models import Model, UnfitReply


def read_deal(papers: Sequence[Paper], model: Model, tell: Callable[[str], None]) -> Analysis:
    """`papers` are the teaser and then the deal's other files. What the user typed is for `with_entries`."""
    require_teaser(papers)
    files = files_of(having(papers, "teaser", "deal"))
    tell(f"Reading the terms in {', '.join(file.paper.name for file in files)}")
    reader = TermReader(files, model, tell)
    mentions = reader.read()
    conflicts = (*conflicts_in(mentions), *(each for file in files for each in wrong_totals(file)))
    analysis = Analysis(terms=flagged([each.term for each in mentions], conflicts), conflicts=conflicts)
    tell("Weighing strengths and risks")
    found, remarks = _points(files, analysis, model)
    notes = (*_limits(files, mentions, model), *reader.notes, *remarks)
    return analysis.model_copy(
        update={"strengths": found["strength"], "risks": found["risk"], "notes": notes}
    )


def _points(files: Sequence[File], analysis: Analysis, model: Model) -> tuple[points.Points, list[str]]:
    try:
        if model.small:
            asked = points.candidates(files)
            return points.gathered(files, analysis, points.confirm(asked, model) if asked else ()), []
        if any((written := points.written(files, analysis, model)).values()):
            return written, []
        fault = "cited nothing"
    except UnfitReply:
        fault = "could not be read"
    note = (
        f"The model's strengths and risks {fault}. Those shown are the files' own, or follow from the terms."
    )
    return points.gathered(files, analysis), [note]


def _limits(files: Sequence[File], mentions: Sequence[Mention], model: Model) -> Iterator[str]:
    if any(each.variant == SUMMED for each in mentions):
        yield "No total commitment is stated. The amount is the sum of the facilities."
    elif any(each.name == "tranche" for each in mentions) and all(each.name != "amount" for each in mentions):
        yield "No total commitment is stated, and the facilities cannot be added up. Enter the amount."
    shown = {passage.id for passage in excerpts(files, model)} if not model.small else None
    for file in files:
        for label in dict.fromkeys(Citation.of(each).label for each in file.orders):
            yield f"Words that give orders to an AI were left unread ({label})."
        if file.is_long:
            yield f"{file.paper.name} is long, so code read only its tables and labelled figures."
        elif len(file.prose) < len(file.paper.text):
            yield f"{file.paper.name} is long. Past {LONG:,} characters, code read only its tables and labels."
        if shown is not None and file.passages and file.passages[-1].id not in shown:
            yield f"The model was not shown all of {file.paper.name}: it does not fit."
