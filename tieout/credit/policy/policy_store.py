"""Each policy's rules, kept by the hash of its text for later deals, and the user's corrections to them."""

import hashlib
import json
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple, Protocol

from tieout.credit.papers import Citation, Paper
from tieout.credit.policy.corrections import Change, Corrections, Mark, revised
from tieout.credit.policy.first_release import migrated
from tieout.credit.policy.plain_rules import plain_rules
from tieout.credit.policy.records import CORRECTIONS, Offer, Policy, Rule
from tieout.errors import InputError, StorageError
from tieout.record import Record
from tieout.store import Store

_RULES, _FIRST_RELEASE, _CORRECTIONS = "rules.json", "limits.json", "corrections.json"
_LONGEST = 500


class PolicyReader(Protocol):
    depth: int
    """A policy that a shallower reader has read is read again."""

    def read_policies(self, papers: Sequence[Paper]) -> list[Policy]: ...


class _Kept(Record):
    format: Literal[1] = 1
    depth: int
    source: str
    policy: Policy


class _Listed(NamedTuple):
    paper: Paper
    original: Rule
    now: Rule | None
    """None once it is struck out."""
    words: str = ""
    """The sentence by which the user added it."""


class _Offered(NamedTuple):
    paper: Paper
    text: str
    correction: Change | str


def read_policy(papers: Sequence[Paper], reader: PolicyReader, shelf: Store) -> Policy:
    """Reads what is not on the shelf yet, the user's added sentences included."""
    added = [_as_paper(words) for paper in _distinct(papers) for words in _corrections(paper, shelf).added]
    unread = [
        paper
        for paper in _distinct([*papers, *added])
        if not (kept := _kept(paper, shelf)) or kept.depth < reader.depth
    ]
    for paper, policy in zip(unread, reader.read_policies(unread) if unread else (), strict=True):
        kept = _Kept(depth=reader.depth, source=paper.name, policy=policy)
        shelf.write(_key(paper, _RULES), kept.model_dump_json().encode())
    return _assembled(papers, shelf)


def shelved_policy(papers: Sequence[Paper], shelf: Store) -> Policy | None:
    """None unless each of the papers has been read."""
    return _assembled(papers, shelf) if papers and all(_kept(each, shelf) for each in papers) else None


def correct_limit(papers: Sequence[Paper], shelf: Store, limit_id: str, value: str | None) -> None:
    """`value` is the new limit, such as "75%". None strikes the rule out."""
    listed = _find(papers, shelf, limit_id)
    if value is not None:
        revised(listed.original, value)
    _change(listed, shelf, Change(rule=Mark.of(listed.original), value=value))


def restore_limit(papers: Sequence[Paper], shelf: Store, limit_id: str) -> None:
    """Puts a changed or struck rule back as it was read."""
    _change(_find(papers, shelf, limit_id), shelf)


def add_limit(papers: Sequence[Paper], shelf: Store, words: str) -> None:
    """`words` are a rule as a policy would put it. It is kept with the paper that has the most rules."""
    if not papers:
        raise InputError("No guidelines are loaded.", "Load the policy that the limit belongs to.")
    words = " ".join(words.split())
    if len(words) > _LONGEST or len(words.split()) < 3:
        raise InputError(
            f"No limit can be read in {words[:80]!r}.",
            'Write one sentence, such as "For hotels, the LTV must not exceed 55%".',
        )
    _add(max(papers, key=lambda each: len(_policy(each, shelf).rules)), shelf, words)


def remove_limit(papers: Sequence[Paper], shelf: Store, limit_id: str) -> None:
    """Takes back a sentence that the user added, with every rule in it."""
    listed = _find(papers, shelf, limit_id)
    if not listed.words:
        raise InputError(f"{limit_id} is the policy's own rule.", "Strike it out instead.")
    _change(listed, shelf)
    _amend(
        listed.paper, shelf, lambda old: {"added": tuple(each for each in old.added if each != listed.words)}
    )


def carry_over(papers: Sequence[Paper], shelf: Store, offer_id: str) -> None:
    """Makes here a correction that the user made in another policy."""
    listed = _listed(papers, shelf)
    if not (offer := _offers(papers, listed, shelf).get(id := offer_id.strip().upper())):
        raise InputError(
            f"There is no correction to carry over to {offer_id!r}.", "List the limits to see them."
        )
    if isinstance(offer.correction, str):
        _add(offer.paper, shelf, offer.correction)
    else:
        correct_limit(papers, shelf, id, offer.correction.value)


