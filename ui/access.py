"""Where the app listens, and who may reach it."""

import ipaddress
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Self

from pydantic import SecretStr

from tieout.errors import InputError
from tieout.listening import listen
from tieout.record import Record
from tieout.settings import setting

DEFAULT_PORT = 4280


class Access(Record):
    host: str = "127.0.0.1"
    port: int | None = None
    """None is the default port, or any other if that is taken."""
    password: SecretStr | None = None
    names: frozenset[str] = frozenset()
    """Further names that people type to reach it, such as a proxy's."""

    @classmethod
    def from_settings(cls, flags: Mapping[str, str | None]) -> Self:
        host = (flags.get("host") or setting("host") or "127.0.0.1").strip("[] ").lower()
        names = frozenset((setting("app_hosts") or "").lower().replace(",", " ").split())
        password = setting("app_password")
        if not password and (wider := sorted(name for name in {host, *names} if not _is_loopback(name))):
            raise InputError(
                f"The app holds confidential documents, and will not answer at {wider[0]} without a password.",
                "Set TIEOUT_APP_PASSWORD.",
            )
        port = _port(flags.get("port") or setting("port"))
        return cls(host=host, port=port, password=SecretStr(password) if password else None, names=names)

    def answers_to(self, name: str) -> bool:
        """A web page can point a name of its own at this machine, but never a bare address."""
        if _is_loopback(name) or name == self.host or name in self.names:
            return True
        return not _is_loopback(self.host) and bool(_address(name) or name == socket.gethostname().lower())

    @contextmanager
    def open(self) -> Iterator["OpenPort"]:
        """Comes before anything slow is started, so that a port which is taken is told of at once."""
        with self._listen() as listener:
            yield OpenPort(self, listener)

    def _listen(self) -> socket.socket:
        ports = [DEFAULT_PORT, 0] if self.port is None else [self.port]
        for port in ports:
            try:
                return listen(self.host, port)
            except OSError as error:
                cause = str(error.strerror).partition(" (")[0].rstrip(".")
        raise InputError(
            f"The app cannot listen on {self.host}:{ports[0]}: {cause}.", "Choose another --port or --host."
        )


class OpenPort(NamedTuple):
    access: Access
    listener: socket.socket

    @property
    def url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.access.host, self.access.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.listener.getsockname()[1]}"


def _port(text: str | None) -> int | None:
    if text is None:
        return None
    if not (text.strip().isdecimal() and int(text) < 65_536):
        raise InputError(
            f"--port cannot be {text[:40]!r}.", "Give a number up to 65535, or 0 for any free port."
        )
    return int(text)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
