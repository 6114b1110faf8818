"""A pack with no conversation: every step in turn, and nothing approved."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tieout.credit import agenda, revisions
from tieout.credit.context import Context
from tieout.credit.deal import entry_for, require_teaser
from tieout.credit.pack_folder import PackFolder
from tieout.credit.papers import Paper, Role
from tieout.credit.search import read_guidelines
from tieout.credit.uploads import free_name, name_of
from tieout.documents.files import parse_with_cautions, read_bytes
from tieout.errors import InputError, TieoutError
from tieout.options import Options
from tieout.settings import default_cache
from tieout.store import Store, is_s3, read_location, writable_store

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


class Bundle(NamedTuple):
    """Each place is a path or an s3:// address. Guidelines and procedures may be folders."""

    teaser: str
    files: Sequence[str] = ()
    guidelines: Sequence[str] = ()
    procedure: Sequence[str] = ()
    example: str = ""
    values: Sequence[str] = ()
    """Each as "base rate=3.9%"."""


class Job(NamedTuple):
    deal: Context
    out: Store
    folder: PackFolder
    cache: Store


def open_job(bundle: Bundle, options: Options, s3: "S3Client | None" = None) -> Job:
    """Reads every file. All that is wrong with the input is found here, before any model call."""
    deal = _read(bundle, s3)
    cache = f"{str(options.cache or default_cache()).rstrip('/')}/credit/{deal.id}"
    out = writable_store(options.out, s3)
    if not is_s3(cache):
        # The replies quote the deal, and the cache may be anywhere.
        with suppress(OSError):
            Path(cache).expanduser().mkdir(mode=0o700, parents=True)
    return Job(deal, out, PackFolder(deal, out), writable_store(cache, s3))


def work_through(
    context: Context, take: Callable[[agenda.Step, Context], Context]
) -> tuple[Context, TieoutError | None]:
    """Stops at the first failure, with all that was finished before it. With nothing finished, it raises."""
    while steps := agenda.remaining(context):
        try:
            context = take(steps[0], context)
        except TieoutError as error:
            if not context.analysis:
                raise
            return context, error
    return context, None


def _read(bundle: Bundle, s3: "S3Client | None") -> Context:
    context = Context(id="", created=datetime.now().astimezone())
    named: list[tuple[Role, Sequence[str]]] = [
        ("teaser", [bundle.teaser]),
        ("deal", bundle.files),
        ("example", [bundle.example] if bundle.example else []),
        ("guidelines", bundle.guidelines),
        ("procedure", bundle.procedure),
    ]
    left_out: list[str] = []
    for role, places in named:
        for paper in _papers(places, role, s3, left_out.append):
            context = revisions.with_paper(context, _apart(paper, context))
    require_teaser(context.facts)
    for value in bundle.values:
        label, _, words = value.partition("=")
        if not (label.strip() and words.strip()):
            raise InputError(f"The value {value!r} is not NAME=VALUE.", 'Write it like "base rate=3.9%".')
        context = revisions.with_entry(context, entry_for(label.strip(), words.strip()))
    digest = hashlib.sha256(context.facts[0].text.encode()).hexdigest()[:12]
    return context.model_copy(update={"id": digest, "left_out": tuple(left_out)})


def _papers(
    places: Sequence[str], role: Role, s3: "S3Client | None", warn: Callable[[str], None]
) -> Iterator[Paper]:
    local = [place for place in places if not is_s3(place)]
    if local and role in ("guidelines", "procedure"):
        yield from read_guidelines([Path(place) for place in local], role, warn=warn)
    else:
        yield from (_paper(place, role, read_bytes(place)) for place in local)
    yield from (_paper(place, role, read_location(place, s3)) for place in filter(is_s3, places))


# The command reads the files to refuse a bad one early, and then its flow reads them. A scan takes minutes.
@lru_cache(maxsize=16)
def _paper(place: str, role: Role, data: bytes) -> Paper:
    return Paper(name=name_of(place), role=role, **parse_with_cautions(data, place)._asdict())


def _apart(paper: Paper, context: Context) -> Paper:
    """Two files of one name, from two folders, are both kept."""
    others = (each for each in context.papers if each != paper)
    return paper.model_copy(update={"name": free_name(paper.name, others)})
