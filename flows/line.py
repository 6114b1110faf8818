"""One command's line to its Prefect server, shared by all its flow runs.

Prefect's client repeats a request for a minute, and a run that is ending makes several. And a run that is interrupted
as it begins, or on any thread but the main one, would show as under way for ever.
"""

import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import httpx
from prefect.client.orchestration import SyncPrefectClient
from prefect.context import SyncClientContext
from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, temporary_settings

from tieout.flows.history import mark_interrupted

_SECONDS_FOR_ANSWERS = 3


@contextmanager
def one_line() -> Iterator[None]:
    with SyncClientContext() as context:
        line = _Line(context.client)
        try:
            yield
        except BaseException:
            line.troubled = True
            raise
        finally:
            if line.troubled:
                with suppress(httpx.HTTPError):
                    line.abandon_runs()


class _Line:
    def __init__(self, client: SyncPrefectClient) -> None:
        self._client = client
        # Prefect has no hook around a request together with its retries.
        self._send = client._client.send
        client._client.send = self._carry  # type: ignore[method-assign]
        self.troubled = False
        """Some run may have been left under way."""
        self._away = False
        self._creations: dict[str, httpx.Request | None] = {}
        """Of flow runs, by their idempotency keys. A request is kept until it is answered."""
        self._only_for: threading.Thread | None = None
        self._waiting: set[threading.Thread] = set()
        self._changed = threading.Condition()

    def abandon_runs(self) -> None:
        """The other threads are cut off first, or they would set their runs going again."""
        with self._changed:
            self._only_for, self._away = threading.current_thread(), True
            self._changed.wait_for(lambda: self._waiting <= {self._only_for}, _SECONDS_FOR_ANSWERS)
        # The server may still be creating such a run. Asked again, it answers when that is done.
        for request in filter(None, list(self._creations.values())):
            self._carry(request)
        if self._creations:
            mark_interrupted(self._client, idempotency_key={"any_": list(self._creations)})

    def _carry(self, request: httpx.Request, **options: Any) -> httpx.Response:
        creating = request.method == "POST" and request.url.path.endswith("/flow_runs/")
        key = json.loads(request.content).get("idempotency_key") if creating else None
        with self._turn():
            if key:
                self._creations[key] = request
            response = self._deliver(request, options)
            if key:
                self._creations[key] = None
            return response

    @contextmanager
    def _turn(self) -> Iterator[None]:
        me = threading.current_thread()
        with self._changed:
            if self._only_for not in (None, me):
                raise httpx.CloseError("The command has ended.")
            self._waiting.add(me)
        try:
            yield
        finally:
            with self._changed:
                self._waiting.discard(me)
                self._changed.notify_all()

    def _deliver(self, request: httpx.Request, options: dict[str, Any], rounds: int = 3) -> httpx.Response:
        """With no retries during an interruption, or once they have been used up in vain."""
        interruption = None if isinstance(sys.exception(), Exception) else sys.exception()
        hurried = bool(self._away or interruption)
        try:
            with temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}) if hurried else nullcontext():
                response = self._send(request, **options)
        except httpx.HTTPError as error:
            if not (_busy(error) and rounds > 1):
                self._away = _away(error)
                self.troubled |= self._away or _busy(error)
                raise interruption or error from None
        else:
            self._away = False
            return response
        return self._deliver(request, options, rounds - 1)


def _busy(error: httpx.HTTPError) -> bool:
    """A server that is not ours, on SQLite: a batch's writes can beat one request on every one of its retries."""
    return _status(error) == 503 and "exception_message" in error.response.text  # type: ignore[attr-defined]


def _away(error: httpx.HTTPError) -> bool:
    return _status(error) in (None, 502, 503, 504) and not _busy(error)


def _status(error: httpx.HTTPError) -> int | None:
    return error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None
