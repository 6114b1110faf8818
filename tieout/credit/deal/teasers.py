"""Whether there is a deal to read."""

from collections.abc import Sequence

from tieout.credit.papers import Paper, having
from tieout.errors import InputError

NO_LOAN = "A teaser, term sheet or credit request names a borrower and the loan that it wants. Give one of those first."


def require_teaser(papers: Sequence[Paper]) -> None:
    """Raises InputError unless the first of a deal's files could propose a loan. The reader says if it does."""
    if not (files := having(papers, "teaser", "deal")):
        raise InputError("There is no teaser to read.", NO_LOAN)
    if not any(map(str.isdigit, files[0].text)):
        raise InputError(f"{files[0].name} is not a loan teaser: it names no amount.", NO_LOAN)
