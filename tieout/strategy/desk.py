"""All that a run needs beside its briefs."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.models import ModelSettings
from tieout.options import Options, model_of, reader_of
from tieout.settings import default_cache
from tieout.store import Store, writable_store
from tieout.strategy.personas import Persona, load_personas

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


@dataclass(frozen=True)
class Desk:
    model: ModelSettings
    personas: tuple[Persona, ...]
    out: Store
    cache: Store
    fresh: bool = False
    debate: bool = False
    s3: "S3Client | None" = None
    reader: ModelSettings | None = None


def open_desk(options: Options, personas: tuple[Persona, ...], s3: "S3Client | None" = None) -> Desk:
    """`personas` serve unless the options name a file. A bad file, folder or bucket is an `InputError`."""
    return Desk(
        model=model_of(options),
        personas=load_personas(Path(options.personas)) if options.personas else personas,
        out=writable_store(options.out, s3),
        cache=writable_store(options.cache or default_cache(), s3),
        fresh=options.fresh,
        debate=options.debate,
        s3=s3,
        reader=reader_of(options),
    )
