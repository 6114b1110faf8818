"""Reading the SEC's paths, from the SEC or from a mirror."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tieout.briefs.memo import remembered
from tieout.briefs.rate_limit import RateLimit
from tieout.briefs.sources import Sources
from tieout.briefs.web import MIB, Deadline, Service, SourceDownError, SourceError, json_object, user_agent
from tieout.errors import InputError, TieoutError
from tieout.store import Store

SITE = "https://www.sec.gov"
DATA_SITE = "https://data.sec.gov"
PASS_FILES = "pass your own financial brief: tieout moves TICKER --f1 FILE"

# The SEC allows ten requests a second. Eight leave room for those that the network bunches up.
_INTERVAL = 1 / 8
_SECONDS_A_FILE = 60
# Its 429 has no Retry-After, and stands for a block of this length, which further requests may prolong.
_BLOCK_SECONDS = 600
# Anything shorter may be a proxy's error page, sent with status 200. What is read from it is kept instead.
_LEAST_BYTES = 10_000


class MissingError(SourceError):
    """There is no such file."""


class Edgar:
    """With a `deadline`, all requests share it. Without, each has a minute."""

    def __init__(self, sources: Sources, cache: Store, deadline: Deadline | None = None) -> None:
        self.mirror = sources.sec_url.rstrip("/")
        self.name = "The SEC mirror" if self.mirror else "The SEC"
        self.cache = cache
        self._contact = _header_text(sources.sec_contact)
        self._deadline = deadline

    def require_access(self) -> None:
        folder = self._folder()
        if folder and not folder.is_dir():
            raise InputError(
                f"The SEC mirror {self.mirror} is neither a folder nor an http(s) address.",
                f"Correct TIEOUT_SEC_URL, or {PASS_FILES}.",
            )
        if not self.mirror and not re.search(r"\S@\S+\.\S", self._contact):
            raise InputError(
                "The SEC asks every program for a contact with an e-mail address, and none is set.",
                f'Set TIEOUT_SEC_CONTACT="Your Name you@example.com", or {PASS_FILES}.',
            )

    def read(self, path: str) -> bytes:
        self.require_access()
        folder = self._folder()
        return self._read_file(folder / path) if folder else self._download(path)

    def json(self, path: str) -> dict[str, Any]:
        return json_object(self.read(path), self.name)

    def archived(self, path: str) -> bytes:
        """A filed document. It never changes, so it is fetched once."""
        key = (self.mirror, path)
        return remembered(self.cache, "filings", key, lambda: self.read(path), least_bytes=_LEAST_BYTES)

    def misshapen(self, expected: str) -> SourceDownError:
        return SourceDownError(f"{self.name} answered with something other than {expected}.")

    def _folder(self) -> Path | None:
        if not self.mirror or re.match(r"https?://", self.mirror, re.IGNORECASE):
            return None
        if self.mirror.startswith("file://"):
            return Path(url2pathname(urlsplit(self.mirror).path))
        return Path(self.mirror).expanduser()

    def _read_file(self, path: Path) -> bytes:
        try:
            return path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            raise MissingError(f"{self.name} has no {path.name}.") from None
        except OSError as error:
            raise SourceError(f"{self.name} cannot read {path.name}: {error.strerror}.") from error

    def _download(self, path: str) -> bytes:
        site = self.mirror or (DATA_SITE if path.startswith(("api/", "submissions/")) else SITE)
        # One host may refuse while the other answers.
        block = RateLimit(f"blocked by {site}", 0)
        if left := block.held_for():
            raise _blocked(left)
        service = Service(
            self.name,
            RateLimit(self.mirror or SITE, _INTERVAL),
            self._deadline or Deadline(_SECONDS_A_FILE),
            headers={"User-Agent": f"{user_agent()} {self._contact}".strip()},
            most_bytes=64 * MIB,
        )
        try:
            return service.fetch(f"{site}/{path}")
        except SourceError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                raise MissingError(f"{self.name} has no {Path(path).name}.") from None
            if error.status == HTTPStatus.TOO_MANY_REQUESTS and not self.mirror:
                block.hold(_BLOCK_SECONDS)
                raise _blocked(_BLOCK_SECONDS) from None
            if error.status == HTTPStatus.FORBIDDEN:
                fix = "Check TIEOUT_SEC_CONTACT; after too many requests the SEC refuses for ten minutes."
                raise SourceError(error.problem, fix) from None
            raise


@contextmanager
def or_pass_files() -> Iterator[None]:
    """Around what F1 cannot be built without."""
    try:
        yield
    except SourceError as error:
        raise TieoutError(error.problem, f"{error.fix or 'Try again later.'} Or {PASS_FILES}.") from error


def _blocked(seconds: float) -> SourceError:
    return SourceError(
        "The SEC has had too many requests from your network's address.",
        f"Try again in {math.ceil(seconds / 60)} min.",
    )


def _header_text(text: str) -> str:
    """A header holds one line of ASCII: "José" goes as "Jose"."""
    return " ".join(re.sub(r"[^!-~\s]", "", unicodedata.normalize("NFKD", text)).split())
