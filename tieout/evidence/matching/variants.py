"""What tells apart two figures of one metric: forward or trailing, a part or the whole, a limit or the actual."""

import re
from functools import lru_cache

from tieout.evidence.matching.owners import other_owner
from tieout.evidence.matching.topics import topic
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_after, clause_before
from tieout.evidence.mentions.tokens import Token, facets_of, is_eastern, says, terms_of, until
from tieout.evidence.mentions.values import is_equal
from tieout.evidence.vocabulary import cue, listed
from tieout.text.periods import is_dated
from tieout.text.stems import stem

# Facets that both sides must have, if one does. Of the others, only two different keys conflict.
_MARKED = {"outlook.forward", "basis.adjusted"}
_SCENARIOS = {"case.downside", "case.upside"}
_PLANNED_YEAR = re.compile(r"(?:20|FY ?)\d\d ?\(?[BEFPef]\b")


def other_variant(claim: Mention, fact: Mention) -> str:
    """What differs, in words that follow "F1.3 gives $5B"; nothing if they are the same."""
    tests = (_other_facet, _other_column, _other_price, _other_part)
    return next(filter(None, (test(claim, fact) for test in tests)), "")


def covered(mention: Mention) -> frozenset[str]:
    """The words that may say which part it is for. A total under "Products and services" is for neither."""
    if not is_total(mention):
        return mention.terms
    heading = read(mention.passage.section)
    return mention.words | mention.subject.near | terms_of(() if says(heading, "listing") else heading)


def is_total(mention: Mention) -> bool:
    cells = mention.passage.cells
    naming = read(cells[0]) if cells else clause_before(mention.tokens, mention.at)
    return any(token.text.lower().partition(" ")[0] in listed("cues", "totality") for token in naming)


def _other_facet(claim: Mention, fact: Mention) -> str:
    ours, theirs = claim.subject.facets, fact.subject.facets
    for facet in sorted(theirs - ours):
        group = facet.partition(".")[0]
        rivals = [each for each in ours if each.startswith(group)]
        if rivals and theirs.isdisjoint(rivals):
            return f"as the {_named(facet)} figure, not the {_named(min(rivals))} one"
        if facet in _MARKED and not _foresees(claim, facet):
            return f"as the {_named(facet)} figure, which the sentence does not say"
        if facet in _SCENARIOS and fact.passage.cells and facet not in _facets_around(claim):
            return f"for the {_named(facet)} case, which the sentence does not say"
    for facet in sorted((ours - theirs) & _MARKED):
        if not _foresees(fact, facet) and facet not in facets_of(read(fact.passage.section)):
            return f"but not as the {_named(facet)} figure"
    return ""


def _facets_around(mention: Mention) -> frozenset[str]:
    passage = mention.passage
    return facets_of([*read(passage.text), *read(passage.lead), *read(passage.section)])


def _named(facet: str) -> str:
    group, _, key = facet.partition(".")
    return f"{key}-on-{key}" if group == "over" else key


def _foresees(mention: Mention, facet: str) -> bool:
    """Whether its wider words make it a forward figure, though it does not say "forward"."""
    foreseen = says(clause_before(mention.tokens, mention.at), "hearsay", "modal") or is_dated(mention.period)
    return facet == "outlook.forward" and foreseen and not mention.period.trailing


def _other_column(claim: Mention, fact: Mention) -> str:
    """A budget or a forecast is not the actual figure, nor the other way round."""
    if not fact.passage.cells:
        return ""
    if _is_planned(fact.header):
        after = clause_after(claim.tokens, claim.at)
        around = (*claim.tokens[: claim.at], *after[: 4 if says(after[:1], "link") else 1])
        said = (claim.header, claim.passage.lead, claim.passage.section, *(token.text for token in around))
        if not any(map(_is_planned, said)) and not says(around, "forecast", "modal", "aim", "condition"):
            return f"under '{fact.header[:60]}', which the sentence does not say"
    elif any(map(_is_planned, fact.passage.headers[1:])) and not fact.is_change and not claim.is_change:
        clause = clause_before(claim.tokens, claim.at)[:6]
        compares = says(clause, "gap", "over") or says(clause[:1], "setting")
        if _is_planned(claim.header) or (not compares and any(_is_planned(token.text) for token in clause)):
            return f"under '{fact.header[:60]}', not as a budget or a forecast"
    return ""


@lru_cache(maxsize=4096)
def _is_planned(words: str) -> bool:
    return bool(cue("metrics", "not_actual").search(words) or _PLANNED_YEAR.search(words))


def _other_price(claim: Mention, fact: Mention) -> str:
    """A price's 52-week high, or its average, is not the price. Record revenue is still revenue."""
    if _is_price(fact, "extreme.") and not (
        _is_price(claim, "extreme.") or claim.movement.baseline or says(claim.tokens, "past")
    ):
        return "as a high or a low, which the sentence does not say"
    if _is_price(fact, "window.") and not (_is_price(claim, "window.") or says(claim.tokens, "average")):
        return "as an average, which the sentence does not say"
    return ""


def _is_price(mention: Mention, group: str) -> bool:
    marked = any(facet.startswith(group) for facet in mention.subject.facets)
    return marked and "price" in mention.metrics and mention.figure.kind == "amount"