def corrections_digest(papers: Sequence[Paper], shelf: Store) -> str:
    """It changes with each correction to these papers, and is blank while they have none."""
    kept = sorted(filter(None, (shelf.read(_key(paper, _CORRECTIONS)) for paper in _distinct(papers))))
    return hashlib.sha256(b"".join(kept)).hexdigest() if kept else ""


def _assembled(papers: Sequence[Paper], shelf: Store) -> Policy:
    listed = _listed(papers, shelf)
    whole = Policy.joined([_policy(paper, shelf) for paper in _distinct(papers)])
    return whole.model_copy(
        update={
            "rules": tuple(each.now.model_copy(update={"id": id}) for id, each in listed.items() if each.now),
            "struck": tuple(
                each.original.model_copy(update={"id": id}) for id, each in listed.items() if not each.now
            ),
            "notes": (*whole.notes, *_not_in_force(papers, listed, shelf)),
            "offers": tuple(
                Offer(id=id, text=each.text) for id, each in _offers(papers, listed, shelf).items()
            ),
        }
    )


def _listed(papers: Sequence[Paper], shelf: Store) -> dict[str, _Listed]:
    """By id. One that is struck out keeps its id, and added ones come last."""
    found = []
    for paper in _distinct(papers):
        corrections = _corrections(paper, shelf)
        rules = [(rule, "") for rule in _policy(paper, shelf).rules]
        rules += [(rule, words) for words in corrections.added for rule in _added(words, shelf)]
        now: dict[Rule, Rule | None] = {}
        for change in corrections.changes:
            if not (changed := change.applied([rule for rule, _ in rules])) and change.value is not None:
                # A limit that the user set holds, though today's reader does not find the rule that it replaced.
                kept = _of_first_release(paper, shelf)
                changed = change.applied(kept.policy.rules if kept else ())
                rules += [(rule, "") for rule in changed]
            now |= changed
        found += [_Listed(paper, rule, now.get(rule, rule), words) for rule, words in rules]
    return {
        f"L{number}": each for number, each in enumerate(sorted(found, key=lambda each: bool(each.words)), 1)
    }


def _find(papers: Sequence[Paper], shelf: Store, limit_id: str) -> _Listed:
    if not (listed := _listed(papers, shelf).get(limit_id.strip().upper())):
        raise InputError(f"The policy has no limit {limit_id!r}.", "List the limits to see their ids.")
    return listed


def _added(words: str, shelf: Store) -> list[Rule]:
    """A sentence in which no reader finds a rule is one all the same."""
    own = Citation(source=CORRECTIONS, quote=words)
    rules = _policy(_as_paper(words), shelf).rules or (Rule(criterion="Your rule", rule=own),)
    return [rule.model_copy(update={"rule": own}) for rule in rules]


def _not_in_force(papers: Sequence[Paper], listed: dict[str, _Listed], shelf: Store) -> Iterator[str]:
    for paper in _distinct(papers):
        rules = [each.original for each in listed.values() if each.paper == paper]
        if unfitting := [str(each) for each in _corrections(paper, shelf).changes if not each.applied(rules)]:
            yield f"These corrections to {paper.name} fit no rule as it is read now: {'; '.join(unfitting)}."
        earlier = (
            each
            for other, _ in _others(papers, shelf)
            if other.source == paper.name
            for each in other.changes
        )
        if lost := [str(each) for each in earlier if not each.applied(rules)]:
            yield f"Your corrections to another text of {paper.name} fit no rule of this one: {'; '.join(lost)}."


def _offers(papers: Sequence[Paper], listed: dict[str, _Listed], shelf: Store) -> dict[str, _Offered]:
    """Other policies' corrections to rules that these hold too, and the limits that were added to such a policy."""
    offers = {}
    quotes = {each.original.rule.quote for each in listed.values() if not each.words}
    for other, its_quotes in _others(papers, shelf):
        editions = [paper for paper in papers if paper.name == other.source]
        for change in other.changes:
            changed = change.applied([each.original for each in listed.values()])
            for id, each in listed.items():
                if each.original in changed:
                    editions.append(each.paper)
                    if each.now == each.original:
                        offers[id] = _Offered(each.paper, f"In {other.source} you had {change}.", change)
        editions += papers[:1] if quotes and len(quotes & its_quotes) * 2 > len(quotes) else ()
        for words in other.added if editions else ():
            if all(each.words != words for each in listed.values()):
                id = f"A{_hash(words)[:6].upper()}"
                offers[id] = _Offered(editions[0], f"To {other.source} you added “{words}”.", words)
    return offers


