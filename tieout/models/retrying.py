"""A model that retries by itself, for a command that runs no flow."""

from typing import TypeVar

from tieout.models.errors import RateLimited, TransientModelError
from tieout.models.exchange import OnText, Request
from tieout.models.model import Model, Read

T = TypeVar("T")

_LONGEST_WAIT = 600
# Providers count by the minute, and three retries outlast one.
_WAITS_AT_A_LIMIT = (5, 18, 52)


class RetryingModel(Model):
    def call(self, purpose: str, request: Request, read: Read[T], on_text: OnText | None = None) -> T:
        for attempts in range(1, self.settings.retries + 1):
            try:
                return super().call(purpose, request, read, on_text)
            except TransientModelError as fault:
                if (seconds := seconds_to_wait(fault, attempts)) is None:
                    raise
                self.gateway.pause(seconds)
        return super().call(purpose, request, read, on_text)


def seconds_to_wait(fault: object, attempts: int) -> float | None:
    """None if another attempt is not worth making."""
    if not isinstance(fault, TransientModelError) or (fault.retry_after or 0) > _LONGEST_WAIT:
        return None
    if isinstance(fault, RateLimited) and fault.retry_after is None:
        return _WAITS_AT_A_LIMIT[:attempts][-1]
    return max(fault.retry_after or 0, 2.0 ** min(attempts - 1, 5))
