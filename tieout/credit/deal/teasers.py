"""Whether there is a deal to read."""

from collections.abc import Sequence

from tieout.credit.deal.glossary import labelled
from tieout.credit.deal.lines import LABELLED
from tieout.credit.papers import Paper, having
from tieout.errors import InputError
from tieout.text.figures import figures_in
from tieout.text.units import unit_in

_OPENING = 30_000
NO_LOAN = "A teaser, term sheet or credit request names a borrower and the loan that it wants. Give one of those first."


def require_teaser(papers: Sequence[Paper]) -> None:
    """Raises InputError unless the first of a deal's files could propose a loan. The reader says if it does."""
    if not (files := having(papers, "teaser", "deal")):
        raise InputError("There is no teaser to read.", NO_LOAN)
    if not _names_a_sum(files[0].text[:_OPENING]):
        raise InputError(f"{files[0].name} is not a loan teaser: it names no amount.", NO_LOAN)


def _names_a_sum(text: str) -> bool:
    """One that could be a loan: by its size, by a caption's scale, or by a label of the glossary."""
    figures = figures_in(text)
    if any(each.kind == "amount" and each.size >= (10_000 if each.bare else 1000) for each in figures):
        return True
    lines = (LABELLED.fullmatch(line.strip("| ").replace("|", "\t")) for line in text.splitlines())
    names = {each.name for line in lines if line for each in labelled(line["label"])}
    return bool(figures and (unit_in(text).power or names & {"borrower", "amount"}))