def _others(papers: Sequence[Paper], shelf: Store) -> Iterator[tuple[Corrections, set[str]]]:
    """The corrections to each other policy, with the quotes of its rules."""
    own = {_key(paper, _CORRECTIONS) for paper in papers}
    for key in sorted({entry.key for entry in shelf.entries() if entry.key.endswith(_CORRECTIONS)} - own):
        with suppress(ValueError):
            data = shelf.read(key.replace(_CORRECTIONS, _RULES))
            rules = _Kept.model_validate_json(data).policy.rules if data else ()
            yield Corrections.model_validate_json(shelf.read(key) or b""), {rule.rule.quote for rule in rules}


def _policy(paper: Paper, shelf: Store) -> Policy:
    return kept.policy if (kept := _kept(paper, shelf)) else plain_rules(paper)


def _kept(paper: Paper, shelf: Store) -> _Kept | None:
    with suppress(ValueError):
        return _renamed(_Kept.model_validate_json(shelf.read(_key(paper, _RULES)) or b""), paper.name)
    return _of_first_release(paper, shelf)


def _of_first_release(paper: Paper, shelf: Store) -> _Kept | None:
    with suppress(ValueError):
        source, policy = migrated(shelf.read(_key(paper, _FIRST_RELEASE)) or b"")
        return _renamed(_Kept(depth=0, source=source, policy=policy), paper.name)
    return None


def _renamed(kept: _Kept, name: str) -> _Kept:
    """The same text under another file name is not read again: its citations take the new name."""
    if kept.source == name:
        return kept
    old, new = (f'"source":{json.dumps(each, ensure_ascii=False)}' for each in (kept.source, name))
    return _Kept.model_validate_json(kept.model_dump_json().replace(old, new))


def _corrections(paper: Paper, shelf: Store) -> Corrections:
    return _parsed(shelf.read(_key(paper, _CORRECTIONS)), paper, shelf)


def _parsed(data: bytes | None, paper: Paper, shelf: Store) -> Corrections:
    try:
        return Corrections(source=paper.name) if data is None else Corrections.model_validate_json(data)
    except ValueError:
        raise StorageError(
            f"Your corrections to {paper.name} cannot be read: they are damaged, or from a newer tieout.",
            f"Upgrade tieout, or delete {shelf.url(_key(paper, _CORRECTIONS))} and make them again.",
        ) from None


def _change(listed: _Listed, shelf: Store, *new: Change) -> None:
    """Puts `new` in the place of every change to that rule."""
    rules = list(dict.fromkeys([*_policy(listed.paper, shelf).rules, listed.original]))

    def changes(old: Corrections) -> dict[str, object]:
        others = (each for each in old.changes if listed.original not in each.rule.among(rules))
        return {"changes": (*others, *new)}

    _amend(listed.paper, shelf, changes)


def _add(paper: Paper, shelf: Store, words: str) -> None:
    _amend(paper, shelf, lambda old: {"added": tuple(dict.fromkeys((*old.added, words)))})


def _amend(paper: Paper, shelf: Store, changes: Callable[[Corrections], dict[str, object]]) -> None:
    """Another conversation may be correcting the same policy."""
    key = _key(paper, _CORRECTIONS)
    while True:
        seen = shelf.read(key)
        old = _parsed(seen, paper, shelf)
        new = old.model_copy(update={**changes(old), "source": paper.name})
        if shelf.replace_if(key, new.model_dump_json().encode(), partial(operator.eq, seen)):
            return


def _as_paper(words: str) -> Paper:
    return Paper(name=CORRECTIONS, role="guidelines", text=words)


def _key(paper: Paper, name: str) -> str:
    return f"{_hash(paper.text)}/{name}"


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _distinct(papers: Sequence[Paper]) -> Iterator[Paper]:
    """One text under two names is one policy."""
    return iter({paper.text: paper for paper in papers}.values())
