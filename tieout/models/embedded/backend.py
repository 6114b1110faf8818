"""The embedded model as the gateway sees it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from tokenizers import Tokenizer

from tieout.models.backend import Call, messages, room_to_answer
from tieout.models.embedded.catalogue import CONTEXT, choose
from tieout.models.embedded.engine import Engine, require_engine
from tieout.models.embedded.folder import Running
from tieout.models.embedded.prompt import TEMPLATE_OPTIONS, PromptReader
from tieout.models.exchange import OnText, Request
from tieout.models.faults import Fault, explain, read_fault
from tieout.models.litellm_loader import complete_once, load_litellm
from tieout.models.redaction import Redactor
from tieout.models.settings import ModelSettings
from tieout.models.tokens import estimate_tokens
from tieout.settings import forbid_calls_home

# A chat's calls are under this, and an analyst's far over it.
_SHORT_REPLY = 1_000


class Embedded:
    key_variable = "that no other program uses the engine's folder"

    def __init__(self, model: ModelSettings, notify: Callable[[str], None]) -> None:
        forbid_calls_home()
        from tieout.models.embedded.weights import check_file, fetch_tokenizer, fetch_weights

        if model.api_base:
            notify("--api-base is not used by the embedded model. To call that server, add --model NAME.")
        chosen = choose(model.name)
        require_engine()
        self._model = model
        self._tokenizer = None
        if isinstance(chosen, Path):
            weights = check_file(chosen)
        else:
            weights = fetch_weights(chosen, notify)
            self._tokenizer = Tokenizer.from_file(str(fetch_tokenizer(chosen)))
        self.context_window = model.context_window or CONTEXT
        self._engine = Engine(weights, self.context_window, notify)
        load_litellm()

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text).ids) if self._tokenizer else estimate_tokens(text)

    def price(self, input_tokens: int, output_tokens: int, reported: Any = None) -> float:
        return 0.0

    @contextmanager
    def open(self, request: Request, on_text: OnText | None) -> Iterator[Call]:
        with self._engine.turn(
            request.system + request.user, short=request.max_tokens <= _SHORT_REPLY
        ) as running:
            redactor = Redactor([running.key])
            chat, input_tokens = self._read(request, running, redactor)
            max_tokens = room_to_answer(
                self._model.label, self.context_window, input_tokens, request.max_tokens
            )
            arguments = {"messages": chat, "max_tokens": max_tokens, "extra_body": self._options(request)}
            yield Call(input_tokens, max_tokens, lambda: self._send(running, arguments), redactor)

    def adapt(self, call: Call, fault: Fault) -> bool:
        return False

    def require_read_whole(self, request: Request, tokens_read: int) -> None:
        """The engine counted the prompt itself, before the call."""

    def make_room_to_think(self, call: Call) -> None:
        """It is asked not to think aloud."""

    def close(self) -> None:
        self._engine.close()

    def _read(
        self, request: Request, running: Running, redactor: Redactor
    ) -> tuple[list[dict[str, str]], int]:
        try:
            with httpx.Client(trust_env=False, timeout=self._model.seconds) as http:
                reader = PromptReader(http, running)
                chat = messages(*map(reader.without_control_tokens, (request.system, request.user)))
                return chat, reader.count(chat)
        except httpx.HTTPError as error:
            fault = read_fault(error, redactor)
        raise explain(fault, self._model, self.key_variable)

    def _options(self, request: Request) -> dict[str, Any]:
        options: dict[str, Any] = {**TEMPLATE_OPTIONS, **request.options}
        if self._model.temperature is not None:
            options["temperature"] = self._model.temperature
        if request.grammar:
            options["grammar"] = request.grammar
        elif request.json_schema:
            options["response_format"] = {
                "type": "json_schema",
                "json_schema": {"schema": request.json_schema},
            }
        return options

    def _send(self, running: Running, arguments: dict[str, Any]) -> Any:
        import openai

        # A client of our own, because the usual one would send loopback calls to HTTP_PROXY.
        # Closing it is what stops the generation when the call is given up.
        address: dict[str, Any] = {"api_key": running.key, "base_url": f"{running.url}/v1"}
        with openai.OpenAI(
            **address, max_retries=0, http_client=openai.DefaultHttpxClient(trust_env=False)
        ) as client:
            return complete_once(
                {"model": "openai/embedded", "client": client, **address, **arguments}, self._model.seconds
            )
