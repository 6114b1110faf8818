"""A loopback proxy in front of S3 or Prefect, which can spoil single requests or go away altogether."""

import re
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Literal
from urllib.parse import urlsplit

Spoil = Literal["500", "502", "503", "403", "cut", "reply lost", "reply cut", "silence"]
"""A status; no answer; or one that is served, and then does not come back, or not whole."""

_REQUEST = re.compile(rb"(GET|HEAD|POST|PUT|PATCH|DELETE) (/\S*) HTTP/1\.1\r\n")
_S3_CODES = {"500": "InternalError", "502": "BadGateway", "503": "SlowDown", "403": "AccessDenied"}


class Proxy:
    """`judge` is given each request's method and path."""

    def __init__(self, target: str, judge: Callable[[str, str], Spoil | None]) -> None:
        address = urlsplit(target)
        self._target = (address.hostname or "", address.port or 80)
        self._judge = judge
        self._connections: list[socket.socket] = []
        # Bound by its number, a socket keeps its port while it does not listen.
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._listener = socket.socket()
            self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            port = free.getsockname()[1]
        self._listener.bind(("127.0.0.1", port))
        self.url = f"http://127.0.0.1:{port}{address.path}"
        self.come_back()

    def come_back(self) -> None:
        if not self._listener.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
            self._listener.listen(64)
            threading.Thread(target=self._accept, daemon=True).start()

    def go_away(self) -> None:
        """New connections are refused, and open ones end."""
        _hang_up(self._listener, *self._connections)

    def close(self) -> None:
        self.go_away()
        for each in (self._listener, *self._connections):
            each.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.create_connection(self._target)
                self._connections += [client, server]
                for each in (client, server):
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                exchange = _Exchange(client, server, self._judge)
                for direction in (exchange.forth, exchange.back):
                    threading.Thread(target=direction, daemon=True).start()


class _Exchange:
    def __init__(
        self, client: socket.socket, server: socket.socket, judge: Callable[[str, str], Spoil | None]
    ) -> None:
        self._client, self._server, self._judge = client, server, judge
        self._spoil: Spoil | None = None

    def forth(self) -> None:
        with suppress(OSError):
            while data := self._client.recv(65536):
                if request := _REQUEST.match(data):
                    self._spoil = self._judge(request[1].decode(), request[2].decode())
                if self._spoil == "cut":
                    break
                if self._spoil not in (*_S3_CODES, "silence"):
                    self._server.sendall(data)
                elif request and self._spoil in _S3_CODES:
                    self._client.sendall(_refusal(self._spoil))
        _hang_up(self._client, self._server)

    def back(self) -> None:
        with suppress(OSError):
            while data := self._server.recv(65536):
                if self._spoil in ("reply lost", "reply cut") and not data.startswith(b"HTTP/1.1 100"):
                    if self._spoil == "reply cut":
                        self._client.sendall((data + self._rest())[:-1])
                    break
                self._client.sendall(data)
        if self._spoil not in (*_S3_CODES, "silence"):
            _hang_up(self._client, self._server)

    def _rest(self) -> bytes:
        """A body may follow its headers in a packet of its own."""
        self._server.settimeout(0.2)
        with suppress(TimeoutError):
            return self._server.recv(65536)
        return b""


def _refusal(status: str) -> bytes:
    body = f"<Error><Code>{_S3_CODES[status]}</Code><Message>Scripted fault</Message></Error>"
    return (
        f"HTTP/1.1 {status} Fault\r\nConnection: close\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    )


def _hang_up(*sockets: socket.socket) -> None:
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
