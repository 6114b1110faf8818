"""Sentence embeddings on the user's own CPU: all-MiniLM-L6-v2 (Apache 2.0), in 8 bits."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tieout.errors import TieoutError
from tieout.models.embedded.catalogue import Download
from tieout.models.embedded.cores import thread_count
from tieout.settings import forbid_calls_home

SOURCE = Download(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("tokenizer.json", "onnx/model_quantized.onnx"),
    24,
)
DIMENSIONS = 384
# What the model was trained on. Its tokenizer file would stop at 128.
_MOST_TOKENS = 256
Vectors = NDArray[np.float32]


class EncoderUnavailable(TieoutError):  # noqa: N818
    """The weights could not be fetched or loaded."""


class Encoder:
    """Loads nothing before the first text. Safe to share among threads."""

    def __init__(self, notify: Callable[[str], None] | None = None) -> None:
        self._notify = notify or (lambda line: None)
        self._lock = Lock()
        self._loaded: tuple[Any, Any] | None = None

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A row of unit length for each text, of which the first 200 words or so count."""
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        # A batch is no quicker on a CPU, and shares one 8-bit scale: a vector would depend on its company.
        for row, text in enumerate(texts):
            vectors[row] = self._vector(text)
        return vectors

    def _vector(self, text: str) -> Vectors:
        tokenizer, session = self._parts()
        # The tokenizer refuses the lone surrogates that a command line can hold.
        opening = text[: _MOST_TOKENS * 20].encode(errors="replace").decode()
        ids = np.array([tokenizer.encode(opening).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Vectors = session.run(None, given)[0][0].mean(0)
        return mean / np.linalg.norm(mean)

    def _parts(self) -> tuple[Any, Any]:
        with self._lock:
            if not self._loaded and not find_spec("onnxruntime"):
                raise EncoderUnavailable(
                    "The embedding model needs onnxruntime, which is not installed.",
                    "It has no release for Intel Macs or Python 3.15.",
                )
            self._loaded = self._loaded or _load(fetch(self._notify))
            return self._loaded


def fetch(notify: Callable[[str], None]) -> Path:
    """The folder with the model's files. Once they are there, nothing is asked of the network."""
    forbid_calls_home()
    import huggingface_hub as hub

    found = [hub.try_to_load_from_cache(SOURCE.repo, file, revision=SOURCE.revision) for file in SOURCE.files]
    if all(isinstance(path, str) for path in found):
        return Path(str(found[0])).parent
    notify(f"Downloading {SOURCE.repo} ({SOURCE.megabytes} MB) to {hub.constants.HF_HUB_CACHE}, once.")
    try:
        paths = [hub.hf_hub_download(SOURCE.repo, file, revision=SOURCE.revision) for file in SOURCE.files]
    except Exception as error:  # Its HTTP library's errors share no base with its own.
        raise EncoderUnavailable(
            f"The embedding model {SOURCE.repo} could not be downloaded ({type(error).__name__}).",
            "Check the network, and that HF_HOME is a folder with room that you can write.",
        ) from None
    return Path(paths[0]).parent


@cache
def _load(folder: Path) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = thread_count()
    # Spinning would take the cores from the language model.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        tokenizer = Tokenizer.from_file(str(folder / SOURCE.files[0]))
        session = onnxruntime.InferenceSession(folder / SOURCE.files[1], options, ["CPUExecutionProvider"])
    except Exception as error:  # Neither library has a base of its own for errors.
        raise EncoderUnavailable(
            f"The embedding model in {folder} is damaged.", f"Delete {folder.parents[1]} and run again."
        ) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    return tokenizer, session
