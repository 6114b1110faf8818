"""A fault of the Prefect server, in words for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from tieout.errors import TieoutError


@contextmanager
def server_faults() -> Iterator[None]:
    """Models and feeds have errors of their own, so an HTTP error that gets this far is Prefect's."""
    try:
        yield
    except (httpx.HTTPError, RuntimeError) as error:
        # Prefect tells of a server that is out of reach in a RuntimeError.
        cause = error.__cause__ if isinstance(error, RuntimeError) else error
        if not isinstance(cause, httpx.HTTPError):
            raise
        status = cause.response.status_code if isinstance(cause, httpx.HTTPStatusError) else None
        what = f"answered HTTP {status}" if status else "does not answer"
        raise TieoutError(
            f"The Prefect server {what}.", "Check that it is running, and try again."
        ) from error
