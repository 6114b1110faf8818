"""The briefs and notes that the user hands over, and the checks that need no network."""

import re
from datetime import UTC, date, datetime, timedelta
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from tieout.briefs.feeds.vocabulary import LEGAL_FORMS
from tieout.briefs.records import BriefRequest
from tieout.briefs.sources import known_feeds
from tieout.documents.files import Document, parse_with_cautions, read_bytes
from tieout.errors import InputError
from tieout.record import Record
from tieout.store import is_s3, read_location

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

MOST_CHARACTERS = 2_000_000

_LIKE_A_PATH = re.compile(r"^(\S*[/\\]|~)|[/\\]\S*$|\.[A-Za-z]\w{0,7}['\"]?$")
_LIKE_PROSE = re.compile(r"^#+ |\s\S+\s.*[.!?%]$|[,:;] \S+\s|[。，：]|[$€£¥]\d")
_OPENING = 600
_SYMBOL, _NAME = r"[A-Z]{1,5}(?:\.[A-Z]{1,2})?", r"(?:[A-Z][\w&'’.-]*,? ){0,3}[A-Z][\w&'’.-]*"
_NAMED_TICKER = re.compile(
    rf"(?:NASDAQ|Nasdaq|NYSE): ?(?P<listed>{_SYMBOL})\b"
    rf"|(?P<name>{_NAME})\** \((?P<after>{_SYMBOL})\)"
    rf"|\b(?P<before>{_SYMBOL})[`*]* ?[(（](?P<name_after>{_NAME})[)）]"
)


class Note(Record):
    name: str
    text: str


class Supplied(Record):
    """A blank brief is one to build."""

    f1: str = ""
    f2: str = ""
    notes: tuple[Note, ...] = ()
    warnings: tuple[str, ...] = ()


def read_supplied(request: BriefRequest, s3: "S3Client | None" = None) -> Supplied:
    """Read what the request names. A bad file, feed or date is an `InputError`."""
    # A schedule may keep a time zone that is already in this machine's tomorrow.
    refuse_future(request.as_of, today=(datetime.now(UTC) + timedelta(hours=14)).date())
    known_feeds(request.feeds or ())
    f1, f2 = _brief(request.f1, "F1", request, s3), _brief(request.f2, "F2", request, s3)
    places = dict.fromkeys(_filled(note, request) for note in request.notes)
    noted = [(Path(place).name, _read(place, s3)) for place in places]
    notes = tuple(Note(name=name, text=reading.text) for name, reading in noted)
    _refuse_long("F2 with its notes", len(f2.text) + sum(len(note.text) for note in notes))
    readings = [("F1", f1), ("F2", f2), *noted]
    warnings = tuple(f"{name}: {caution}" for name, reading in readings for caution in reading.cautions)
    for name, brief in (("F1", f1), ("F2", f2)):
        if other := other_company(brief.text, request.ticker):
            warnings += (
                f"{name} seems to be about {other}, and never names {request.ticker}. Check the file.",
            )
    return Supplied(f1=f1.text, f2=f2.text, notes=notes, warnings=warnings)


def other_company(brief: str, ticker: str) -> str:
    """The ticker under which a brief opens, if the brief has nothing of the one that was asked for."""
    symbol = re.split(r"[.-]", ticker)[0]
    if re.search(rf"(?<![A-Za-z0-9&/]){re.escape(symbol)}(?![A-Za-z0-9&])", brief):
        return ""
    for found in _NAMED_TICKER.finditer(brief[:_OPENING]):
        other = found["listed"] or found["after"] or found["before"]
        words = (found["name"] or found["name_after"] or "").split()
        initials = "".join(word[0] for word in words)
        is_firm = bool(words) and words[-1].lower().replace(".", "") in LEGAL_FORMS.split()
        # A ticker starts as its company's name does, but unlike TTM it is not the initials of the words.
        if found["listed"] or is_firm or (other[0] in initials and not initials.endswith(other)):
            # GOOG and GOOGL are one company, and so may be a name and a ticker that is a number.
            return "" if other.startswith(symbol) or symbol.startswith(other) or symbol.isdecimal() else other
    return ""


def refuse_future(as_of: date, today: date) -> None:
    if as_of > today:
        raise InputError(f"{as_of} is in the future.", "Give --as-of today or an earlier day.")


def _brief(value: str, name: str, request: BriefRequest, s3: "S3Client | None") -> Document:
    if not value.strip():
        return Document("")
    place = _filled(value, request)
    if not _is_text(place):
        return _read(place, s3)
    _refuse_long(name, len(value))
    return Document(value)


def _is_text(value: str) -> bool:
    """In doubt it is a path: a typo taken for a brief would leave the analysts to their memory."""
    if "\n" in value or len(value) > 1024:
        return True
    return bool(_LIKE_PROSE.search(value)) and not _LIKE_A_PATH.search(value) and not _exists(value)


def _exists(path: str) -> bool:
    try:
        return Path(path).exists()
    except (OSError, ValueError):
        return False


def _filled(place: str, request: BriefRequest) -> str:
    return place.strip().replace("{ticker}", request.ticker).replace("{date}", request.as_of.isoformat())


def _read(place: str, s3: "S3Client | None") -> Document:
    if is_s3(place):
        reading = parse_with_cautions(read_location(place, s3), PurePosixPath(place).name)
    elif re.match(r"\w{2,}://", place):
        raise InputError(f"{place} is neither a file nor an S3 address.", "Download it, and pass the file.")
    else:
        reading = parse_with_cautions(read_bytes(place), place)
    _refuse_long(place, len(reading.text))
    return reading


def _refuse_long(name: str, characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise InputError(
            f"{name} has {characters:,} characters; a brief may have {MOST_CHARACTERS:,}.",
            "Pass the part that matters.",
        )
