"""Each policy's limits, kept by the hash of its text for later deals, and the user's corrections to them."""

import hashlib
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

from tieout.credit.papers import Paper
from tieout.credit.policy.corrections import (
    Change,
    Corrected,
    Corrections,
    Mark,
    corrected,
    require_rule,
    revised,
)
from tieout.credit.policy.opinions import limits_in
from tieout.credit.policy.reading import Findings, read_by_code
from tieout.credit.policy.records import Duty, Limit, Policy, Rule
from tieout.errors import InputError, StorageError
from tieout.models import Model, UnfitReply
from tieout.record import Record
from tieout.store import Store

# Raised whenever the code reads policies differently, so that what is on the shelf is read again.
_READER = 4
_LIMITS, _CORRECTIONS = "limits.json", "corrections.json"


class _Kept(Record):
    format: Literal[1] = 1
    reader: int = _READER
    source: str
    policy: Policy
    complete: bool
    """A hosted model would have nothing to add."""


class _Listed(NamedTuple):
    paper: Paper
    original: Rule
    now: Rule | None


def read_policy(papers: Sequence[Paper], model: Model, shelf: Store, tell: Callable[[str], None]) -> Policy:
    for paper in _distinct(papers):
        kept = _kept(paper, shelf)
        if not kept or not (kept.complete or model.small):
            tell(f"Reading the limits in {paper.name}")
            _read(paper, shelf, None if model.small else model)
    return _assembled(papers, shelf)


def shelved_policy(papers: Sequence[Paper], shelf: Store) -> Policy | None:
    """None unless each of the papers has been read."""
    return _assembled(papers, shelf) if papers and all(_kept(each, shelf) for each in papers) else None


def correct_limit(papers: Sequence[Paper], shelf: Store, limit_id: str, value: str | None) -> None:
    """`value` is the new limit, such as "75%". None strikes the rule out."""
    listed = _listed({paper: _corrected(paper, shelf) for paper in _distinct(papers)})
    if not (rule := listed.get(limit_id.strip().upper())):
        raise InputError(f"The policy has no limit {limit_id!r}.", "List the limits to see their ids.")
    if value is not None:
        revised(rule.original, value)
    change = Change(rule=Mark.of(rule.original), value=value)
    _amend(
        rule.paper,
        shelf,
        lambda old: {"changes": (*(c for c in old.changes if c.rule != change.rule), change)},
    )


def add_limit(papers: Sequence[Paper], shelf: Store, words: str) -> None:
    """`words` are a rule as a policy would put it. It is kept with the paper that has the most limits."""
    if not papers:
        raise InputError("No guidelines are loaded.", "Load the policy that the limit belongs to.")
    require_rule(words)
    paper = max(papers, key=lambda each: len(_policy(each, shelf).limits))
    _amend(paper, shelf, lambda old: {"added": tuple(dict.fromkeys((*old.added, words)))})


def corrections_digest(papers: Sequence[Paper], shelf: Store) -> str:
    """It changes with each correction to these papers, and is blank while they have none."""
    kept = sorted(filter(None, (shelf.read(_key(paper, _CORRECTIONS)) for paper in _distinct(papers))))
    return hashlib.sha256(b"".join(kept)).hexdigest() if kept else ""


def _assembled(papers: Sequence[Paper], shelf: Store) -> Policy:
    amended = {paper: _corrected(paper, shelf) for paper in _distinct(papers)}
    parts, listed = [_policy(paper, shelf) for paper in amended], _listed(amended)
    now = [rule.now.model_copy(update={"id": id}) for id, rule in listed.items() if rule.now]
    return Policy(
        limits=tuple(each for each in now if isinstance(each, Limit)),
        duties=tuple(each for each in now if isinstance(each, Duty)),
        struck=tuple(
            rule.original.model_copy(update={"id": id}) for id, rule in listed.items() if not rule.now
        ),
        not_assessed=tuple(each for part in parts for each in part.not_assessed),
        authorities=tuple(each for part in parts for each in part.authorities),
        definitions=tuple(each for part in parts for each in part.definitions),
        notes=tuple(note for paper, each in amended.items() for note in _not_in_force(paper, each, shelf)),
    )


