"""Settings from `TIEOUT_<NAME>` in the environment or in `.env`. A flag or a block goes before them."""

import logging
import os
from pathlib import Path

from platformdirs import user_data_path

from tieout.documents.dotenv_file import parse_dotenv
from tieout.documents.files import as_text, read_bytes

_log = logging.getLogger(__name__)

# Libraries read these as they are imported.
_NO_CALLS_HOME = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    # In any other mode LiteLLM loads the nearest .env above its own install folder.
    "LITELLM_MODE": "PRODUCTION",
    "ORT_DISABLE_TELEMETRY": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
}


def setting(name: str) -> str | None:
    """`setting("sec_url")` is `TIEOUT_SEC_URL`. A blank value counts as unset."""
    return os.environ.get(f"TIEOUT_{name.upper()}", "").strip() or None


def home() -> Path:
    """Where the cache and other private state live."""
    return Path(setting("home") or user_data_path("tieout", appauthor=False)).expanduser().absolute()


def default_cache() -> Path:
    return home() / "cache"


def forbid_calls_home() -> None:
    for name, value in _NO_CALLS_HOME.items():
        os.environ.setdefault(name, value)


def load_dotenv(path: Path = Path(".env")) -> None:
    """Put `.env` into the environment, where LiteLLM and boto3 look too. What is already set wins."""
    if path.is_file():
        for name, value in parse_dotenv(as_text(read_bytes(path), str(path)), str(path)).items():
            os.environ.setdefault(name, value)
        return
    # Notepad and TextEdit add these, and the file manager hides them.
    for misnamed in filter(os.path.isfile, (f"{path}.txt", f"{path}.rtf")):
        _log.warning("%s is not read. Save it as plain text, named %s.", misnamed, path.name)
