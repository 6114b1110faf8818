"""One polite HTTP request: in turn, within a deadline and a size. Retrying is left to the Prefect task."""

import json
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import httpx

from tieout.briefs.rate_limit import RateLimit
from tieout.errors import TieoutError

MIB = 2**20
_LONGEST_QUEUE = 300
# What code raises on a reply that is not shaped as it was written for.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


class SourceError(TieoutError):
    """A source gave nothing usable. The message holds no address: one may carry a token."""

    def __init__(self, problem: str, fix: str = "", *, status: int | None = None) -> None:
        super().__init__(problem, fix)
        self.status = status


class SourceDownError(SourceError):
    """Another try may work."""


class Deadline:
    """The time left to a source, over all its requests and retries. It runs from the first of them."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.last_refusal = ""
        """Why an earlier try failed, which says more than that the time then ran out."""
        self._end: float | None = None

    def left(self) -> float:
        self._end = self._end or time.monotonic() + self.seconds
        return self._end - time.monotonic()

    def extend(self, seconds: float) -> None:
        self._end = time.monotonic() + self.left() + seconds


@dataclass(frozen=True)
class Service:
    name: str
    limit: RateLimit
    deadline: Deadline
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    most_bytes: int = 16 * MIB
    reset_header: str = ""
    """Where its 429 gives the seconds to wait, if not in Retry-After."""

    def fetch(self, url: str, method: str = "GET", **options: Any) -> bytes:
        """`options` are httpx's."""
        self._wait_turn()
        # httpx times each read, not the whole, nor the look-up of a name. A thread can be left behind.
        reply: Future[bytes] = Future()
        threading.Thread(target=self._deliver, args=(reply, method, url, options), daemon=True).start()
        try:
            return reply.result(timeout=self.deadline.left())
        except TimeoutError:
            raise self._too_slow() from None

    def json(self, url: str, method: str = "GET", **options: Any) -> dict[str, Any]:
        return json_object(self.fetch(url, method, **options), self.name)

    def _wait_turn(self) -> None:
        held = self.limit.held_for()
        if held and held >= self.deadline.left():
            raise SourceError(f"{self.name} asked for a pause in requests.", "Try again later.")
        if self.deadline.left() <= 0:
            raise self._too_slow()
        wait = self.limit.take_turn(held + _LONGEST_QUEUE)
        if wait is None:
            raise SourceError(f"Too many requests are queued for {self.name}.", "Spread the runs out.")
        # Queueing behind other tickers is not the source's slowness.
        self.deadline.extend(max(0, wait - held))
        time.sleep(wait)
        # A request ahead in the queue may have been told to pause.
        if self.limit.held_for():
            self._wait_turn()

    def _deliver(self, reply: Future[bytes], method: str, url: str, options: dict[str, Any]) -> None:
        try:
            reply.set_result(self._request(method, url, options))
        except httpx.TimeoutException:
            reply.set_exception(SourceDownError(f"{self.name} did not answer in time."))
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects, UnicodeError):
            reply.set_exception(SourceError(f"The address of {self.name} leads nowhere.", "Check it."))
        except httpx.HTTPError:
            reply.set_exception(SourceDownError(f"{self.name} could not be reached.", "Check the network."))
        except Exception as error:
            reply.set_exception(error)

    def _request(self, method: str, url: str, options: dict[str, Any]) -> bytes:
        left = max(self.deadline.left(), 0.01)
        timeout = httpx.Timeout(left + 1, connect=min(left + 1, 10))
        with _client().stream(method, url, headers=self.headers, timeout=timeout, **options) as response:
            self._refuse_failure(response)
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > self.most_bytes:
                    raise SourceError(f"{self.name} sent more than {self.most_bytes // MIB} MiB.")
                if self.deadline.left() <= 0:
                    raise self._too_slow()
            return bytes(body)

    def _refuse_failure(self, response: httpx.Response) -> None:
        status = response.status_code
        if response.is_success:
            return
        reset = response.headers.get(self.reset_header, "") if status == HTTPStatus.TOO_MANY_REQUESTS else ""
        if pause := _retry_after(response.headers.get("Retry-After", reset)):
            self.limit.hold(pause)
        passing = response.is_server_error or status in (
            HTTPStatus.TOO_MANY_REQUESTS,
            HTTPStatus.REQUEST_TIMEOUT,
        )
        meaning = (
            ": it is overloaded, or was asked too often" if status == HTTPStatus.TOO_MANY_REQUESTS else ""
        )
        problem = f"{self.name} answered HTTP {status}{meaning}."
        self.deadline.last_refusal = problem if passing else ""
        raise (SourceDownError if passing else SourceError)(problem, status=status)

    def _too_slow(self) -> SourceError:
        if refusal := self.deadline.last_refusal:
            return SourceError(f"{refusal} The time for another try ran out.")
        return SourceError(f"{self.name} did not answer in time.")


def json_object(body: bytes, name: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(body, strict=False), dict):
            return value
    raise SourceDownError(f"{name} answered with something other than its JSON.")


@cache
def user_agent() -> str:
    return f"tieout/{version('tieout')}"


@cache
def _client() -> httpx.Client:
    return httpx.Client(follow_redirects=True, max_redirects=5, headers={"User-Agent": user_agent()})


def _retry_after(value: str) -> float:
    if value.strip().isdecimal():
        return float(value)
    try:
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return 0
