"""LiteLLM, loaded late and told to keep quiet."""

import functools
import gc
import logging
import threading
import warnings
from typing import Any

from tieout.models.replies import with_blocks_joined
from tieout.settings import forbid_calls_home

_LOADING = threading.Lock()
_LOGGERS = ("LiteLLM", "LiteLLM Proxy", "LiteLLM Router")


@functools.cache
def load_litellm() -> Any:
    forbid_calls_home()
    with _LOADING:
        # Its log lines can hold a provider's echo of the key.
        for name in _LOGGERS:
            logging.getLogger(name).disabled = True
        # The import makes millions of objects that all stay, and collecting among them takes seconds.
        collecting = gc.isenabled()
        gc.disable()
        try:
            import litellm
        finally:
            if collecting:
                gc.enable()
    litellm.suppress_debug_info = True
    litellm.disable_streaming_logging = True
    litellm.disable_hf_tokenizer_download = True
    # These quote the reply, and are raised for any that is a little off the standard.
    warnings.filterwarnings("ignore", message="Pydantic serializer warnings")
    return litellm


def complete_once(arguments: dict[str, Any], seconds: float) -> Any:
    litellm = load_litellm()
    seen: list[Any] = []

    def keep(details: dict[str, Any]) -> None:
        seen.append(details.get("original_response"))

    try:
        return litellm.completion(**arguments, timeout=seconds, max_retries=0, logger_fn=keep)
    except Exception:
        # LiteLLM fails on content that is a list of blocks, though the reply is sound and paid for.
        if body := next(filter(None, map(with_blocks_joined, seen)), None):
            return litellm.ModelResponse(choices=body["choices"], usage=body.get("usage"))
        raise
