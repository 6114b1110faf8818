"""The Prefect servers that tieout starts on this machine, and their passwords.

Prefect is imported late, so that a command can load it while the server starts.
"""

import os
import secrets
import socket
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.request import getproxies_environment

import httpx
import psutil
from filelock import FileLock

from tieout.errors import InputError, TieoutError
from tieout.flows.workarounds import flush_logs_and_events
from tieout.processes import Child, child
from tieout.settings import home

if TYPE_CHECKING:
    from pydantic import BaseModel

# A command's own server only keeps the record of its runs, and each of these would add to its start.
_BARE_SERVER = {
    "PREFECT_UI_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
}


class Login(NamedTuple):
    url: str
    password: str


def load_prefect() -> None:
    import_module("prefect.main")


@contextmanager
def temporary_server(meanwhile: Callable[[], object] = load_prefect) -> Iterator[Login]:
    """Starts a bare server on Prefect's own database, so that its runs show in any dashboard started later."""
    with _server((), _new_password(), _BARE_SERVER, meanwhile) as (_, login):
        yield login


@contextmanager
def dashboard_server() -> Iterator[Child]:
    """Starts a whole server at the host and port of Prefect's settings, and signs in to it."""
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
    with _server((api.host, str(api.port)), _password(), environment, load_prefect) as (server, login):
        pid_file = _pid_file(httpx.URL(login.url).port)
        pid_file.write_text(str(server.process.pid))
        try:
            with signed_in(login):
                yield server
        finally:
            pid_file.unlink(missing_ok=True)


def running_at(url: str) -> Login | None:
    """The login of the user's own `dashboard_server`, if that very process listens at this address."""
    with suppress(OSError, ValueError, httpx.InvalidURL, psutil.Error):
        address = httpx.URL(url)
        # Someone else may listen on the same port of ::1, which localhost also names.
        host = "127.0.0.1" if address.host == "localhost" else address.host
        server = psutil.Process(int(_pid_file(address.port).read_text()))
        sockets = (each for process in (server, *server.children()) for each in process.net_connections())
        bound = {tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN}
        if (host, address.port) in bound or (host == "127.0.0.1" and ("0.0.0.0", address.port) in bound):
            return Login(str(address.copy_with(host=host)), _password())
    return None


@contextmanager
def signed_in(login: Login) -> Iterator[None]:
    """Points Prefect's settings at one of our servers."""
    from prefect.settings import temporary_settings

    proxies = getproxies_environment()
    host = httpx.URL(login.url).host
    # A web proxy would be sent the password, and all that a run records.
    if proxies.keys() - {"no"} and host not in proxies.get("no", "").split(","):
        os.environ["no_proxy"] = ",".join(filter(None, [proxies.get("no"), host]))
    flush_logs_and_events()
    # Ours gets past a busy database by itself, and if it has died it will not be back.
    with temporary_settings(
        {"api.url": login.url, "api.auth_string": login.password}, set_defaults={"client.max_retries": 3}
    ):
        try:
            yield
        finally:
            flush_logs_and_events()


def password_file() -> Path:
    return home() / "server-password"


def _password() -> str:
    """That of Prefect's own setting, or else one that is generated once."""
    from prefect.settings import get_current_settings

    if chosen := get_current_settings().server.api.auth_string:
        return chosen.get_secret_value()
    path = password_file()
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        path.touch(0o600)
        if not path.read_text().strip():
            path.write_text(f"{_new_password()}\n")
        return path.read_text().strip()


def _new_password() -> str:
    return f"tieout:{secrets.token_urlsafe()}"


def _pid_file(port: int | None) -> Path:
    return home() / f"server-{port}.pid"


@contextmanager
def _server(
    address: Sequence[str], password: str, environment: Mapping[str, str], meanwhile: Callable[[], object]
) -> Iterator[tuple[Child, Login]]:
    from prefect.settings import get_current_settings

    folder = get_current_settings().home
    folder.mkdir(0o700, parents=True, exist_ok=True)
    # The blank address hides that of a Prefect profile.
    environment = {**environment, "PREFECT_SERVER_API_AUTH_STRING": password, "PREFECT_API_URL": ""}
    with child("tieout.flows.server_process", *address, environment=environment) as server:
        meanwhile()
        assert server.process.stdout
        url = next((line.strip() for line in server.process.stdout if line.startswith("http://")), None)
        if not url:
            raise TieoutError(
                f"Prefect's server did not start: {server.last_error()}", f"Check its database in {folder}."
            )
        yield server, Login(url, password)


def _unless_set(settings: "BaseModel", prefix: str, **values: str) -> dict[str, str]:
    return {f"{prefix}_{name.upper()}": values[name] for name in values.keys() - settings.model_fields_set}
