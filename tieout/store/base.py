"""What a store can do. Every failure is a `StorageError`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from datetime import datetime
from typing import NamedTuple, Protocol

# boto3 sends a checksum after the body. Some S3-compatible services refuse that, and some store it as content.
NO_CHECKSUMS = "For an S3 service other than Amazon's, set AWS_REQUEST_CHECKSUM_CALCULATION=when_required."


class Entry(NamedTuple):
    key: str
    modified: datetime


class Store(Protocol):
    """Keys are relative paths with forward slashes."""

    def url(self, key: str = "") -> str:
        """The absolute path or `s3://` address of a key."""

    def read(self, key: str) -> bytes | None:
        """None if there is no such key."""

    def write(self, key: str, data: bytes) -> None:
        """A reader sees the old bytes or the new, never a part."""

    def staged(self, files: Mapping[str, bytes]) -> AbstractContextManager[Callable[[], None]]:
        """Gives a function that puts them all in place, as nearly at once as the store can.

        A folder has taken their room by then, so a full disk leaves every old file as it was.
        """

    def replace_if(self, key: str, data: bytes, allowed: Callable[[bytes | None], bool]) -> bool:
        """Write if `allowed(current bytes)`, with no other `replace_if` in between. Says if it wrote."""

    def entries(self, prefix: str = "") -> Iterator[Entry]:
        """Every key under the folder `prefix`, at any depth."""

    def folders(self, prefix: str = "") -> list[str]:
        """The names of those directly under the folder `prefix`, in order."""

    def delete(self, key: str) -> None:
        """A key that is not there is no error."""
