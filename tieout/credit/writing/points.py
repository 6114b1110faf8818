"""A second look, by the reader, at the strengths and risks that the rules could not confirm."""

from concurrent.futures import ThreadPoolExecutor

from tieout.credit.context import Context
from tieout.credit.deal.records import Analysis
from tieout.credit.papers import sources_of
from tieout.credit.prose import Prose, checked
from tieout.credit.standing import standing_sources
from tieout.models import Model

_AT_ONCE = 4


def with_points_read(context: Context, model: Model) -> Analysis | None:
    """Their words stay, so nothing that rests on the analysis goes out of date."""
    if model.small or not (analysis := context.analysis):
        return context.analysis
    points = (*analysis.strengths, *analysis.risks)
    doubted = [each for each in points if each.unverified and each.words and each.checked_by == "rules"]
    sources = sources_of(standing_sources(context))
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        found = pool.map(lambda each: checked(each.words, sources, model), doubted)
        read = {old: new for old, new in zip(doubted, found, strict=True) if new.checked_by == "reader"}
    return _with(analysis, read)


def _with(analysis: Analysis, read: dict[Prose, Prose]) -> Analysis:
    sides = {
        side: tuple(read.get(each, each) for each in getattr(analysis, side))
        for side in ("strengths", "risks")
    }
    return analysis.model_copy(
        update={**sides, "as_read": analysis.as_read and _with(analysis.as_read, read)}
    )