def _listed(amended: Mapping[Paper, Corrected]) -> dict[str, _Listed]:
    """By id. One that is struck out keeps its id, and added ones come last."""
    read = [_Listed(paper, *rule) for paper, each in amended.items() for rule in each.read]
    added = [_Listed(paper, *rule) for paper, each in amended.items() for rule in each.added]
    return {f"L{number}": rule for number, rule in enumerate(read + added, 1)}


def _corrected(paper: Paper, shelf: Store) -> Corrected:
    return corrected(_policy(paper, shelf), _parsed(shelf.read(_key(paper, _CORRECTIONS)), paper, shelf))


def _not_in_force(paper: Paper, amended: Corrected, shelf: Store) -> Iterator[str]:
    """A new edition starts with no corrections, and so does a file that a new release converts differently."""
    if amended.unfitting:
        yield f"These corrections to {paper.name} fit no rule as it is read now: {'; '.join(amended.unfitting)}."
    if not shelf.read(_key(paper, _CORRECTIONS)) and (earlier := list(_made_under(paper.name, shelf))):
        yield f"Your corrections to another text of {paper.name} do not hold for this one: {'; '.join(earlier)}."


def _made_under(name: str, shelf: Store) -> Iterator[str]:
    for entry in shelf.entries():
        if entry.key.endswith(_CORRECTIONS):
            with suppress(ValueError):
                corrections = Corrections.model_validate_json(shelf.read(entry.key) or b"")
                yield from corrections.listed() if corrections.source == name else ()


def _policy(paper: Paper, shelf: Store) -> Policy:
    return (_kept(paper, shelf) or _read(paper, shelf, None)).policy


def _kept(paper: Paper, shelf: Store) -> _Kept | None:
    with suppress(ValueError):
        kept = _Kept.model_validate_json(shelf.read(_key(paper, _LIMITS)) or b"")
        if (kept.reader, kept.source) == (_READER, paper.name):
            return kept
    return None


def _read(paper: Paper, shelf: Store, model: Model | None) -> _Kept:
    findings = read_by_code(paper)
    complete = not findings.doubtful() or (model is not None and _helped(findings, model))
    kept = _Kept(source=paper.name, policy=findings.policy(), complete=complete)
    shelf.write(_key(paper, _LIMITS), kept.model_dump_json().encode())
    return kept


def _helped(findings: Findings, model: Model) -> bool:
    try:
        findings.take(limits_in(findings.doubtful(), model))
    except UnfitReply:
        # What code could not read stays for review, or named as not assessed.
        return False
    return True


def _parsed(data: bytes | None, paper: Paper, shelf: Store) -> Corrections:
    try:
        return Corrections(source=paper.name) if data is None else Corrections.model_validate_json(data)
    except ValueError:
        raise StorageError(
            f"Your corrections to {paper.name} cannot be read: they are damaged, or from a newer tieout.",
            f"Upgrade tieout, or delete {shelf.url(_key(paper, _CORRECTIONS))} and make them again.",
        ) from None


def _amend(paper: Paper, shelf: Store, changes: Callable[[Corrections], dict[str, object]]) -> None:
    """Another conversation may be correcting the same policy."""
    key = _key(paper, _CORRECTIONS)
    while True:
        seen = shelf.read(key)
        old = _parsed(seen, paper, shelf)
        new = old.model_copy(update={**changes(old), "source": paper.name})
        if shelf.replace_if(key, new.model_dump_json().encode(), partial(operator.eq, seen)):
            return


def _key(paper: Paper, name: str) -> str:
    return f"{hashlib.sha256(paper.text.encode(errors='replace')).hexdigest()}/{name}"


def _distinct(papers: Sequence[Paper]) -> Iterator[Paper]:
    """One text under two names is one policy."""
    return iter({paper.text: paper for paper in papers}.values())
