"""Routes a question to the agent that it is for, and logs what came back."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from datetime import datetime
from threading import Lock
from typing import Any, NamedTuple

from tieout.bus.messages import AgentMessage, Answer, format_log
from tieout.errors import InputError, TieoutError

Responder = Callable[[str, Mapping[str, Any]], str | Answer]

MOST_AT_ONCE = 8

# The agents that are waiting for the query under way, the outermost first. A responder asks through the bus itself,
# and so has no argument in which to pass them on.
_waiting: ContextVar[tuple[tuple["AgentBus", str], ...]] = ContextVar("waiting", default=())


class Question(NamedTuple):
    from_agent: str
    to_agent: str
    query: str


@dataclass
class Delivery:
    """One query on its way. A runner notes on it how it went."""

    question: Question
    context: Mapping[str, Any]
    responder: Responder
    cached: bool = False
    run_id: str | None = None

    def answer(self) -> Answer:
        reply: object = self.responder(self.question.query, self.context)
        if not isinstance(reply, str | Answer):
            raise TypeError(f"{self.question.to_agent} returned {type(reply).__name__}, not text.")
        return Answer(text=reply) if isinstance(reply, str) else reply


Runner = Callable[[Delivery], Answer]


class AgentBus:
    """Safe to share among threads. With no `runner`, a responder is called inline."""

    def __init__(self, *, runner: Runner = Delivery.answer) -> None:
        self._runner = runner
        self._responders: dict[str, Responder] = {}
        self._messages: list[AgentMessage] = []
        self._lock = Lock()

    def register_responder(self, name: str, responder: Responder) -> None:
        self._responders[name] = responder

    @property
    def messages(self) -> list[AgentMessage]:
        """In the order in which they were asked."""
        with self._lock:
            return sorted(self._messages, key=lambda message: message.timestamp)

    def get_log_formatted(self) -> str:
        return format_log(self.messages)

    def clear(self) -> None:
        with self._lock:
            self._messages.clear()

    def query(
        self, from_agent: str, to_agent: str, query: str, context: Mapping[str, Any] | None = None
    ) -> str:
        [message] = self.query_all([Question(from_agent, to_agent, query)], context)
        return message.response

    def query_all(
        self, questions: Iterable[tuple[str, str, str]], context: Mapping[str, Any] | None = None
    ) -> list[AgentMessage]:
        """Sends `(from_agent, to_agent, query)`s at once. A failure is raised when all of them have ended."""
        asked = [Question(*question) for question in questions]
        deliveries = [Delivery(question, context or {}, self._responder(question)) for question in asked]
        if len(deliveries) < 2:
            return [self._deliver(delivery) for delivery in deliveries]
        pool = ThreadPoolExecutor(MOST_AT_ONCE)
        futures = [pool.submit(copy_context().run, self._deliver, delivery) for delivery in deliveries]
        pool.shutdown()
        return [future.result() for future in futures]

    def _responder(self, question: Question) -> Responder:
        if question.to_agent not in self._responders:
            known = ", ".join(self._responders)
            raise InputError(
                f"No agent is called {question.to_agent!r}.",
                f"Ask one of: {known}." if known else "Register one first.",
            )
        return self._responders[question.to_agent]

    def _deliver(self, delivery: Delivery) -> AgentMessage:
        asked_at = datetime.now().astimezone()
        try:
            answer = copy_context().run(self._run, delivery)
        except Exception as error:
            self._log(delivery, asked_at, Answer(text=str(error) or repr(error)), failed=True)
            raise
        return self._log(delivery, asked_at, answer)

    def _run(self, delivery: Delivery) -> Answer:
        asked = (self, delivery.question.to_agent)
        if asked in _waiting.get():
            circle = " → ".join(name for _, name in (*_waiting.get(), asked))
            raise TieoutError(f"Agents are asking each other in a circle: {circle}.")
        _waiting.set((*_waiting.get(), asked))
        return self._runner(delivery)

    def _log(
        self, delivery: Delivery, asked_at: datetime, answer: Answer, failed: bool = False
    ) -> AgentMessage:
        message = AgentMessage(
            **delivery.question._asdict(),
            response=answer.text,
            timestamp=asked_at,
            sources=answer.sources,
            data=answer.data,
            failed=failed,
            cached=delivery.cached,
            run_id=delivery.run_id,
        )
        with self._lock:
            self._messages.append(message)
        return message
