"""The one door to every model. Each call is a single attempt: retrying is the caller's business."""

import threading
from collections.abc import Callable
from typing import Any, Self

from tieout.errors import Cancelled, InputError
from tieout.models.backend import Backend, Call
from tieout.models.budget import Budget
from tieout.models.embedded.catalogue import CONTEXT
from tieout.models.errors import ModelError, TransientModelError
from tieout.models.exchange import OnText, Reply, Request, Usage
from tieout.models.faults import Fault, explain, read_fault
from tieout.models.hosted import Hosted
from tieout.models.replies import Answer, read_answer
from tieout.models.settings import ModelSettings


class Gateway:
    """Safe to share among threads. It loads nothing until it is prepared, which any use of the model does."""

    def __init__(
        self, model: ModelSettings, budget: Budget | None = None, notify: Callable[[str], None] | None = None
    ) -> None:
        self.model = model
        self._budget = budget or Budget()
        self._notify = notify or (lambda line: None)
        self._backend: Backend | None = None
        self._closed = threading.Event()
        self._usage = Usage()
        self._preparing = threading.Lock()
        self._counting = threading.Lock()

    @property
    def usage(self) -> Usage:
        """Every attempt is a call. Tokens and dollars are those of the replies that arrived."""
        return self._usage

    @property
    def context_window(self) -> int:
        """Prompt and answer together, in tokens."""
        stated = self.model.context_window or (CONTEXT if self.model.embedded else None)
        return stated or self._prepared().context_window

    def add_usage(self, usage: Usage) -> None:
        """Counts calls as this gateway's, such as those that another made on its behalf."""
        with self._counting:
            self._usage += usage

    def prepare(self) -> None:
        """Load LiteLLM, fetch any weights, and raise InputError for what can be told without a call."""
        self._prepared()

    def count_tokens(self, text: str) -> int:
        return self._prepared().count_tokens(_encodable(text))

    def price(self, input_tokens: int, output_tokens: int) -> float | None:
        """In USD, at list prices and with nothing cached. None if they are not known."""
        return self._prepared().price(input_tokens, output_tokens)

    def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        backend = self._prepared()
        request = request.model_copy(
            update={"system": _encodable(request.system), "user": _encodable(request.user)}
        )
        while True:
            try:
                with backend.open(request, on_text) as call:
                    outcome = self._attempt(backend, call)
            except ModelError:
                self.require_open()
                raise
            if not isinstance(outcome, Fault):
                answer, usage, cached = outcome
                backend.require_read_whole(request, usage.input_tokens + cached)
                return self._reply(backend, call, answer, usage, cached)
            self.require_open()
            if not backend.adapt(call, outcome):
                raise explain(outcome, self.model, backend.key_variable)

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def require_open(self) -> None:
        if self.closed:
            raise Cancelled from None

    def pause(self, seconds: float) -> None:
        """Waits between attempts, but no longer than until it is closed."""
        self._closed.wait(seconds)

    def close(self) -> None:
        """Let go of the embedded engine. Calls that are still queued or under way raise `Cancelled`."""
        self._closed.set()
        if self._backend:
            self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepared(self) -> Backend:
        with self._preparing:
            if self._backend is None and not self.closed:
                self._backend = self._connect()
        if self._backend is None or self.closed:
            self.close()
            raise Cancelled
        return self._backend

    def _connect(self) -> Backend:
        if self.model.embedded:
            from tieout.models.embedded.backend import Embedded

            return Embedded(self.model, self._notify)
        backend = Hosted(self.model)
        if self._budget.caps_cost and backend.price(1, 1) is None:
            raise InputError(
                f"No price is known for {self.model.label}, so --max-cost cannot be kept.",
                "Use --token-budget instead.",
            )
        return backend

    def _attempt(self, backend: Backend, call: Call) -> tuple[Answer, Usage, int] | Fault:
        worst = _usage(backend, call.input_tokens, call.max_tokens)
        # Until it is known otherwise, the budget bears the worst and the record shows a bare call.
        charged, recorded = worst, _usage(backend, 0, 0)
        settle = self._budget.reserve(worst)
        try:
            response = call.send()
            answer = read_answer(response)
            charged = recorded = _measure(backend, call, answer, getattr(response, "usage", None))
            return answer, recorded, _cached_tokens(response)
        except ModelError:
            raise
        except Exception as error:
            fault = read_fault(error, call.redactor)
            charged = charged if fault.may_be_billed else recorded
            return fault
        finally:
            self.add_usage(recorded)
            settle(charged)

    def _reply(self, backend: Backend, call: Call, answer: Answer, usage: Usage, cached: int) -> Reply:
        label = self.model.label
        if answer.refusal:
            reason = " ".join(call.redactor.error(answer.refusal).split())[:300].rstrip(".")
            raise ModelError(f"{label} refused the request: {reason}.", "Name another --model.")
        # Where a schema is met by a tool call, LiteLLM loses the reason that the reply ended.
        cut_off = answer.cut_off or (
            "response_format" in call.optional and usage.output_tokens == call.max_tokens
        )
        if cut_off and answer.reasoned:
            backend.make_room_to_think(call)
        if not answer.text:
            what = "was cut off before it began its answer" if cut_off else "sent an empty reply"
            raise TransientModelError(f"{label} {what}.", "Try again, or name another --model.")
        text = call.redactor.reply(_encodable(answer.text))
        return Reply(text=text, cut_off=cut_off, usage=usage, cached_tokens=cached)


def _usage(backend: Backend, input_tokens: int, output_tokens: int, reported: Any = None) -> Usage:
    cost = backend.price(input_tokens, output_tokens, reported)
    return Usage(calls=1, input_tokens=input_tokens, output_tokens=output_tokens, cost_usd=cost)


def _measure(backend: Backend, call: Call, answer: Answer, reported: Any) -> Usage:
    """By our own count when the server reports none, or a budget would never run out."""
    if reported and reported.prompt_tokens > 0 and reported.completion_tokens >= bool(answer.text):
        return _usage(backend, reported.prompt_tokens, reported.completion_tokens, reported)
    return _usage(backend, call.input_tokens, backend.count_tokens(_encodable(answer.text)))


def _cached_tokens(response: Any) -> int:
    details = getattr(getattr(response, "usage", None), "prompt_tokens_details", None)
    return getattr(details, "cached_tokens", None) or 0


def _encodable(text: str) -> str:
    """Half a surrogate pair, as PDFs and JSON escapes can leave, cannot be sent or saved."""
    return text.encode(errors="replace").decode()
