"""Whether two figures measure the same thing. A large source holds most numbers somewhere, so the words must fit."""

from functools import cache

from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_after, clause_before
from tieout.evidence.mentions.tokens import metrics_of, says, terms_of
from tieout.evidence.mentions.values import significant
from tieout.evidence.vocabulary import listed, load
from tieout.text.vocabulary import words


def kin(metric: str) -> set[str]:
    """The metric, what it may loosely stand for, and the loose words for it."""
    return _kinships().get(metric) or {metric}


def topic(mention: Mention) -> str:
    """What it measures, in a few words for a reason."""
    if mention.metrics:
        named = " ".join((*sorted(mention.subject.parts), " and ".join(sorted(mention.metrics)[:2])))
        return f"{named} as a share of {min(mention.subject.base)}" if mention.subject.base else named
    if mention.passage.cells and mention.passage.cells[0]:
        return f"'{mention.passage.cells[0][:60]}'"
    around = mention.tokens[max(0, mention.at - 6) : mention.at + 6]
    near = [token.text for token in around if not mention.subject.near.isdisjoint(token.terms)][:6]
    return f"'{(' ' if ''.join(near).isascii() else '').join(near)}'" if near else "something else"


def same_metric(first: Mention, second: Mention) -> bool:
    theirs = _measures(second)
    return any(not kin(metric).isdisjoint(theirs) for metric in _measures(first))


def same_subject(claim: Mention, fact: Mention) -> bool:
    ours, theirs = claim.subject, fact.subject
    if ours.base and theirs.base and not any(kin(metric) & theirs.base for metric in ours.base):
        return False
    if claim.metrics and fact.metrics:
        return same_metric(claim, fact) or _is_paraphrase(claim, fact)
    # Three digits, or both ends of a range, seldom match by chance.
    return _overlap(claim, fact) >= (1 if significant(claim.figure) > 2 or claim.figure.upto else 2)


def _is_paraphrase(claim: Mention, fact: Mention) -> bool:
    """Whether the words agree though the metrics picked from them do not."""
    ours, theirs = claim.subject, fact.subject
    if len(ours.near & theirs.near) > 3 and _is_topic(claim, fact) and _is_topic(fact, claim):
        return True
    # A loose word that stands right beside the source's figure: "the margin" for "a rate of SOFR plus a margin of".
    if claim.metrics <= listed("metrics", "vague") & metrics_of(clause_before(fact.tokens, fact.at)[:5]):
        return True
    # "Steel costs" for "steel prices", and "operations consumed cash" for "operating cash flow".
    for loose, other in ((claim, fact), (fact, claim)):
        if loose.metrics <= listed("metrics", "vague") | {"cash"}:
            # "Services profit" shares a word with "services revenue", but that names the part.
            label = frozenset() if other.is_in("divisible") else other.subject.label
            naming = terms_of(read(" ".join(other.metrics))) | label
            common = terms_of(read(" ".join(loose.metrics)))
            if (naming - common) & loose.subject.near:
                return True
    return False


def _overlap(claim: Mention, fact: Mention) -> int:
    """How well the words fit, where at most one side names a metric that the vocabulary knows."""
    ours, theirs = claim.subject, fact.subject
    near, wide = len(ours.near & theirs.near), len(claim.terms & fact.terms)
    if theirs.label and theirs.label <= claim.terms:
        # A row called "Services" measures what its table does.
        only_part = theirs.label <= ours.scope and claim.metrics and fact.topics
        return 0 if only_part and not _is_topic(claim, fact) else 2
    if claim.metrics:
        named = not theirs.label or bool(theirs.label & claim.terms)
        # A metric named only around the figure counts for less when the figure has words of its own.
        weight = 1 if theirs.near and not near and not fact.is_listed else 2
        if not near and len(theirs.near) > 2 and not fact.is_listed and not _is_named_near(claim, fact):
            return 0
        return 2 if near > 1 else weight * (named and _is_topic(claim, fact))
    if not ours.near:
        return 2 if _is_topic(fact, claim) else 1
    if fact.metrics:
        return 2 * near + bool(ours.near & fact.terms) + _is_topic(fact, claim) + (not _has_noun(claim))
    return near + min(wide, 2) if near or wide > 2 else min(wide, 1)


@cache
def _kinships() -> dict[str, set[str]]:
    kinships: dict[str, set[str]] = {}
    for loose, entry in load("metrics")["loosely"].items():
        for metric in words(entry):
            kinships.setdefault(loose, {loose}).add(metric)
            kinships.setdefault(metric, {metric}).add(loose)
    return kinships


def _measures(mention: Mention) -> set[str]:
    """Its metrics. Gross profit as a percentage is gross margin, and gross margin in dollars is gross profit."""
    metrics = set(mention.metrics)
    if "gross margin" in metrics and mention.figure.kind == "amount":
        metrics.add("gross profit")
    if not mention.is_change and (mention.figure.kind == "percent" or mention.subject.base):
        bases = mention.subject.base or {"revenue"}
        ratios = load("metrics")["ratios"].items()
        metrics |= {ratio for ratio, (top, bottom) in ratios if top in metrics and bottom in bases}
    return metrics


def _has_noun(claim: Mention) -> bool:
    """Whether the words beside the figure say what it is, as in "churn was 5%" and "$5B of awards"."""
    left = [
        token
        for token in clause_before(claim.tokens, claim.at)
        if not token.has("about", "idle") and not token.period
    ]
    right = [token for token in clause_after(claim.tokens, claim.at)[:2] if not token.has("link")]
    nouns = (left[1:2] if says(left[:1], "finite", "link", "up", "down") else left[:1]) + right[:1]
    return any(not claim.subject.near.isdisjoint(token.terms) for token in nouns)


def _is_topic(one: Mention, other: Mention) -> bool:
    return any(kin(metric) & other.topics for metric in _measures(one))


def _is_named_near(claim: Mention, fact: Mention) -> bool:
    """In the fact's own sentence or above it. The sentence before counts only if this one opens with "This"."""
    if says(fact.tokens[:1], "pointing"):
        return True
    named = metrics_of([*fact.tokens, *read(fact.passage.lead), *read(fact.passage.section)])
    return any(kin(metric) & named for metric in _measures(claim))
