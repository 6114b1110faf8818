"""A model behind an address: a provider's, or a server of the user's own."""

import json
import math
import re
import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import contextmanager, suppress
from typing import Any

from tieout.models.backend import Call, messages, room_to_answer
from tieout.models.errors import ContextExceeded, ModelError
from tieout.models.exchange import OnText, Request
from tieout.models.faults import Fault
from tieout.models.litellm_loader import complete_once, load_litellm
from tieout.models.prompt_cache import CLAUDE_MARK, OPENAI_MARK, HeadStarts, Prefix
from tieout.models.redaction import Redactor
from tieout.models.replies import read_answer, strip_reasoning
from tieout.models.route import find_route
from tieout.models.settings import ModelSettings
from tieout.models.streaming import PROTOCOLS, stream_once
from tieout.models.tokens import estimate_tokens, was_truncated
from tieout.models.traits import look_up

_WINDOW_IF_UNKNOWN = 32_768
_ROOM_TO_THINK = 8192
_FRAMING_TOKENS = 16
_SECONDS_BETWEEN_LOOKS = 0.1
# How an endpoint words its rejection of each parameter that a call can do without.
_REJECTIONS = {
    "stream": r"\bstream",
    "max_tokens": r"max_completion_tokens.{0,20}instead",
    "temperature": r"temperature",
    "prompt_cache_key": r"prompt_cache_key",
    "extra_body": r"prompt_cache_(options|breakpoint)",
    "response_format": (
        r"response.?format|schema|json.?(mode|object)|structured.?output|grammar|guided"
        # Groq checks a reply once it is written, and withholds one that is off the schema.
        r"|json_validate_failed|tool_use_failed"
    ),
}
_TOKENS_A_MINUTE = re.compile(r"\(TPM\): Limit (\d{1,9})")


