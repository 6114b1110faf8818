"""The finished deal that ships with tieout. It is read from the package, and no route can change it."""

from functools import cache
from pathlib import Path

from tieout import example
from tieout.credit.chat.orchestrator import Orchestrator
from tieout.credit.context import Context
from tieout.credit.papers import Paper
from tieout.credit.policy.records import Policy
from tieout.ui.conversations import Conversation
from tieout.ui.work import Threads

SAMPLE_ID = "sample"
"""No saved deal can have this id."""
OUTPUT = Path(example.__file__).with_name("output")


class _StoredChat(Orchestrator):
    """Takes nothing from the user's folders, where the same policy may have been corrected."""

    def __init__(self) -> None:
        self.id, self._log = SAMPLE_ID, None
        self._context = Context.model_validate_json((OUTPUT / "context.json").read_bytes())

    @property
    def state(self) -> Context:
        return self._context

    def limits(self) -> Policy | None:
        return self._context.policy

    def original(self, paper: Paper) -> None:
        return None

    def pack_files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in OUTPUT.iterdir()}


@cache
def sample_deal() -> Conversation:
    return Conversation(_StoredChat(), Threads())
