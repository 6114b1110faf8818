"""What the gateway needs of a place where a model runs: hosted, or embedded."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from tieout.models.errors import ContextExceeded
from tieout.models.exchange import OnText, Request
from tieout.models.faults import Fault
from tieout.models.redaction import Redactor

# With less room than this, an answer is not worth paying for.
_SHORTEST_ANSWER = 256


@dataclass(frozen=True)
class Call:
    """A request made ready: counted, fitted to the window, and addressed."""

    input_tokens: int
    max_tokens: int
    send: Callable[[], Any] = field(repr=False)
    redactor: Redactor
    optional: frozenset[str] = frozenset()
    """The parameters sent that the call could do without."""


class Backend(Protocol):
    context_window: int
    key_variable: str

    def count_tokens(self, text: str) -> int: ...

    def price(self, input_tokens: int, output_tokens: int, reported: Any = None) -> float | None: ...

    def open(self, request: Request, on_text: OnText | None) -> AbstractContextManager[Call]:
        """`on_text` is called only where replies can be streamed."""

    def adapt(self, call: Call, fault: Fault) -> bool:
        """Leave out from now on what the endpoint has just rejected. False if that was not the fault."""

    def require_read_whole(self, request: Request, tokens_read: int) -> None:
        """Raise ContextExceeded if the server's own count shows that it cut the prompt short."""

    def make_room_to_think(self, call: Call) -> None:
        """The model was cut off, having spent tokens on reasoning."""

    def close(self) -> None: ...


def messages(system: str, user: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]


def room_to_answer(label: str, window: int, input_tokens: int, wanted: int) -> int:
    if window - input_tokens < min(wanted, _SHORTEST_ANSWER):
        raise ContextExceeded(
            f"The prompt takes {input_tokens:,} tokens, which leaves {label} no room to answer "
            f"in its context window of {window:,}.",
            "Use shorter sources, or a model with a larger window.",
        )
    return min(wanted, window - input_tokens)
