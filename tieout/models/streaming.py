"""A call whose reply is heard as it is written."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from tieout.models.litellm_loader import complete_once, load_litellm

PROTOCOLS = ("openai", "anthropic")
"""Those that are asked to stream, by LiteLLM's names. Only for these can a plain body be read in a stream's place."""
STREAM = {"stream": True, "stream_options": {"include_usage": True}}

_EVENTS = "text/event-stream"


def stream_once(arguments: dict[str, Any], seconds: float, hear: Callable[[str], None]) -> Any:
    """The whole response, as `complete_once` gives it. `hear` gets each piece, and a blank one for reasoning."""
    litellm = load_litellm()
    stream = litellm.completion(**arguments, **STREAM, timeout=seconds, max_retries=0)
    if _EVENTS not in stream._hidden_params["additional_headers"].get("llm_provider-content-type", ""):
        # The endpoint has answered all at once. That is paid for, and a stream's parser would find nothing in it.
        of_events, client = _replay(stream.completion_stream)
        again = arguments | {"client": client}
        return stream_once(again, seconds, hear) if of_events else complete_once(again, seconds)
    chunks = []
    with closing(stream):
        for chunk in stream:
            chunks.append(chunk)
            for choice in chunk.choices:
                if choice.delta.content or getattr(choice.delta, "reasoning_content", None):
                    hear(choice.delta.content or "")
    return litellm.stream_chunk_builder(chunks, messages=arguments["messages"])


def _replay(unread: Any) -> tuple[bool, Any]:
    """Whether the body is a mislabelled stream, and a client that answers any request with that body."""
    import httpx
    import openai
    from litellm.llms.custom_httpx.http_handler import HTTPHandler

    from_openai = isinstance(unread, openai.Stream)
    body = unread.response.read() if from_openai else "\n".join(unread.streaming_response).encode()
    of_events = body.lstrip().startswith((b"data:", b"event:", b":"))
    headers = {"Content-Type": _EVENTS if of_events else "application/json"}
    http: Any = httpx.Client(
        transport=httpx.MockTransport(lambda _: httpx.Response(200, headers=headers, content=body))
    )
    return of_events, openai.OpenAI(api_key="none", http_client=http) if from_openai else HTTPHandler(
        client=http
    )