def _other_part(claim: Mention, fact: Mention) -> str:
    if _lacks_part(claim, fact) or _lacks_part(fact, claim) or _is_sum(fact, claim):
        return f"for {topic(fact)}, not for {topic(claim)}"
    if _lacks_scope(claim, fact):
        return f"for {topic(fact)}, and does not say that it is for {claim.written(claim.subject.scope)}"
    return ""


def _is_sum(fact: Mention, claim: Mention) -> bool:
    """Whether the fact is for two things together, as "Goodwill & Intangibles" is, and the claim names one."""
    others = [each for each in fact.metrics - claim.topics if claim.words.isdisjoint(terms_of(read(each)))]
    if not others or not claim.metrics & fact.metrics or fact.figure.kind != "amount" or fact.is_change:
        return False
    naming = read(fact.passage.cells[0]) if fact.passage.cells else fact.tokens[: fact.at]
    return any(
        joint.text.lower() in ("and", "&", "+") and {first.metric, second.metric} == fact.metrics
        for first, joint, second in zip(naming, naming[1:], naming[2:], strict=False)
    )


def _lacks_part(one: Mention, other: Mention) -> bool:
    return bool(one.metrics) and any(stem(part) not in covered(other) for part in one.subject.parts)


def _lacks_scope(claim: Mention, fact: Mention) -> bool:
    scope = claim.subject.scope
    # A label in another script may be the same part under its other name.
    untold = any(map(is_eastern, fact.subject.label))
    measured = fact if fact.metrics or fact.subject.label else claim
    return bool(scope) and measured.is_in("divisible") and scope.isdisjoint(covered(fact)) and not untold


def other_limit(claim: Mention, fact: Mention) -> str:
    """What differs, in words that follow "F1.3 gives 4.25x"; nothing if both are limits or neither is."""
    if not (is_limit(fact) or _is_required(fact)):
        is_ratio = claim.figure.kind in ("multiple", "percent") and not claim.passage.cells
        return "but not as a limit" if is_ratio and is_limit(claim) and _is_actual(fact) else ""
    if _side(claim) * _side(fact) < 0:
        return "as a minimum, not a maximum" if _side(fact) > 0 else "as a maximum, not a minimum"
    if claim.movement.bound in ("over", "under"):
        # "Over $100M" is a fair account of $104M, but not of a limit of $104M.
        return "" if is_equal(claim, fact) or claim.figure.kind != fact.figure.kind else "as the limit itself"
    return "as a limit, which the sentence does not say" if _reports(claim) else ""


def _reports(claim: Mention) -> bool:
    """Whether it gives a metric's level, with no word of a rule."""
    around = (*claim.tokens, *read(claim.passage.lead), *read(claim.passage.section))
    is_level = claim.figure.kind in ("multiple", "percent") or says(claim.tokens, "reporting")
    return (
        is_level
        and (bool(claim.metrics) or says(clause_before(claim.tokens, claim.at)[:1], "copula"))
        and not claim.passage.cells
        and not says(around, "limit", "rule", "aim")
    )


def is_limit(mention: Mention) -> bool:
    return says(_naming(mention), "limit")


def _is_required(fact: Mention) -> bool:
    """As in "it must not exceed 65%"."""
    return fact.movement.bound in ("over", "under") and says(clause_before(fact.tokens, fact.at), "rule")


def _side(mention: Mention) -> int:
    """1 for a minimum, -1 for a maximum."""
    naming = [*clause_before(mention.tokens, mention.at)[:1], *_naming(mention)]
    return says(naming, "at_least") - says(naming, "at_most")


def _naming(mention: Mention) -> list[Token]:
    """A list's lead-in counts for an item with no words of its own."""
    lead = () if mention.words or mention.passage.cells else read(mention.passage.lead)[-6:]
    return [*_beside(mention, mention.at), *read(mention.header), *lead]


def _beside(mention: Mention, at: int) -> list[Token]:
    """As in "a minimum of 3x", "the covenant is set at 4x" and "a 4x covenant"."""
    before = until(clause_before(mention.tokens, at), "baseline", "over", "under", "beside")
    return [*before[:5], *clause_after(mention.tokens, at)[:1]]


def _is_actual(fact: Mention) -> bool:
    """Whether the limit is another figure of its sentence or row, or nothing near it speaks of one."""
    if fact.movement.bound:
        return False
    beside = any(token.figure and says(_beside(fact, at), "limit") for at, token in enumerate(fact.tokens))
    columns = any(says(read(header), "limit") for header in fact.passage.headers[1:])
    around = (fact.passage.quote, fact.passage.lead, *fact.passage.headings)
    return beside or columns or not any(says(read(words), "limit", "rule", "aim") for words in around)


def is_same_line(fact: Mention, other: Mention) -> bool:
    ours, theirs = fact.subject, other.subject
    if (ours.metrics, ours.label, ours.base) != (theirs.metrics, theirs.label, theirs.base):
        return False
    named = bool(ours.metrics or ours.label) or ours.near == theirs.near
    return (
        named
        and is_same_kind(fact, other)
        and not other_variant(fact, other)
        and not other_owner(fact, other)
    )


def is_same_kind(fact: Mention, other: Mention) -> bool:
    return other.figure.kind == fact.figure.kind and other.is_change == fact.is_change