class Hosted:
    def __init__(self, model: ModelSettings) -> None:
        self._model = model
        self._route = find_route(model)
        self._traits = look_up(self._route)
        self._redactor = Redactor(self._route.secrets)
        self._window = model.context_window or self._traits.window
        self._thinking = _ROOM_TO_THINK if self._traits.reasons else 0
        streams = self._route.provider in PROTOCOLS and not self._traits.by_responses_api
        self._rejected: set[str] = set() if streams else {"stream"}
        self._closed: Future[Any] = Future()
        self._head_starts = HeadStarts(self._closed)
        self.context_window = self._window or _WINDOW_IF_UNKNOWN
        self.key_variable = self._route.key_variable

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def price(self, input_tokens: int, output_tokens: int, reported: Any = None) -> float | None:
        return self._traits.price(input_tokens, output_tokens, reported)

    @contextmanager
    def open(self, request: Request, on_text: OnText | None) -> Iterator[Call]:
        optional = self._optional(request)
        schema = json.dumps(request.json_schema) if request.json_schema else ""
        input_tokens = self.count_tokens(request.system + request.user + schema) + _FRAMING_TOKENS
        user = request.user
        if schema and "response_format" not in optional:
            user += f"\nJSON schema of the reply: {schema}\n"
        max_tokens = self._allowance(request, input_tokens)
        limit = "max_completion_tokens" if "max_tokens" in self._rejected else "max_tokens"
        chat: list[dict[str, Any]] = [each for each in messages(request.system, user) if each["content"]]
        arguments = {**self._route.arguments, limit: max_tokens, "messages": chat}
        if self._route.provider == "ollama_chat":
            arguments["num_ctx"] = self.context_window
        prefix = Prefix.of(request) if self._traits.caches_prompts else Prefix()
        optional |= self._for_the_cache(prefix, chat)
        streamed = {"stream"} - self._rejected if on_text else set()
        with self._head_starts.turn(prefix.key if prefix.shared else "", input_tokens) as begun:

            def hear(text: str) -> None:
                begun()
                if on_text:
                    on_text(self._redactor.reply(strip_reasoning(text)))

            def send() -> Any:
                response = self._send(arguments | optional, hear if streamed else None)
                if streamed and not read_answer(response).text:
                    # LiteLLM drops the words of a streamed refusal, and a plain retry gets them.
                    self._rejected.add("stream")
                return response

            yield Call(
                input_tokens, max_tokens, send, self._redactor, frozenset({*optional, *streamed, limit})
            )

    def adapt(self, call: Call, fault: Fault) -> bool:
        # Groq counts the room for the reply against its limit for a minute, which so acts as a window.
        allowed = _TOKENS_A_MINUTE.search(fault.text) if fault.status == 413 else None
        if allowed and call.input_tokens < int(allowed[1]) < call.input_tokens + call.max_tokens:
            self._window = int(allowed[1])
            return True
        if fault.status in (400, 422, 500, 501):
            for parameter, wording in _REJECTIONS.items():
                if parameter in call.optional and re.search(wording, fault.text, re.IGNORECASE):
                    self._rejected.add(parameter)
                    return True
        # An error inside a stream has no status, and some servers' streams never end properly. A retry goes without.
        if fault.kind in ("garbled", "dropped"):
            self._rejected |= call.optional & {"stream"}
        return False

    def require_read_whole(self, request: Request, tokens_read: int) -> None:
        # Ollama's own API is told the window, and may leave what it had cached out of its count.
        if self._route.provider != "ollama_chat" and was_truncated(
            request.system + request.user, tokens_read
        ):
            raise ContextExceeded(
                f"The server of {self._model.label} read only {tokens_read:,} tokens of a prompt of about "
                f"{self.count_tokens(request.system + request.user):,}, so its reply is not used.",
                "Raise the server's context length, or set TIEOUT_CONTEXT_WINDOW to it. "
                "For Ollama, name the model as ollama/NAME.",
            )

    def make_room_to_think(self, call: Call) -> None:
        self._thinking = max(self._thinking, call.max_tokens + _ROOM_TO_THINK)

    def close(self) -> None:
        with suppress(InvalidStateError):
            self._closed.set_result(None)

    def _allowance(self, request: Request, input_tokens: int) -> int:
        wanted = int(min(request.max_tokens + self._thinking, self._traits.max_output or math.inf))
        return (
            room_to_answer(self._model.label, self._window, input_tokens, wanted) if self._window else wanted
        )

    def _optional(self, request: Request) -> dict[str, Any]:
        wanted: dict[str, Any] = {}
        if self._model.temperature is not None:
            wanted["temperature"] = self._model.temperature
        if request.json_schema and self._traits.takes_schema:
            schema = {"name": "reply", "schema": request.json_schema, "strict": True}
            wanted["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {name: value for name, value in wanted.items() if self._takes(name, value)}

    def _for_the_cache(self, prefix: Prefix, chat: list[dict[str, Any]]) -> dict[str, Any]:
        """Marks the prefix in `chat`, and gives the parameters that go with it."""
        wanted: dict[str, Any] = {}
        if "claude" in self._route.name:
            prefix.mark(chat, CLAUDE_MARK)
            return wanted
        if self._traits.takes_breakpoints and "extra_body" not in self._rejected:
            prefix.mark(chat, OPENAI_MARK)
            # Otherwise each whole prompt is written to the cache, at a quarter more, and never read.
            wanted["extra_body"] = {"prompt_cache_options": {"mode": "explicit"}}
        if prefix.key and self._takes("prompt_cache_key", prefix.key):
            wanted["prompt_cache_key"] = prefix.key
        return wanted

    def _takes(self, name: str, value: Any) -> bool:
        """Not left to `drop_params`, with which LiteLLM sends a rejected request again by itself."""
        litellm = load_litellm()
        try:
            litellm.get_optional_params(
                self._route.name, custom_llm_provider=self._route.provider, **{name: value}
            )
        except litellm.UnsupportedParamsError:
            return False
        return name not in self._rejected

    def _send(self, arguments: dict[str, Any], hear: OnText | None) -> Any:
        """On a thread: HTTP's time-out starts again at each byte, and busy providers drip blank lines."""
        if self._closed.done():
            raise ModelError(f"The run ended before {self._model.label} was asked.")
        seconds, outcome, pieces = self._model.seconds, Future[Any](), list[str]()

        def keep(piece: str) -> None:
            if outcome.cancelled():
                raise TimeoutError  # To hang up, which stops the writing.
            pieces.append(piece)

        def call() -> None:
            with suppress(InvalidStateError):
                try:
                    outcome.set_result(
                        stream_once(arguments, seconds, keep) if hear else complete_once(arguments, seconds)
                    )
                except Exception as error:
                    outcome.set_exception(error)

        threading.Thread(target=call, daemon=True).start()
        deadline, heard = time.monotonic() + seconds + 1, 0
        try:
            while not wait([outcome, self._closed], _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                if time.monotonic() > deadline:
                    raise TimeoutError
                if hear and heard < (heard := len(pieces)):
                    hear("".join(pieces))
            if not outcome.done():
                raise ModelError(f"The run ended before {self._model.label} answered.")
            return outcome.result()
        finally:
            outcome.cancel()
