"""The source figure that a claim restates."""

from dataclasses import replace

from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.objections import objections
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.values import in_terms_of, readings
from tieout.evidence.proofs.rounding import agrees, window
from tieout.text.figures import Figure
from tieout.text.periods import is_dated

# More candidates than this are looked at only if they come first by their words.
_MOST = 60


def tie(claim: Mention, facts: Facts) -> list[Mention]:
    """The fact that states the claim; two if it is a range whose ends are stated apart."""
    for fact in equals(claim, facts):
        if not any(objections(claim, fact, facts)):
            # A bare restatement of the figure cannot vouch for a direction that its fuller statement denies.
            is_bare = not is_dated(fact.period) and not fact.movement.trend
            return [] if is_bare and is_contradicted(claim, facts) else [fact]
    if claim.figure.upto:
        ends = (replace(claim.figure, upto=None), claim.figure.upto)
        spanning = claim.movement._replace(baseline=True, bound="")
        found = [tie(replace(claim, figure=end, movement=spanning), facts) for end in ends]
        return found[0] + found[1] if all(found) else []
    return []


def is_contradicted(claim: Mention, facts: Facts) -> bool:
    """Whether "rose to 24%" meets "fell to 24%". Recomputing the 24% would not make it true."""
    stated = equals(claim, facts) if claim.movement.trend else []
    return any({each.about for each in objections(claim, fact, facts)} == {"sign"} for fact in stated)


def equals(claim: Mention, facts: Facts) -> list[Mention]:
    """The facts of the same value, the likeliest first."""
    near = (fact for figure in readings(claim) for fact in facts.sized(*window(figure, claim.movement.bound)))
    same = [fact for fact in dict.fromkeys(near) if _states(claim, fact)]
    return sorted(same, key=lambda fact: (not claim.cites(fact.passage), -likeness(claim, fact)))[:_MOST]


def likeness(claim: Mention, fact: Mention) -> float:
    words = len(claim.subject.near & fact.subject.near) + len(claim.terms & fact.terms) / 10
    dated = is_dated(claim.period) == is_dated(fact.period)
    return 3 * bool(claim.metrics & fact.metrics) + words + dated - len(fact.subject.label - claim.terms) / 2


def _states(claim: Mention, fact: Mention) -> bool:
    bounds = {claim.movement.bound.replace("nearly", "under"), fact.movement.bound.replace("nearly", "under")}
    if bounds == {"over", "under"}:
        return False
    theirs = list(filter(None, (in_terms_of(claim, reading, fact) for reading in readings(fact))))
    return any(_covers(ours, claim, each) for ours in readings(claim) for each in theirs)


def _covers(ours: Figure, claim: Mention, theirs: Figure) -> bool:
    bound = claim.movement.bound
    if ours.upto:
        return bool(theirs.upto and agrees(ours, "", theirs.size) and agrees(ours.upto, "", theirs.upto.size))
    ends = {"low": theirs, "high": theirs.upto} if theirs.upto else {"": theirs}
    wanted = [end for key, end in ends.items() if f"extreme.{key}" in claim.subject.facets] or ends.values()
    return any(end and agrees(ours, bound, end.size) for end in wanted)
