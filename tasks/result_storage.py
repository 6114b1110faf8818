"""The `--cache` folder or bucket, as storage for Prefect's results."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, cast

from prefect.results import ResultStorage

from tieout.store import Store, is_s3

if TYPE_CHECKING:
    from tieout.blocks import StorageBlock


def result_storage(cache: Store, block: "StorageBlock | None" = None) -> ResultStorage:
    """`block` has the credentials for S3, where they are not the machine's own."""
    address = cache.url("replies")
    if not is_s3(address):
        return cast(ResultStorage, Path(address))
    from prefect_aws import AwsCredentials, S3Bucket  # type: ignore[import-untyped,unused-ignore]

    bucket, _, folder = address[len("s3://") :].partition("/")
    credentials = (block and block.aws_credentials) or AwsCredentials()
    storage = S3Bucket(bucket_name=bucket, bucket_folder=folder, credentials=credentials)
    # Prefect takes only a block that is saved on its server.
    storage.save(f"tieout-cache-{hashlib.sha256(address.encode()).hexdigest()[:12]}", overwrite=True)
    return cast(ResultStorage, storage)
