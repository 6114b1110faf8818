"""Embeddings for search, which goes on without them where the encoder cannot be had."""

import json
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from tieout.credit.search.index import Index, Notify
from tieout.models.encoder import DIMENSIONS, SOURCE, Encoder, EncoderUnavailable, Vectors


class Meaning:
    """Each method gives None if there is no encoder, and `warn` is told that once."""

    def __init__(self, warn: Notify) -> None:
        self._warn = warn
        self._encoder = Encoder(warn)
        self._unavailable = False

    def encode(self, texts: Sequence[str]) -> Vectors | None:
        return self._if_available(lambda: self._encoder.encode(texts))

    def indexed(self, files: Mapping[str, Sequence[str]], index: Index, notify: Notify) -> Vectors | None:
        """The vectors of every file's texts, in order. A file's are made once."""
        return self._if_available(
            lambda: np.vstack([self._kept(*file, index, notify) for file in files.items()])
        )

    def _kept(self, name: str, texts: Sequence[str], index: Index, notify: Notify) -> Vectors:
        def make() -> bytes:
            notify(f"Indexing {name} ({len(texts):,} passage{'s' * (len(texts) != 1)}), once.")
            return self._encoder.encode(texts).astype("<f2").tobytes()

        kept = index.kept("vectors", json.dumps([SOURCE.revision, SOURCE.files, texts]).encode(), make)
        return np.frombuffer(kept, "<f2").reshape(len(texts), DIMENSIONS).astype(np.float32)

    def _if_available(self, make: Callable[[], Vectors]) -> Vectors | None:
        try:
            return None if self._unavailable else make()
        except EncoderUnavailable as error:
            self._unavailable = True
            self._warn(f"Searching by keyword alone. {error}")
            return None
