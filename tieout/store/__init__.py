"""Bytes by key, in a folder or in S3: where outputs and the cache are kept.

Imports only the errors. boto3 is loaded when an `s3://` location is opened.
"""

from tieout.store.base import Entry, Store
from tieout.store.folder import Folder
from tieout.store.location import is_s3, open_store, read_location, require_writable, writable_store
from tieout.store.uninterruptible import finish_writes, uninterruptible

__all__ = [
    "Entry",
    "Folder",
    "Store",
    "finish_writes",
    "is_s3",
    "open_store",
    "read_location",
    "require_writable",
    "uninterruptible",
    "writable_store",
]
