"""The `--cache` folder or bucket, as storage for Prefect's results."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

import httpx
from prefect.results import ResultStorage

from tieout.events import Caution, Listener
from tieout.settings import default_cache
from tieout.store import Store, is_s3

if TYPE_CHECKING:
    from tieout.blocks import StorageBlock


def result_storage(cache: Store, tell: Listener, block: "StorageBlock | None" = None) -> ResultStorage:
    """`block` has the credentials for S3, where they are not the machine's own."""
    address = cache.url("replies")
    if not is_s3(address):
        return cast(ResultStorage, Path(address))
    from prefect_aws import AwsCredentials, S3Bucket  # type: ignore[import-untyped,unused-ignore]

    bucket, _, folder = address[len("s3://") :].partition("/")
    credentials = (block and block.aws_credentials) or AwsCredentials()
    # Prefect takes only a block that is saved on its server.
    name = f"tieout-cache-{hashlib.sha256(address.encode()).hexdigest()[:12]}"
    with suppress(ValueError):
        if (saved := S3Bucket.load(name)).credentials.model_dump() == credentials.model_dump():
            return cast(ResultStorage, saved)
    storage = S3Bucket(bucket_name=bucket, bucket_folder=folder, credentials=credentials)
    try:
        storage.save(name, overwrite=True)
    except httpx.HTTPStatusError as error:
        refused = f"Prefect's server did not take the block for the cache in S3 (HTTP {error.response.status_code})."
        tell(
            Caution(text=f"{refused} This run's replies could not be cached there, and stay on this machine.")
        )
        return cast(ResultStorage, default_cache() / "replies")
    return cast(ResultStorage, storage)
