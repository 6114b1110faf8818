"""Files and folders of guidelines, read into papers."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from pathlib import Path

from tieout.credit.papers import Paper, Role
from tieout.credit.search.index import Index, Notify, by_this_release, log_warning
from tieout.documents.files import Document, expanded, parse_with_cautions, read_bytes, shown_name
from tieout.documents.formats import SUFFIXES, is_litter, without_lock_files
from tieout.errors import InputError
from tieout.evidence.sources import MOST_CHARACTERS
from tieout.markdown import printable

MOST_FILES = 1000
_NARROW_IT = "Name only the files or folders that hold the rules."
_FORMATS = "PDF, DOCX, XLSX, PPTX, CSV, HTML, e-mail, Markdown or text"


def read_guidelines(
    paths: Iterable[str | Path], role: Role = "guidelines", warn: Notify = log_warning
) -> tuple[Paper, ...]:
    """A file that was named must be readable. One that a folder holds is otherwise left out, and `warn` told."""
    index = Index(warn)
    readings: dict[Path, Document] = {}
    seen: set[str] = set()
    given = [paths] if isinstance(paths, str | Path) else paths
    for path in without_lock_files([*map(expanded, given)]):
        found = _in_folder(path, index, warn) if os.path.isdir(path) else [(path, _reading(path, index))]  # noqa: PTH112
        for file, reading in found:
            if os.path.realpath(file) not in seen:
                seen.add(os.path.realpath(file))
                readings[Path(os.path.abspath(file))] = reading  # noqa: PTH100
            if sum(len(each.text) for each in readings.values()) > MOST_CHARACTERS:
                raise InputError(f"The {role} are over {MOST_CHARACTERS:,} characters long.", _NARROW_IT)
    names = _names(list(readings))
    return tuple(Paper(name=names[path], role=role, **each._asdict()) for path, each in readings.items())


def _in_folder(folder: Path, index: Index, warn: Notify) -> Iterator[tuple[Path, Document]]:
    any_read = False
    for path in _listed(folder, warn):
        if path.suffix.lower() not in SUFFIXES or not os.path.isfile(path):  # noqa: PTH113
            warn(_shown(f"Left out: {path} is not a {_FORMATS} file."))
            continue
        try:
            yield path, _reading(path, index)
            any_read = True
        except InputError as error:
            warn(_shown(f"Left out: {error}"))
    if not any_read:
        raise InputError(_shown(f"{folder} holds no file that can be read."), f"Put {_FORMATS} files in it.")


def _listed(folder: Path, warn: Notify) -> list[Path]:
    def unlisted(error: OSError) -> None:
        warn(_shown(f"Left out: {error.filename} cannot be read: {error.strerror}."))

    files: list[Path] = []
    seen: set[str] = set()
    for parent, folders, names in os.walk(folder, onerror=unlisted, followlinks=True):
        # A link may lead back to a folder above it.
        again = os.path.realpath(parent) in seen
        seen.add(os.path.realpath(parent))
        folders[:] = [] if again else sorted(filterfalse(is_litter, folders))
        files += [] if again else [Path(parent, name) for name in sorted(filterfalse(is_litter, names))]
        if len(files) > MOST_FILES:
            raise InputError(_shown(f"{folder} holds more than {MOST_FILES:,} files."), _NARROW_IT)
    return files


def _reading(path: Path, index: Index) -> Document:
    data = read_bytes(path)
    source = by_this_release(os.fsencode("".join(path.suffixes[-2:]).lower()) + b"\0" + data)
    kept = index.kept("readings", source, lambda: json.dumps(parse_with_cautions(data, str(path))).encode())
    text, cautions = json.loads(kept)
    return Document(text.encode(errors="replace").decode(), tuple(cautions))


def _names(paths: list[Path]) -> dict[Path, str]:
    """A file's name, with as many of its folders as it takes to tell it from the others."""
    names: dict[Path, str] = {}
    for depth in range(1, max((len(path.parts) for path in paths), default=0) + 1):
        tails = {path: _shown(Path(*path.parts[-depth:]).as_posix()) for path in paths}
        shared = Counter(tails.values())
        names = {path: tail for path, tail in tails.items() if shared[tail] == 1} | names
    return {path: names.get(path) or f"{_shown(path.name)} ({at})" for at, path in enumerate(paths, 1)}


def _shown(words: str) -> str:
    return printable(shown_name(words))
