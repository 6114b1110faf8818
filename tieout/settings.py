"""Settings from `TIEOUT_<NAME>` in the environment or in `.env`. A flag or a block goes before them."""

import logging
import os
import stat
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from tieout.errors import InputError

_log = logging.getLogger(__name__)

# Libraries read these as they are imported.
_NO_CALLS_HOME = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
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
    """The folder of the cache and other private state. It is created, and closed to other users."""
    path = Path(setting("home") or user_data_path("tieout", appauthor=False)).expanduser().absolute()
    # A folder that cannot be made is told of by whatever first writes there.
    with suppress(OSError):
        path.mkdir(0o700, parents=True, exist_ok=True)
        found = path.stat()
        if os.name == "posix" and found.st_mode & 0o077:
            if found.st_mode & stat.S_ISVTX or os.getuid() not in (0, found.st_uid):
                raise InputError(
                    f"{path} is shared with other users, so deals cannot be kept there.",
                    f"Set TIEOUT_HOME to a folder of your own, such as {path / 'tieout'}.",
                )
            path.chmod(0o700)
    return path


def default_cache() -> Path:
    return home() / "cache"


def forbid_calls_home() -> None:
    for name, value in _NO_CALLS_HOME.items():
        os.environ.setdefault(name, value)


def read_dotenv(path: Path = Path(".env")) -> dict[str, str]:
    from tieout.documents.dotenv_file import parse_dotenv
    from tieout.documents.files import as_text, read_bytes

    return parse_dotenv(as_text(read_bytes(path), str(path)), str(path)) if path.is_file() else {}


def load_dotenv(path: Path = Path(".env")) -> None:
    """Put `.env` into the environment, where LiteLLM and boto3 look too. What is already set wins."""
    if path.is_file():
        for name, value in read_dotenv(path).items():
            os.environ.setdefault(name, value)
        return
    # Notepad and TextEdit add these, and the file manager hides them.
    for misnamed in filter(os.path.isfile, (f"{path}.txt", f"{path}.rtf")):
        _log.warning("%s is not read. Save it as plain text, named %s.", misnamed, path.name)
