"""A scripted OpenAI-compatible server on loopback, for every test and benchmark that needs a model.

with ModelServer(lambda body: "a reply") as server:
    Gateway(ModelSettings(name="scripted", api_base=server.url)).complete(request)
"""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Body = dict[str, Any]


@dataclass(frozen=True)
class Response:
    """Anything other than a normal reply. With a status of 400 or more, `content` is the error's message."""

    content: Any = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    finish_reason: str | None = "stop"
    usage: tuple[int, int] | None = None
    """Input and output tokens. By default, one for every four characters."""
    body: bytes | str | Body | None = None
    """Sent as it is, in place of the usual JSON."""
    stall: float = 0
    """Seconds to wait first. Closing the server ends the wait."""
    drip: float = 0
    """Seconds to spend sending blank lines ahead of the body, as busy providers do."""
    drop: bool = False
    """Close the connection with no answer, or with `pieces`, after the last of them."""
    pieces: Iterable[str] | None = None
    """Streamed one by one, in place of `content`. Without them, a request for a stream gets a plain body."""

    def events(self, request: Body, claude: bool) -> Iterator[str]:
        """In OpenAI's protocol, or Anthropic's. Usage is reported only if it is given."""
        read, written = self.usage or (0, 0)
        if claude:
            usage = {"input_tokens": read, "output_tokens": 0}
            yield _event(type="message_start", message={"model": request["model"], "usage": usage})
            yield _event(type="content_block_start", index=0, content_block={"type": "text", "text": ""})
        for text in self.pieces or ():
            if claude:
                yield _event(type="content_block_delta", index=0, delta={"type": "text_delta", "text": text})
            else:
                yield _event(choices=[{"index": 0, "delta": {"content": text}}])
        if self.drop:
            return
        if claude:
            end = {"stop_reason": "max_tokens" if self.finish_reason == "length" else "end_turn"}
            yield _event(type="message_delta", delta=end, usage={"output_tokens": written})
            yield _event(type="message_stop")
            return
        yield _event(choices=[{"index": 0, "delta": {}, "finish_reason": self.finish_reason}])
        if self.usage:
            yield _event(choices=[], usage={"prompt_tokens": read, "completion_tokens": written})
        yield "data: [DONE]\n\n"

    def encode(self, request: Body) -> bytes:
        body = self._usual(request) if self.body is None else self.body
        if isinstance(body, bytes):
            return body
        return (body if isinstance(body, str) else json.dumps(body)).encode()

    def _usual(self, request: Body) -> Body:
        if self.status >= 400:
            return {"error": {"message": self.content or "Scripted fault", "type": "error", "code": None}}
        read, written = self.usage or (len(prompt_of(request)) // 4 + 1, len(str(self.content)) // 4 + 1)
        message = {"role": "assistant", "content": self.content}
        return {
            "id": "scripted",
            "object": "chat.completion",
            "created": 0,
            "model": request.get("model"),
            "choices": [{"index": 0, "message": message, "finish_reason": self.finish_reason}],
            "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
        }


def _event(**fields: Any) -> str:
    return f"data: {json.dumps({'id': 'scripted', **fields})}\n\n"


def prompt_of(body: Body) -> str:
    """The text of all of a request's messages."""
    return "\n\n".join(str(message["content"]) for message in body.get("messages", []))


def in_turn(*responses: str | Response) -> Callable[[Body], str | Response]:
    """A script that gives these one after another, and then repeats the last."""
    remaining = iter(responses)
    return lambda body: next(remaining, responses[-1])


class ModelServer:
    """Calls `respond` on a thread for each request. `requests`, `headers` and `paths` record what came."""

    def __init__(self, respond: Callable[[Body], str | Response]) -> None:
        self.respond = respond
        self.requests: list[Body] = []
        self.headers: list[dict[str, str]] = []
        self.paths: list[str] = []
        self.pages: dict[str, Body] = {}
        """What a GET of each path gives."""
        self.closing = threading.Event()
        self.recording = threading.Lock()
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script: ModelServer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        page = self.server.script.pages.get(self.path)
        self._send(Response(status=200 if page else 404), json.dumps(page).encode())

    def do_POST(self) -> None:
        script = self.server.script
        data = self.rfile.read(length := int(self.headers["Content-Length"]))
        # Its sender was killed.
        if len(data) < length:
            return
        request = json.loads(data)
        with script.recording:
            script.requests.append(request)
            script.headers.append({name.lower(): value for name, value in self.headers.items()})
            script.paths.append(self.path)
        response = script.respond(request)
        response = Response(response) if isinstance(response, str) else response
        script.closing.wait(response.stall)
        with suppress(ConnectionError):
            if response.pieces is not None:
                self._stream(response, request)
            elif not response.drop:
                self._send(response, response.encode(request))

    def _stream(self, response: Response, request: Body) -> None:
        self.send_response(200)
        for name, value in ({"Content-Type": "text/event-stream"} | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for event in response.events(request, claude=self.path.endswith("/messages")):
            self.wfile.write(event.encode())

    def _send(self, response: Response, body: bytes) -> None:
        drips = round(response.drip * 20)
        self.send_response(response.status)
        headers = {"Content-Type": "application/json", "Content-Length": str(drips + len(body))}
        for name, value in (headers | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for _ in range(drips):
            self.wfile.write(b"\n")
            self.server.script.closing.wait(0.05)
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
