"""Work for the time in which the model writes, so that its replies are stored sooner."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tieout.models import Usage
from tieout.strategy.analyst import Assignment
from tieout.strategy.draft import Draft
from tieout.strategy.reduce import bind, draw_up
from tieout.strategy.review import review
from tieout.strategy.work import Work

# Until the requests are out, any other work of this process would only hold them up.
_SECONDS_TO_SEND = 3
_ANY_MOVE = Draft(
    level="low",
    title="Repay debt",
    paragraphs=("Revenue rose 5% to $10 million in FY2025.", "We propose to repay $2 million of debt."),
)


@contextmanager
def rehearsing(assignment: Assignment) -> Iterator[None]:
    timer = threading.Timer(_SECONDS_TO_SEND, rehearse, [assignment])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def rehearse(assignment: Assignment) -> None:
    """Takes a move from its check to its pages, and keeps none of it.

    The briefs' index stays, and so do the compiled patterns and templates: about a second's work.
    """
    works = [Work(persona=assignment.personas[0], reviews={"low": review(_ANY_MOVE, assignment.sources)})]
    bind(draw_up(works, assignment.briefs, assignment.gateway.model, Usage()), works)
