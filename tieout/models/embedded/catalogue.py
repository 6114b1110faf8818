"""The models that `local/NAME` can name. Each is its publisher's own, under Apache 2.0."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tieout.errors import InputError

DEFAULT = "smollm3"
CONTEXT = 8192


@dataclass(frozen=True)
class Download:
    repo: str
    revision: str
    files: tuple[str, ...]
    megabytes: int


@dataclass(frozen=True)
class Entry:
    source: Download
    """The safetensors, with their configuration and tokenizer."""
    pre_tokenizer: str
    converted_megabytes: int
    ready: Download | None = None
    """The publisher's own GGUF, where there is one."""


_SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")
_ONE_PART = ("model.safetensors",)
_TWO_PARTS = ("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors")

CATALOGUE = {
    "granite": Entry(
        Download(
            "ibm-granite/granite-3.3-2b-instruct",
            "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
            _SETTINGS + _TWO_PARTS,
            5071,
        ),
        pre_tokenizer="refact",
        converted_megabytes=1480,
        ready=Download(
            "ibm-granite/granite-3.3-2b-instruct-GGUF",
            "7cdf86ccd1f1bb3491c9b7017b033f2e51367397",
            ("granite-3.3-2b-instruct-Q4_0.gguf",),
            1454,
        ),
    ),
    "smollm3": Entry(
        Download(
            "HuggingFaceTB/SmolLM3-3B",
            "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
            (*_SETTINGS, "chat_template.jinja", *_TWO_PARTS),
            6168,
        ),
        pre_tokenizer="smaug-bpe",
        converted_megabytes=1870,
        ready=Download("ggml-org/SmolLM3-3B-GGUF", "main", ("SmolLM3-Q4_K_M.gguf",), 1916),
    ),
    "smollm2": Entry(
        Download(
            "HuggingFaceTB/SmolLM2-1.7B-Instruct",
            "31b70e2e869a7173562077fd711b654946d38674",
            _SETTINGS + _ONE_PART,
            3425,
        ),
        pre_tokenizer="smollm",
        converted_megabytes=1020,
        ready=Download(
            "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", "main", ("smollm2-1.7b-instruct-q4_k_m.gguf",), 1056
        ),
    ),
    "smollm2-135m": Entry(
        Download(
            "HuggingFaceTB/SmolLM2-135M-Instruct",
            "12fd25f77366fa6b3b4b768ec3050bf629380bac",
            _SETTINGS + _ONE_PART,
            272,
        ),
        pre_tokenizer="smollm",
        converted_megabytes=92,
    ),
}


def choose(name: str) -> Entry | Path:
    """What `local`, `local/NAME` or `local/PATH.gguf` stands for."""
    choice = name.partition("/")[2] or DEFAULT
    if choice.lower().endswith(".gguf"):
        return Path(choice).expanduser().absolute()
    for short, entry in CATALOGUE.items():
        repo = entry.source.repo.lower()
        if choice.lower() in (short, repo, repo.partition("/")[2]):
            return entry
    known = ", ".join(f"local/{short}" for short in CATALOGUE)
    raise InputError(f"There is no embedded model {choice!r}.", f"Use one of {known}, or local/PATH.gguf.")


def label_of(name: str) -> str:
    chosen = choose(name)
    return chosen.name if isinstance(chosen, Path) else chosen.source.repo


def identify(name: str) -> dict[str, Any]:
    chosen = choose(name)
    if isinstance(chosen, Entry):
        return {"name": f"local/{chosen.source.repo}", "revision": chosen.source.revision}
    file = chosen.stat() if chosen.is_file() else None
    return {"name": f"local/{chosen}", "revision": f"{file.st_size}-{file.st_mtime_ns}" if file else None}
