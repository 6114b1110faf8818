"""A sentence cut into one statement for each figure, and the bound that each one sets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from tieout.credit.deal.quantities import Quantity
from tieout.credit.policy.measures import named_in
from tieout.credit.policy.records import Side
from tieout.credit.policy.showing import show
from tieout.credit.policy.vocabulary import Hit, blanked, cues, says

_LAST_MARK = r"(?:[,(]|\band|\bor)\s*$"
# From the strongest break down.
_JOINS = (
    r";|, except that\b|(?:,| and| but) (?=for [^,;]+, *$)",
    _LAST_MARK,
    r",\s+(?=(?:and|or|nor|but|while|with)\b)",
    r"\s(?=(?:and|or|nor|but|while)\b)",
    r",|\(",
)
_TRAILING = re.compile(r"(?:or|and)\b", re.IGNORECASE)
_CLOSED = re.compile(r"\W*(?:$|(?:for|on|in|and|or|unless|is|applies)\b)|\s*[,;)]")
_ASIDE = re.compile(r"\b(?:where|if|when|although|though|that|which|who)\b[^,]*,|\bwhether or not\b", re.I)
_RELATIVE = re.compile(r"\b(?:that|which|who) (?:is|are|do|does|has|have) (?:not|no)\b", re.IGNORECASE)


class Bound(NamedTuple):
    side: Side
    strict: bool = False

    @property
    def opposite(self) -> "Bound":
        return Bound("min" if self.side == "max" else "max", not self.strict)

    def shown(self, number: Decimal, unit: str) -> str:
        inclusive, strict = ("at most", "below") if self.side == "max" else ("at least", "above")
        return f"{strict if self.strict else inclusive} {show(number, unit)}"


_BOUNDS = {"ceiling": Bound("max"), "at_most": Bound("max"), "below": Bound("max", strict=True)}
_BOUNDS |= {"floor": Bound("min"), "at_least": Bound("min"), "above": Bound("min", strict=True)}


@dataclass(frozen=True)
class Statement:
    before: str
    quantity: Quantity
    figure: str
    after: str
    joined: bool = False
    """Nothing parts it from the statement before, whose `after` is this one's `before`."""
    negated: bool = False

    @property
    def text(self) -> str:
        return f"{self.before}{self.figure}{self.after}"

    @property
    def cue(self) -> str:
        """The kind of word that bounds the figure: one that follows it, else the nearest before."""
        if self.after.startswith("+") or re.search(r"\d\+ ", self.figure):
            return "at_least"
        for hit in _cues(self.after)[:1]:
            trails = _TRAILING.match(self.after, hit.start) and len(self.after[: hit.start].split()) < 5
            # "A 1.25x minimum DSCR", unlike "75% LTV, minimum DSCR", has nothing between figure and cue.
            is_adjective = self.after[: hit.start] == " " and re.search(r"(?i)\ban? $", self.before)
            closes = hit.key in ("ceiling", "floor") and (is_adjective or _CLOSED.match(self.after, hit.end))
            if trails or (closes and len(self.after[: hit.start].split()) < 2):
                return hit.key
        return cue_in(self.before)

    def bound(self, prohibited: bool = False) -> Bound | None:
        """`prohibited` says that the sentence names what the bank will not do."""
        cue = self.cue
        if not cue:
            return None
        # A "not" turns "exceed 80%" and "be 80% or more". Before "at most" it belongs to other words.
        is_turnable = cue in ("above", "below") or (not cue_in(self.before) and self.before.endswith(" be "))
        turned = prohibited or (self.negated and is_turnable)
        return _BOUNDS[cue].opposite if turned and cue not in ("ceiling", "floor") else _BOUNDS[cue]


def cue_in(text: str) -> str:
    hits = [hit for hit in _cues(text) if not _TRAILING.match(text, hit.start)]
    # In "a minimum margin over the base rate of 2%", "over" compares nothing with the figure.
    near = [hit for hit in hits if hit.key not in ("above", "below") or _reaches(text[hit.end :])]
    return near[-1].key if near else ""


def bound_in(text: str) -> Bound | None:
    """As a heading or a column gives it."""
    return _BOUNDS.get(cue_in(text))


def statements_in(text: str, quantities: Sequence[Quantity]) -> list[Statement]:
    gaps = [_parted(text[one.end : other.start]) for one, other in pairwise(quantities)]
    befores = [text[: each.start] for each in quantities[:1]] + [before for _, before, _ in gaps]
    afters = [after for after, _, _ in gaps] + [text[each.end :] for each in quantities[-1:]]
    joins = [False, *(joined for _, _, joined in gaps)]
    cut = [
        Statement(before, quantity, text[quantity.start : quantity.end], after, joined)
        for before, quantity, after, joined in zip(befores, quantities, afters, joins, strict=False)
    ]
    return list(_negated(cut))


def _cues(text: str) -> list[Hit]:
    return cues("bounds").find(text)


def _reaches(gap: str) -> bool:
    return len(re.findall(r"\w+", blanked(gap, named_in(gap)))) < 4


def _parted(gap: str) -> tuple[str, str, bool]:
    """What belongs to the figure before, what to the one after, and whether those are the same words."""
    masked = blanked(gap, [*_cues(gap), *named_in(gap)])
    masked = re.sub(r"\bcost or\b|\bvalue or(?= (?:\w+ )?(?:cost|price))", lambda m: "_" * len(m[0]), masked)
    for join in _JOINS:
        if found := list(re.finditer(join, masked if join != _LAST_MARK else gap)):
            return gap[: found[-1].start()], gap[found[-1].start() :], False
    return gap, gap, True


def _negated(statements: list[Statement]) -> Iterator[Statement]:
    """In "no loan may exceed $5 million or run beyond 7 years", the "no" governs both."""
    carried = in_subject = False
    for each in statements:
        own = says("negation", _RELATIVE.sub("", _ASIDE.sub("", each.before)))
        goes_on = re.match(r"\W*n?or\b", each.before) and not says("binding", each.before)
        carried = own or (carried and bool(goes_on or (each.joined and in_subject)))
        in_subject = not says("verbs", each.before)
        yield replace(each, negated=carried)
