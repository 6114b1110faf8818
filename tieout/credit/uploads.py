"""Files as a user hands them in, and the part that each plays in the deal."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from os import PathLike
from pathlib import Path, PurePosixPath

from tieout.credit.analysis.capital import GENERAL
from tieout.credit.deal import require_teaser
from tieout.credit.papers import ENTRIES, WORKINGS, Paper, Role, having
from tieout.credit.policy.records import CORRECTIONS
from tieout.documents.files import parse_with_cautions, read_bytes
from tieout.documents.limits import MAX_BYTES
from tieout.errors import InputError
from tieout.markdown import printable

MAX_UPLOAD_BYTES = MAX_BYTES
MOST_FILES = 200
ROLES: tuple[Role, ...] = ("teaser", "deal", "guidelines", "procedure", "example")
# The share of their pairs of words that two editions of one document have in common, at the least.
_ALIKE = 0.5

# Looked for in a file's name, and then in its title. The first that fits counts.
_CUES: tuple[tuple[Role, str], ...] = (
    ("teaser", r"teaser|term ?sheet|information memorandum|(loan|financing|credit) (request|application)"),
    ("example", r"example|template|sample (credit )?(pack|memo)|specimen|precedent"),
    ("procedure", r"procedures?|checklist"),
    (
        "guidelines",
        r"(?<!insurance )polic(y|ies)|guidelines?|guidance|regulations?|rule(s|book)|scorecard|eba|basel|crr",
    ),
    ("example", r"credit pack"),
    ("deal", r"accounts|financials|financial statements|valuation|appraisal|rent roll|annual report"),
)


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    role: Role | None = None
    """With none, it is guessed from the file's name and title."""

    @classmethod
    def of(cls, path: str | PathLike[str], role: Role | None = None) -> "Upload":
        return cls(Path(path).name, read_bytes(Path(path)), role)


File = Upload | str | PathLike[str]
Files = Iterable[File] | Mapping[str, bytes | str] | None


def listed(files: Files) -> list[File]:
    """Paths, uploads, or a mapping from names to contents."""
    if isinstance(files, Mapping):
        return [Upload(name, _encoded(name, content)) for name, content in files.items()]
    return [files] if isinstance(files, str | PathLike | Upload) else list(files or ())


def name_of(file: File) -> str:
    """Only ever a label: no path is made from it."""
    given = file.name if isinstance(file, Upload) else str(file)
    name = printable(PurePosixPath(given.replace("\\", "/")).name)[-120:] or "file"
    return f"{name} (file)" if name in (ENTRIES, WORKINGS, CORRECTIONS, GENERAL) else name


def read_upload(upload: Upload, loaded: Sequence[Paper], sent_with: Sequence[str] = ()) -> Paper:
    """A new edition of a loaded file gets that one's name. Any other gets a name of its own.

    A second teaser is one only if it is named as such, or is an edition of the first.
    `sent_with` names the files of the same message, which it never replaces.
    """
    name = name_of(upload)
    if upload.role not in (None, *ROLES):
        raise InputError(f"{name} cannot have the role {upload.role!r}.", f"Use one of: {', '.join(ROLES)}.")
    text, cautions = parse_with_cautions(upload.data, name)
    namesakes = [each for each in loaded if re.fullmatch(rf"{re.escape(name)}(?: \(\d+\))?", each.name)]
    replaceable = (each for each in namesakes if each.name not in sent_with or each.text == text)
    editions = {each: share for each in replaceable if (share := _likeness(each.text, text)) >= _ALIKE}
    earlier = max(editions, key=editions.__getitem__, default=None)
    others = [paper for paper in loaded if paper != earlier]
    if len(others) >= MOST_FILES:
        raise InputError(f"A deal holds at most {MOST_FILES} files.", f"Remove one before you add {name}.")
    role = upload.role or (earlier.role if earlier else _guess(name, text))
    name = earlier.name if earlier else free_name(name, others)
    for old in having(others, "teaser") if role == "teaser" else ():
        is_revision = old.name not in sent_with and (upload.role or _likeness(old.text, text) >= _ALIKE)
        role = "teaser" if is_revision else "deal"
    paper = Paper(name=name, role=role, text=text, cautions=cautions)
    if paper.role == "teaser":
        require_teaser((paper,))
    return paper


def free_name(name: str, papers: Iterable[Paper]) -> str:
    """The name, with a number after it if one of the papers has it."""
    taken = {paper.name for paper in papers}
    return next(each for each in chain([name], (f"{name} ({at})" for at in count(2))) if each not in taken)


def _likeness(one: str, other: str) -> float:
    ours, theirs = (set(pairwise(["", *text.split()])) for text in (one, other))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _guess(name: str, text: str) -> Role:
    titles = [
        line for line in text[:2000].splitlines()[:8] if 0 < len(line.split()) <= 10 and line[-1] != "."
    ]
    for words in (re.sub(r"[\W_]+", " ", name), *titles[:2]):
        for role, cue in _CUES:
            if re.search(rf"\b(?:{cue})\b", words, re.I):
                return role
    return "teaser"


def _encoded(name: str, content: object) -> bytes:
    if not isinstance(content, str | bytes):
        raise InputError(
            f"{name} must map to bytes or text, not {type(content).__name__}.", "Pass its content."
        )
    return content.encode(errors="replace") if isinstance(content, str) else content
