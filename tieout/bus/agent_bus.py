"""Routes a question to the agent that it is for, and logs what came back."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from datetime import datetime
from functools import partial
from threading import Lock
from typing import Any

from tieout.bus.messages import AgentMessage, Answer, Question, format_log
from tieout.errors import InputError, TieoutError

Responder = Callable[[str, Mapping[str, Any]], str | Answer]
Send = Callable[[Question], Answer]

MOST_AT_ONCE = 8

# The agents that are waiting for the query under way, the outermost first. A responder asks through the bus itself,
# and so has no argument in which to pass them on.
_waiting: ContextVar[tuple[tuple["AgentBus", str], ...]] = ContextVar("waiting", default=())


class AgentBus:
    """Safe to share among threads."""

    def __init__(self, *, sender: Callable[[Mapping[str, Any]], Send] | None = None) -> None:
        """`sender` is given the context that some queries share. With none, their responders are called here."""
        self._sender = sender or (lambda context: partial(self._respond, context))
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
        if unknown := [each.to_agent for each in asked if each.to_agent not in self._responders]:
            known = ", ".join(self._responders)
            fix = f"Ask one of: {known}." if known else "Register one first."
            raise InputError(f"No agent is called {unknown[0]!r}.", fix)
        deliver = partial(self._deliver, self._sender(context or {}))
        if len(asked) < 2:
            return [copy_context().run(deliver, question) for question in asked]
        pool = ThreadPoolExecutor(MOST_AT_ONCE)
        futures = [pool.submit(copy_context().run, deliver, question) for question in asked]
        pool.shutdown()
        return [future.result() for future in futures]

    def _respond(self, context: Mapping[str, Any], question: Question) -> Answer:
        reply: object = self._responders[question.to_agent](question.query, context)
        if not isinstance(reply, str | Answer):
            raise TypeError(f"{question.to_agent} returned {type(reply).__name__}, not text.")
        return Answer(text=reply) if isinstance(reply, str) else reply

    def _deliver(self, send: Send, question: Question) -> AgentMessage:
        message = partial(AgentMessage, **question._asdict(), timestamp=datetime.now().astimezone())
        *earlier, asked = waiting = (*_waiting.get(), (self, question.to_agent))
        _waiting.set(waiting)
        try:
            if asked in earlier:
                circle = " → ".join(name for _, name in waiting)
                raise TieoutError(f"Agents are asking each other in a circle: {circle}.")
            answer = send(question)
        except Exception as error:
            self._log(message(response=str(error) or repr(error), failed=True))
            raise
        return self._log(message(response=answer.text, **dict(answer)))

    def _log(self, message: AgentMessage) -> AgentMessage:
        with self._lock:
            self._messages.append(message)
        return message
