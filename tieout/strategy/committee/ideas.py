"""What each move proposes, and from that which moves say the same and which the opposite."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Self

from tieout.strategy.committee.levers import Pull, cue, object_of, pulls_in, subject_of
from tieout.strategy.committee.records import Conflict, Group
from tieout.strategy.draft import Draft
from tieout.strategy.relevance import terms
from tieout.text.citations import without_citations
from tieout.text.sentences import sentences

_SAME_WORDS = 0.75
# A plan may be a bare command, which pulls its lever in its first words.
_COMMAND_WORDS = 4


@dataclass(frozen=True)
class Idea:
    plan: str
    pulls: tuple[Pull, ...]
    """What it does."""
    asides: tuple[Pull, ...]
    """What else its title or its plan does. Not its purpose: to protect the dividend is not to raise it."""
    title: frozenset[str]
    object: frozenset[str]
    """What its title acts on; failing that, its plan."""
    named: frozenset[str]
    """All that its title and its plan name."""
    evidence: frozenset[str]
    vague: bool

    @classmethod
    def of(cls, move: Draft, evidence: Iterable[str] = (), company: str = "") -> Self:
        """`evidence` is the words of its passages. `company` is its names, which say nothing of a move."""
        plan, evidence, own = plan_of(move), frozenset(evidence), terms(company)
        title, action = without_citations(move.title), _action(without_citations(plan))
        texts = (_main_clause(title), _main_clause(action), title, action)
        pulls = next(filter(None, map(pulls_in, texts)), [])
        acted_on = object_of(texts[0]) - own or object_of(texts[1]) - own
        grounded = bool((subject_of(f"{title} {action}") - own) & terms(" ".join(evidence)))
        return cls(
            plan=plan,
            pulls=tuple(pulls),
            asides=tuple(pull for pull in pulls_in(title) + pulls_in(texts[1]) if pull not in pulls),
            title=terms(title) - own,
            object=acted_on,
            named=object_of(f"{title} {action}") - own,
            evidence=evidence,
            vague=_is_vague(pulls, title, grounded),
        )


def plan_of(move: Draft) -> str:
    """The sentence that makes the proposal. It is most often in the second paragraph, so that is read first."""
    paragraphs = (*move.paragraphs[1:2], *move.paragraphs[:1], *move.paragraphs[2:])
    found = [text[start:end] for text in paragraphs for start, end in sentences(text)]
    if found and pulls_in(" ".join(found[0].split()[:_COMMAND_WORDS])):
        return found[0]
    return next(filter(cue("proposing").search, found), found[0] if found else "")


def likeness(one: Idea, other: Idea) -> str:
    """What two moves both say; nothing if they differ."""
    if opposition(one, other):
        return ""
    for pull in one.pulls:
        if pull in other.pulls and (not pull.lever.specific or _same_object(one, other)):
            return pull.label
    shared = one.title & other.title
    return "The same action" if shared and len(shared) >= _SAME_WORDS * len(one.title | other.title) else ""


def opposition(one: Idea, other: Idea) -> str:
    """What two moves pull opposite ways; nothing if both could be done."""
    for ours, theirs in product((*one.pulls, *one.asides), (*other.pulls, *other.asides)):
        lever, main = ours.lever, (ours in one.pulls, theirs in other.pulls)
        if lever == theirs.lever and ours.direction != theirs.direction:
            if any(main) and (not lever.specific or _same_object(one, other)):
                return lever.name
        elif all(main) and _stake(ours) * _stake(theirs) < 0 and _same_object(one, other):
            return "whether to back the business or leave it"
    return ""


def groups_of(ideas: Mapping[str, Idea]) -> list[Group]:
    """A move joins a group only if it is like every member, so that no chain links two unlike moves."""
    groups: list[list[str]] = []
    for id, idea in ideas.items():
        home = next((group for group in groups if all(likeness(ideas[each], idea) for each in group)), None)
        if home:
            home.append(id)
        else:
            groups.append([id])
    return [Group(move_ids=ids, about=likeness(ideas[ids[0]], ideas[ids[1]])) for ids in groups if ids[1:]]


def conflicts_of(ideas: Mapping[str, Idea]) -> list[Conflict]:
    pairs = ((ids, opposition(ideas[ids[0]], ideas[ids[1]])) for ids in combinations(ideas, 2))
    return [Conflict(move_ids=ids, about=about) for ids, about in pairs if about]


def _same_object(one: Idea, other: Idea) -> bool:
    if one.evidence & other.evidence and (one.object & other.named or other.object & one.named):
        return True
    pairs = ((one, other), (other, one))
    return any(2 * len(ours.object & theirs.named) > len(ours.object) for ours, theirs in pairs)


def _stake(pull: Pull) -> int:
    return pull.lever.stake * pull.direction


def _action(plan: str) -> str:
    proposing = cue("proposing").search(plan)
    return plan[proposing.end() :] if proposing else plan


def _main_clause(text: str) -> str:
    return cue("subordinating").split(text, maxsplit=1)[0]


def _is_vague(pulls: list[Pull], title: str, grounded: bool) -> bool:
    """A lever such as the dividend is its own object. Any other move must name something from its evidence."""
    if any(not pull.lever.specific for pull in pulls):
        return False
    hedged = cue("vague").match(title.strip()) and all(pull.lever.general for pull in pulls)
    return bool(hedged) or not grounded
