"""Prefect for the length of one command: the user's server, or else a temporary one."""

import logging
import os
import secrets
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import httpx

from tieout.cli.child import Child, child
from tieout.errors import InputError, TieoutError
from tieout.flows.server import server_faults

if TYPE_CHECKING:
    from pydantic import BaseModel

# A command's own server only keeps the record of its runs, and each of these would add to its start.
_BARE_SERVER = {
    "PREFECT_UI_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
}


def _load_prefect() -> None:
    import_module("prefect.main")


@contextmanager
def prefect_session(meanwhile: Callable[[], object] = _load_prefect) -> Iterator[None]:
    """`meanwhile` is work that can be done while a temporary server starts. With the user's own, it is not called."""
    from prefect.settings import get_current_settings

    with ExitStack() as stack:
        if get_current_settings().api.url:
            require_server()
        else:
            stack.enter_context(temporary_server(meanwhile))
        leave_the_terminal_to_us()
        from tieout.flows.line import one_line

        stack.enter_context(server_faults())
        stack.enter_context(one_line())
        yield


def require_server() -> None:
    from prefect.client.orchestration import get_client
    from prefect.settings import get_current_settings

    address = httpx.URL(get_current_settings().api.url or "").copy_with(userinfo=b"")
    try:
        with get_client(sync_client=True) as client:
            client.read_flows(limit=1)
    except (httpx.HTTPError, RuntimeError, ValueError) as error:
        refused = isinstance(error, httpx.HTTPStatusError) and error.response.status_code in (401, 403)
        raise TieoutError(
            f"The Prefect server at {address} {'refused us' if refused else 'does not answer'}.",
            "Set PREFECT_API_AUTH_STRING or PREFECT_API_KEY."
            if refused
            else "Start it, or unset PREFECT_API_URL to run without one.",
        ) from None


@contextmanager
def temporary_server(meanwhile: Callable[[], object] = _load_prefect) -> Iterator[None]:
    """It uses Prefect's own database, so its runs show in any dashboard started later."""
    with _server((), f"tieout:{secrets.token_urlsafe()}", _BARE_SERVER, meanwhile):
        yield


@contextmanager
def dashboard_server() -> Iterator[Child]:
    """A whole server, at the host and port of Prefect's own settings."""
    from prefect.settings import get_current_settings

    api, ui = get_current_settings().server.api, get_current_settings().server.ui
    try:
        socket.create_server((api.host, api.port)).close()
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].rstrip(".")
        raise InputError(
            f"The dashboard cannot listen on {api.host}:{api.port}: {cause}.",
            f"If Prefect is running there, join it with PREFECT_API_URL=http://{api.host}:{api.port}/api. "
            "If not, set PREFECT_SERVER_API_PORT.",
        ) from None
    # By default the dashboard calls port 4200 wherever it is, and any web page may call the server.
    environment = {
        **_unless_set(ui, "PREFECT_SERVER_UI", api_url="/api", show_promotional_content="false"),
        **_unless_set(api, "PREFECT_SERVER_API", cors_allowed_origins=""),
    }
    password = api.auth_string.get_secret_value() if api.auth_string else None
    with _server((api.host, str(api.port)), password, environment, _load_prefect) as server:
        yield server


@contextmanager
def _server(
    address: Sequence[str], password: str | None, environment: dict[str, str], meanwhile: Callable[[], object]
) -> Iterator[Child]:
    from prefect.settings import (
        PREFECT_API_AUTH_STRING,
        PREFECT_API_URL,
        PREFECT_CLIENT_MAX_RETRIES,
        get_current_settings,
        temporary_settings,
    )

    home = get_current_settings().home
    home.mkdir(parents=True, exist_ok=True)
    locked = {"PREFECT_SERVER_API_AUTH_STRING": password} if password else {}
    with ExitStack() as stack:
        server = stack.enter_context(
            child("tieout.cli.server_process", *address, environment=environment | locked)
        )
        meanwhile()
        assert server.process.stdout
        url = next((line.strip() for line in server.process.stdout if line.startswith("http://")), None)
        if not url:
            raise TieoutError(
                f"Prefect's server did not start: {server.last_words()}", f"Check its database in {home}."
            )
        # Ours gets past a busy database by itself, and if it has died it will not be back.
        ours = temporary_settings(
            {PREFECT_API_URL: url, PREFECT_API_AUTH_STRING: password},
            set_defaults={PREFECT_CLIENT_MAX_RETRIES: 3},
        )
        stack.enter_context(ours)
        stack.callback(_deliver_logs_and_events)
        yield server


def _unless_set(settings: "BaseModel", prefix: str, **values: str) -> dict[str, str]:
    return {f"{prefix}_{name.upper()}": values[name] for name in values.keys() - settings.model_fields_set}


def _deliver_logs_and_events() -> None:
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=10)
    EventsWorker.drain_all(timeout=10)


def leave_the_terminal_to_us() -> None:
    """Prefect's log, tracebacks and all, still goes to the dashboard. `PREFECT_LOGGING_LEVEL` shows it here."""
    _load_prefect()
    if "PREFECT_LOGGING_LEVEL" not in os.environ:
        # Or a server that is away would be told of again for each event and each batch of log lines.
        logging.raiseExceptions = False
        for handler in (*logging.getLogger().handlers, *logging.getLogger("prefect._internal").handlers):
            # By their names in Prefect's logging.yml. Anyone else's handlers are left alone.
            if handler.name in ("console", "debug"):
                handler.setLevel(logging.CRITICAL + 1)
