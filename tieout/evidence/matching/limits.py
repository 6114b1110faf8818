"""A covenant's or a policy's level is not the figure that it limits."""

from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_after, clause_before
from tieout.evidence.mentions.tokens import Token, says, until
from tieout.evidence.mentions.values import is_equal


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
