"""As much of a deal's files as a hosted model can be shown."""

from collections.abc import Sequence

from tieout.credit.deal.files import File
from tieout.evidence import Passage
from tieout.models import Model

_MOST_TOKENS = 60_000
# Tables of figures come to about this many characters a token, and prose to more.
_CHARACTERS = 2.5


def excerpts(files: Sequence[File], model: Model) -> list[Passage]:
    """The teaser and the shorter files go first. Half the window is left for the question and the answer."""
    room = _CHARACTERS * min(model.gateway.context_window // 2, _MOST_TOKENS)
    ordered = [*files[:1], *sorted(files[1:], key=lambda file: len(file.paper.text))]
    kept = []
    for passage in (each for file in ordered for each in file.passages):
        room -= len(passage.reading) + len(passage.id) + 4
        if room < 0:
            break
        kept.append(passage)
    return kept
