"""A fault of the Prefect server, in words for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from tieout.errors import TieoutError

_OTHER_PLAN = "Change the plan, or unset PREFECT_API_URL, and tieout up starts a server of its own."


@contextmanager
def server_faults() -> Iterator[None]:
    """Turns Prefect's errors into ours. Models and feeds have their own, so an HTTP error here is Prefect's."""
    from prefect.exceptions import ObjectLimitReached, ObjectUnsupported

    try:
        yield
    except ObjectUnsupported as error:
        raise TieoutError(
            "Your Prefect Cloud plan allows no work pool for your own workers.", _OTHER_PLAN
        ) from error
    except ObjectLimitReached as error:
        problem = (
            "Your Prefect Cloud plan allows no more deployments. tieout needs three, and one for each ticker."
        )
        raise TieoutError(problem, _OTHER_PLAN) from error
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
