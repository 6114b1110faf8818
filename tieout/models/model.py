"""The one way to call a model: a prompt and a shape go in, and a validated record comes out."""

import json
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import copy
from functools import partial
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from tieout.errors import InputError
from tieout.models.errors import UnfitReply
from tieout.models.exchange import OnText, Reply, Request
from tieout.models.gateway import Gateway
from tieout.models.schema import strict_schema
from tieout.models.settings import ModelSettings
from tieout.models.tokens import estimate_tokens
from tieout.templates import Templates

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
Read = Callable[[Reply], T]
"""Turns a reply into a result, or raises ValueError with what is wrong, in words for the model."""

_CALLS_AT_ONCE = 8
_FAULTS_SHOWN = 10


class Model:
    """Safe to share among threads. This one calls the gateway directly; the flows' own adds retries and a cache."""

    def __init__(self, gateway: Gateway, prompts: Templates) -> None:
        self.gateway = gateway
        self.prompts = prompts
        self._standing: Mapping[str, object] = {}

    @property
    def settings(self) -> ModelSettings:
        return self.gateway.model

    @property
    def small(self) -> bool:
        """Whether it is the embedded model, which reads slowly and keeps to a form only by grammar."""
        return self.settings.embedded

    @property
    def context_window(self) -> int:
        return self.gateway.context_window

    def count_tokens(self, text: str) -> int:
        return self.gateway.count_tokens(text) if self.settings.embedded else estimate_tokens(text)

    def told(self, **values: object) -> Self:
        """A copy whose every prompt also gets these values. They are all that a `system.jinja` gets."""
        other = copy(self)
        other._standing = {**self._standing, **values}
        return other

    def ask(
        self,
        prompt: str,
        shape: type[Shape],
        /,
        *,
        max_tokens: int,
        check: Callable[[Shape], object] | None = None,
        **values: object,
    ) -> Shape:
        """Asks for a record. `check` raises ValueError for one that has the shape and is still of no use.

        `prompt` names a template, such as "credit/facts". The system message is its folder's `system.jinja`.
        """
        request = self._request(prompt, values, max_tokens=max_tokens, json_schema=strict_schema(shape))
        return self.call(prompt, request, partial(_as_record, shape, check))

    def ask_each(
        self,
        prompt: str,
        shape: type[Shape],
        cases: Iterable[Mapping[str, Any]],
        /,
        *,
        on_reply: Callable[[int], object] = lambda so_far: None,
        **shared: Any,
    ) -> list[Shape]:
        """`ask`, side by side, with each case's keywords. A failure is raised once all the calls have ended.

        `on_reply` is told how many have been answered, on the caller's thread.
        """
        pool = ThreadPoolExecutor(1 if self.small else _CALLS_AT_ONCE)
        futures = [pool.submit(partial(self.ask, prompt, shape, **{**shared, **case})) for case in cases]
        pool.shutdown(wait=False)
        answered = (future for future in as_completed(futures) if not future.exception())
        for so_far, _ in enumerate(answered, 1):
            on_reply(so_far)
        return [future.result() for future in futures]

    def ask_text(
        self,
        prompt: str,
        read: Callable[[str], T],
        /,
        *,
        max_tokens: int,
        grammar: str | None = None,
        **values: object,
    ) -> T:
        """Asks for text, which the embedded model writes under `grammar`. `read` raises ValueError as `check` does."""
        request = self._request(
            prompt, values, max_tokens=max_tokens, grammar=grammar if self.small else None
        )
        return self.call(prompt, request, lambda reply: read(_whole(reply)))

    def pieces(
        self, items: Sequence[T], text: Callable[[T], str], *, beside: int, most: int | None = None
    ) -> list[list[T]]:
        """Splits a source into runs of items that each fit one prompt, and hold at most `most` tokens.

        `beside` is the tokens of the rest of the prompt and of the reply. No item is cut or left out.
        """
        room = self.context_window - beside
        pieces: list[list[T]] = []
        taken = 0
        for item in items:
            if (size := self.count_tokens(text(item)) + 1) > room:
                raise InputError(
                    f"A context of {self.context_window:,} tokens has no room for a passage of {size:,}.",
                    "Use a model with a larger window, or set TIEOUT_CONTEXT_WINDOW if it has one.",
                )
            if not pieces or taken + size > min(room, most or room):
                pieces.append([])
                taken = 0
            pieces[-1].append(item)
            taken += size
        return pieces

    def call(self, purpose: str, request: Request, read: Read[T], on_text: OnText | None = None) -> T:
        """Sends a request that is already written. `purpose` names it in the dashboard."""
        return read(self.fitting_reply(request, read, on_text))

    def fitting_reply(self, request: Request, read: Read[object], on_text: OnText | None = None) -> Reply:
        """A reply that `read` accepts. One that it refuses is sent back once, with the reason."""
        reply = self.gateway.complete(request, on_text)
        fault = _fault_of(reply, read)
        # The embedded model writes under a grammar, and would take minutes to say the same again.
        if fault and not self.small:
            correction = self.prompts.render("correction", fault=fault, schema=request.json_schema)
            room = request.max_tokens * (2 if reply.cut_off else 1)
            again = request.model_copy(update={"user": f"{request.user}\n{correction}", "max_tokens": room})
            reply = self.gateway.complete(again, on_text)
            fault = _fault_of(reply, read)
        if fault:
            what = "was cut off" if reply.cut_off else "was not what was asked for"
            raise UnfitReply(f"{self.settings.label}'s reply {what}.", reply.text)
        return reply

    def _request(self, prompt: str, values: Mapping[str, object], **form: Any) -> Request:
        standing = {**self._standing, "small": self.small}
        return Request(
            system=self.prompts.render(posixpath.join(posixpath.dirname(prompt), "system"), **standing),
            user=self.prompts.render(prompt, **{**standing, **values}),
            options={"temperature": 0} if self.small else {},
            **form,
        )


def _whole(reply: Reply) -> str:
    if reply.cut_off:
        raise ValueError("It was cut off at the length limit.")
    return reply.text


def _as_record(shape: type[Shape], check: Callable[[Shape], object] | None, reply: Reply) -> Shape:
    text = _whole(reply)
    if "{" not in text:
        raise ValueError("It holds no JSON object.")
    found, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
    # JSON can spell half a character, which no file could then hold.
    record = shape.model_validate_json(json.dumps(found, ensure_ascii=False).encode(errors="replace"))
    if check:
        check(record)
    return record


def _fault_of(reply: Reply, read: Read[object]) -> str:
    try:
        read(reply)
    except ValidationError as error:
        faults = error.errors()[:_FAULTS_SHOWN]
        return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in faults)
    except (ValueError, RecursionError) as error:
        return str(error) or "It could not be read."
    return ""
