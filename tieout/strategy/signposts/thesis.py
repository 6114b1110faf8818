"""The user's own signposts for one company, kept beside its runs until they are changed."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import ValidationError

from tieout.documents.files import parse_document, read_document
from tieout.errors import InputError, StorageError
from tieout.markdown import printable
from tieout.record import Record
from tieout.store import Store, is_s3, read_location
from tieout.text.markup import MARKER, plain
from tieout.text.passages.blocks import blocks
from tieout.text.sentences import sentences

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

MOST_SENTENCES = 40
LONGEST_SENTENCE = 400
# A line that goes on in lower case, indented or after a full one.
_WRAPPED = re.compile(r"(?:(?<=.{72})\n|\n[ \t])[ \t]*(?=[a-z][a-z ])")
_LIKE_A_PATH = re.compile(r"^(?:[/~]|\S*\\|\.\.?/|s3://)|^\S+$|\.[A-Za-z]{2,8}$")


class _Stored(Record):
    format: Literal[1] = 1
    given: tuple[str, ...] = ()
    """By the latest run that named a thesis."""
    added: tuple[str, ...] = ()
    """One by one, in the app."""


class Thesis:
    def __init__(self, store: Store, ticker: str) -> None:
        self._store, self._key = store, f"{ticker}/thesis.json"

    def sentences(self) -> list[str]:
        stored = self._parse(self._store.read(self._key))
        return _distinct([*stored.given, *stored.added])

    def replace_given(self, given: Sequence[str]) -> None:
        """Takes a file's or a watchlist's sentences in place of their earlier ones. Those from the app stay."""
        self._change(lambda stored: _Stored(given=tuple(given), added=stored.added))

    def add(self, text: str) -> None:
        if not (new := _sentences_in(text)):
            fix = 'Write a sentence, such as "Gross margin stays above 70%".'
            raise InputError("The signpost is empty.", fix)
        _within_limits([*self.sentences(), *new], "The thesis")
        self._change(
            lambda stored: _Stored(given=stored.given, added=tuple(_distinct([*stored.added, *new])))
        )

    def remove(self, sentence: str) -> None:
        """One that a file or a watchlist gives comes back with the next run that names it."""

        def without(listed: Iterable[str]) -> tuple[str, ...]:
            return tuple(each for each in listed if _key(each) != _key(sentence))

        self._change(lambda stored: _Stored(given=without(stored.given), added=without(stored.added)))

    def _change(self, change: Callable[[_Stored], _Stored]) -> None:
        while True:
            seen = self._store.read(self._key)
            data = change(self._parse(seen)).model_dump_json(indent=2).encode()
            if data == seen or self._store.replace_if(self._key, data, lambda now: now == seen):  # noqa: B023
                return

    def _parse(self, data: bytes | None) -> _Stored:
        try:
            return _Stored() if data is None else _Stored.model_validate_json(data)
        except ValidationError:
            problem = f"{self._store.url(self._key)} is damaged, or from a newer tieout."
            raise StorageError(problem, "Upgrade, or delete it and give the thesis again.") from None


def names_a_file(item: str) -> bool:
    """Whether an item of a thesis is the place of a file, and not a sentence."""
    return "\n" not in item and bool(_LIKE_A_PATH.search(item.strip()))


def read_thesis(items: Iterable[str], ticker: str, s3: "S3Client | None" = None) -> list[str]:
    """The sentences of files, `s3://` addresses and texts. A place may hold `{ticker}`."""
    found = []
    for item in items:
        place = item.strip().replace("{ticker}", ticker)
        if not names_a_file(item):
            found += _sentences_in(item)
        else:
            text = parse_document(read_location(place, s3), place) if is_s3(place) else read_document(place)
            found += _sentences_in(text)
    return _within_limits(found, f"The thesis on {ticker}")


def _sentences_in(text: str) -> list[str]:
    """A line is at least one sentence, unless it was wrapped. Headings are left out."""
    found = []
    for block in (each for each in blocks(text) if each.kind != "heading"):
        for line in _WRAPPED.sub(" ", text[block.start : block.end]).splitlines():
            words = plain(line[marker.end() :] if (marker := MARKER.match(line)) else line)
            found += [printable(words[start:end]) for start, end in sentences(words)]
    return [each for each in found if any(map(str.isalpha, each)) and not each.endswith(":")]


def _within_limits(listed: Iterable[str], name: str) -> list[str]:
    found = _distinct(listed)
    if len(found) > MOST_SENTENCES or any(len(each) > LONGEST_SENTENCE for each in found):
        raise InputError(
            f"{name} is over the limit of {MOST_SENTENCES} sentences, of {LONGEST_SENTENCE} characters each.",
            "Keep only what would prove you wrong, one short sentence to a line.",
        )
    return found


def _distinct(listed: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for each in listed:
        first.setdefault(_key(each), each)
    return list(first.values())


def _key(sentence: str) -> str:
    return printable(sentence).casefold().rstrip(".")
