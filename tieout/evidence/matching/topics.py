"""Whether two figures measure the same thing. A large source holds most numbers somewhere, so the words must fit."""

from functools import cache

from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_after, clause_before
from tieout.evidence.mentions.tokens import metrics_of, says, stem, terms_of
from tieout.evidence.mentions.values import significant
from tieout.evidence.text.periods import is_dated
from tieout.evidence.vocabulary import listed, load, words

# Facets that both sides must have, if one does. Of the others, only two different keys conflict.
_MARKED = {"outlook.forward", "basis.adjusted"}
_FIRST_EASTERN = "\u3000"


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
    if _is_foreign(claim) != _is_foreign(fact) and not fact.metrics:
        # Words that the vocabulary lacks cannot be compared across scripts.
        shared = _is_topic(claim, fact) or bool(ours.near & fact.terms)
        return shared or significant(claim.figure) > 2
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
            naming = terms_of(read(" ".join(other.metrics))) | other.subject.label
            common = terms_of(read(" ".join(loose.metrics)))
            if (naming - common) & loose.subject.near:
                return True
    return False


def other_facet(claim: Mention, fact: Mention) -> str:
    """Forward against trailing, adjusted against reported, one part of the business against another."""
    ours, theirs = claim.subject.facets, fact.subject.facets
    for facet in sorted(theirs - ours):
        group = facet.partition(".")[0]
        rivals = [each for each in ours if each.startswith(group)]
        if rivals and theirs.isdisjoint(rivals):
            return f"as the {_named(facet)} figure, not the {_named(min(rivals))} one"
        if facet in _MARKED and not _allows(claim, facet):
            return f"as the {_named(facet)} figure, which the sentence does not say"
    for facet in sorted((ours - theirs) & _MARKED):
        if not _allows(fact, facet):
            return f"but not as the {_named(facet)} figure"
    if _is_extreme(fact) and not (
        _is_extreme(claim) or claim.movement.baseline or says(claim.tokens, "past")
    ):
        return "as a high or a low, which the sentence does not say"
    if _lacks_part(claim, fact) or _lacks_part(fact, claim):
        return f"for {topic(fact)}, not for {topic(claim)}"
    if _lacks_scope(claim, fact):
        part = " ".join(token.text for token in claim.tokens if claim.subject.scope.intersection(token.terms))
        return f"for {topic(fact)}, and does not say that it is for {part}"
    return ""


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
    return any(kin(metric) & other.topics for metric in _measures(one) | _aliases(one))


def _aliases(mention: Mention) -> set[str]:
    """Some companies call their gross profit "gross margin"."""
    return {"gross margin"} if "gross profit" in mention.metrics else set()


def _is_foreign(mention: Mention) -> bool:
    return any(term >= _FIRST_EASTERN for term in mention.terms)


def _named(facet: str) -> str:
    group, _, key = facet.partition(".")
    return f"{key}-on-{key}" if group == "over" else key


def _allows(mention: Mention, facet: str) -> bool:
    """Whether its wider words allow for a facet that it does not name."""
    foreseen = says(clause_before(mention.tokens, mention.at), "hearsay", "modal") or is_dated(mention.period)
    return facet == "outlook.forward" and foreseen and not mention.period.trailing


def _is_extreme(mention: Mention) -> bool:
    """A price's 52-week high is not the price. Record revenue is still revenue."""
    marked = any(facet.startswith("extreme.") for facet in mention.subject.facets)
    return marked and "price" in mention.metrics and mention.figure.kind == "amount"


def _lacks_part(one: Mention, other: Mention) -> bool:
    return bool(one.metrics) and any(stem(part) not in _covered(other) for part in one.subject.parts)


def _lacks_scope(claim: Mention, fact: Mention) -> bool:
    scope = claim.subject.scope
    # A label in another script may be the same part under its other name.
    untold = any(term >= _FIRST_EASTERN for term in fact.subject.label)
    measured = fact if fact.metrics or fact.subject.label else claim
    return bool(scope) and measured.is_in("divisible") and scope.isdisjoint(_covered(fact)) and not untold


def _covered(mention: Mention) -> frozenset[str]:
    """The words that may say which part it is for. A total under "Products and services" is for neither."""
    naming = (
        read(mention.passage.cells[0]) if mention.passage.cells else clause_before(mention.tokens, mention.at)
    )
    if not any(token.text.lower().partition(" ")[0] in listed("cues", "totality") for token in naming):
        return mention.terms
    heading = read(mention.passage.section)
    return mention.words | mention.subject.near | terms_of(() if says(heading, "listing") else heading)
