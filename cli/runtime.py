"""Prefect for the length of one command: its server, its log and its dashboard's address."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import httpx

from tieout.errors import TieoutError
from tieout.flows.connection import server_settings
from tieout.flows.local_server import load_prefect, password_file, signed_in, temporary_server
from tieout.flows.server import server_faults
from tieout.flows.workarounds import crash_unfinished_runs


@contextmanager
def prefect_session(meanwhile: Callable[[], object] = load_prefect, private: bool = True) -> Iterator[None]:
    """Joins the user's server, or else starts a temporary one, and calls `meanwhile` while that starts.

    Only a command that handles none of the user's documents may say that it is not `private`.
    """
    from prefect.settings import temporary_settings

    with ExitStack() as stack:
        if not join_server(stack, private):
            stack.enter_context(signed_in(stack.enter_context(temporary_server(meanwhile))))
        # Half a minute for each request. A run whose server has gone makes several as it ends.
        stack.enter_context(temporary_settings(set_defaults={"client.max_retries": 4}))
        quiet_prefect_log()
        stack.enter_context(server_faults())
        from prefect.context import SyncClientContext

        stack.callback(crash_unfinished_runs)
        # One client for all the runs. Once it is closed, the other threads can set no run going again.
        stack.enter_context(SyncClientContext())
        yield


def join_server(stack: ExitStack, private: bool = True) -> bool:
    """Joins the server that the settings name, until `stack` is closed. False if there is none to join."""
    if not stack.enter_context(server_settings(private)):
        return False
    from prefect.client.orchestration import get_client
    from prefect.settings import get_current_settings

    try:
        with get_client(sync_client=True) as client:
            client.read_flows(limit=1)
    except (httpx.HTTPError, RuntimeError, ValueError) as error:
        address = _without_password(get_current_settings().api.url)
        refused = isinstance(error, httpx.HTTPStatusError) and error.response.status_code in (401, 403)
        raise TieoutError(
            f"The Prefect server at {address} {'refused us' if refused else 'does not answer'}.",
            "Set PREFECT_API_AUTH_STRING or PREFECT_API_KEY."
            if refused
            else "Start it, or unset PREFECT_API_URL to run without one.",
        ) from None
    return True


def quiet_prefect_log() -> None:
    """Keeps Prefect's log off the terminal, unless `PREFECT_LOGGING_LEVEL` is set. It still goes to the dashboard."""
    load_prefect()
    if "PREFECT_LOGGING_LEVEL" not in os.environ:
        from prefect.logging.configuration import setup_logging

        for handler in ("CONSOLE", "DEBUG"):
            os.environ.setdefault(f"PREFECT_LOGGING_HANDLERS_{handler}_LEVEL", "CRITICAL")
        setup_logging()
        # Or a server that is away would be told of again for each event and each batch of log lines.
        logging.raiseExceptions = False


def dashboard_address(ours: bool = False) -> str:
    """Where people find the dashboard. Only of a server that we started is it known that it has the newer UI."""
    from prefect.settings import get_current_settings

    return _without_password(get_current_settings().ui_url) + "/v2" * ours


def how_to_sign_in() -> str:
    """Says where the password of our own dashboard is. The output may be a log, so it never shows it."""
    from prefect.settings import get_current_settings

    chosen = get_current_settings().server.api.auth_string
    return f"with {'PREFECT_SERVER_API_AUTH_STRING' if chosen else f'the whole line in {password_file()}'}"


def _without_password(url: str | None) -> str:
    return str(httpx.URL(url or "").copy_with(userinfo=b""))
