"""Which Prefect server a run joins.

A server is sent a run's briefs, questions and answers. So a `private` run, one on a deal or on the user's own briefs,
joins a server on another machine only if the environment or `.env` names it. A worker names its own.
"""

import atexit
import ipaddress
import logging
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

import httpx

from tieout.errors import InputError
from tieout.flows.local_server import Login, running_at, signed_in, temporary_server
from tieout.settings import read_dotenv

_log = logging.getLogger(__name__)
_starting = threading.Lock()
_TO_JOIN = "To join it, set PREFECT_API_URL in the environment or in .env."


def brings_documents(parameters: Mapping[str, object]) -> bool:
    """Whether a run on a company has anything of the user's own, beside the public sources."""
    return any(map(parameters.get, ("f1_financial_inference", "f2_trend_inference", "notes", "thesis")))


@contextmanager
def server_settings(private: bool) -> Iterator[bool]:
    """Drops a server that the run may not join, or signs in to one of ours. Says whether a server is set."""
    from prefect.settings import get_current_settings, temporary_settings

    api = get_current_settings().api
    with ExitStack() as stack:
        if private and (host := _unnamed_remote()):
            _log.warning(
                f"Your Prefect profile names a server at {host}. To keep your documents on this machine, "
                f"a local one is used. {_TO_JOIN}"
            )
            stack.enter_context(
                temporary_settings(restore_defaults=["api.url", "api.key", "api.auth_string", "ui_url"])
            )
        elif api.url and not api.auth_string and (login := running_at(api.url)):
            stack.enter_context(signed_in(login))
        yield bool(get_current_settings().api.url)


@contextmanager
def connected(private: bool) -> Iterator[None]:
    """Gives a flow that is called from Python its server. Prefect's own temporary one would have no password."""
    from prefect.context import FlowRunContext

    with ExitStack() as stack:
        if FlowRunContext.get():
            if private and (host := _unnamed_remote()):
                raise InputError(
                    f"A subflow would send your documents to the Prefect server at {host}.", _TO_JOIN
                )
        elif not stack.enter_context(server_settings(private)):
            with _starting:
                login = _server_of_this_process()
            stack.enter_context(signed_in(login))
        yield


@cache
def _server_of_this_process() -> Login:
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(temporary_server())


def _unnamed_remote() -> str | None:
    """The host of a server on another machine, which neither the environment nor `.env` names."""
    from prefect.settings import get_current_settings

    url = get_current_settings().api.url
    if not url or url == os.environ.get("PREFECT_API_URL"):
        return None
    host = httpx.URL(url).host
    with suppress(ValueError):
        if host in ("localhost", "0.0.0.0") or ipaddress.ip_address(host).is_loopback:
            return None
    return None if url == read_dotenv().get("PREFECT_API_URL") else host or "another address"
