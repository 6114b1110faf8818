"""A store in S3, or in any service that speaks its protocol."""

import mimetypes
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError, ResponseStreamingError

from tieout.errors import StorageError
from tieout.store.base import NO_CHECKSUMS, Entry

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

_LOST_THE_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"}
_MOST_RACES = 20
_MOST_READS = 3
_PUTS_AT_ONCE = 8
_FIXES = {
    "NoSuchBucket": "Create the bucket, or name another.",
    "AccessDenied": (
        "Allow s3:GetObject, s3:PutObject, s3:DeleteObject and s3:ListBucket on it, and the use of any KMS key."
    ),
    "ExpiredToken": "Sign in to AWS again.",
    **dict.fromkeys(("SlowDown", "InternalError", "ServiceUnavailable"), "Try again later."),
    **dict.fromkeys(("XAmzContentSHA256Mismatch", "MissingContentLength", "NotImplemented"), NO_CHECKSUMS),
}


def default_client() -> "S3Client":
    """A client from AWS's own settings: variables, profiles, roles and `AWS_ENDPOINT_URL`."""
    config = Config(connect_timeout=10, retries={"mode": "standard"})
    try:
        return boto3.Session().client("s3", config=config)
    except (BotoCoreError, ValueError) as error:
        raise StorageError(
            f"S3 is not set up: {error}.", "Check AWS_PROFILE and AWS_ENDPOINT_URL."
        ) from error


@dataclass(frozen=True)
class Bucket:
    client: "S3Client"
    name: str
    prefix: str = ""

    def url(self, key: str = "") -> str:
        return f"s3://{self.name}/{self._path(key)}"

    def read(self, key: str) -> bytes | None:
        with self._explained("read", key):
            return self._get(key)[0]

    def write(self, key: str, data: bytes) -> None:
        with self._explained("written", key):
            self._put(key, data)

    @contextmanager
    def staged(self, files: Mapping[str, bytes]) -> Iterator[Callable[[], None]]:
        """S3 has no rename, so nothing can be done beforehand."""

        def put_in_place() -> None:
            with ThreadPoolExecutor(_PUTS_AT_ONCE) as pool:
                list(pool.map(self.write, files, files.values()))

        yield put_in_place

    def replace_if(self, key: str, data: bytes, allowed: Callable[[bytes | None], bool]) -> bool:
        with self._explained("written", key):
            for _ in range(_MOST_RACES):
                current, etag = self._get(key)
                # A put whose answer was lost is sent again, and then fails against its own result.
                if current == data:
                    return True
                if not allowed(current):
                    return False
                if self._put_unless_changed(key, data, etag):
                    return True
        raise StorageError(f"{self.url(key)} kept changing while it was written.", "Run again.")

    def entries(self, prefix: str = "") -> Iterator[Entry]:
        for item in self._listed(prefix, "Contents"):
            # The console makes a folder as an empty object, and a probe may have been left behind.
            if item["Key"].rpartition("/")[2][:1] not in ("", "."):
                yield Entry(item["Key"].removeprefix(self._path("")), item["LastModified"])

    def folders(self, prefix: str = "") -> list[str]:
        found = self._listed(prefix, "CommonPrefixes", Delimiter="/")
        return sorted(item["Prefix"].split("/")[-2] for item in found)

    def delete(self, key: str) -> None:
        with self._explained("deleted", key):
            self.client.delete_object(Bucket=self.name, Key=self._path(key))

    def _path(self, key: str) -> str:
        return f"{self.prefix}/{key}" if self.prefix else key

    def _listed(self, prefix: str, part: str, **options: Any) -> Iterator[Any]:
        folder = self._path(f"{prefix.strip('/')}/" if prefix else "")
        pages = self.client.get_paginator("list_objects_v2").paginate(
            Bucket=self.name, Prefix=folder, **options
        )
        with self._explained("listed", prefix):
            yield from filter(None, pages.search(part))

    def _get(self, key: str, reads: int = _MOST_READS) -> tuple[bytes | None, str | None]:
        try:
            found = self.client.get_object(Bucket=self.name, Key=self._path(key))
        except self.client.exceptions.NoSuchKey:
            return None, None
        try:
            return found["Body"].read(), found["ETag"]
        except Exception as error:
            # boto3's retries end with the headers, and it lets some of urllib3's errors through.
            if reads == 1:
                raise ResponseStreamingError(error=error) from error
        return self._get(key, reads - 1)

    def _put(self, key: str, data: bytes, **condition: Any) -> None:
        kind = "text/markdown" if key.endswith(".md") else mimetypes.guess_type(key)[0]
        if kind and kind.startswith("text/"):
            kind += "; charset=utf-8"
        self.client.put_object(
            Bucket=self.name,
            Key=self._path(key),
            Body=data,
            ContentType=kind or "application/octet-stream",
            **condition,
        )

    def _put_unless_changed(self, key: str, data: bytes, etag: str | None) -> bool:
        try:
            self._put(key, data, **({"IfMatch": etag} if etag else {"IfNoneMatch": "*"}))
        except ClientError as error:
            if _code(error) in _LOST_THE_RACE:
                return False
            if _code(error) != "NotImplemented":
                raise
            # Some S3-compatible services have no conditional writes.
            self._put(key, data)
        return True

    @contextmanager
    def _explained(self, verb: str, key: str) -> Iterator[None]:
        problem = f"{self.url(key)} cannot be {verb}"
        try:
            yield
        except NoCredentialsError as error:
            fix = "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            raise StorageError(f"{problem}: no AWS credentials were found.", fix) from error
        except ClientError as error:
            fix = _FIXES.get(_code(error), "Check the bucket's name, its region and your AWS credentials.")
            raise StorageError(f"{problem}: S3 answered {_code(error)}.", fix) from error
        except BotoCoreError as error:
            cause = " ".join(str(error).split()).rstrip(".")
            fix = "Check the bucket's name, AWS_ENDPOINT_URL and the network."
            raise StorageError(f"{problem}: {cause}.", fix) from error


def _code(error: ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "an error")
