"""Whether a source's figure is about the same thing as a claim: its metric, owner, period, sign and currency."""

from collections.abc import Iterator
from typing import NamedTuple

from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.limits import other_limit
from tieout.evidence.matching.owners import COMPANY
from tieout.evidence.matching.topics import same_subject, topic
from tieout.evidence.matching.variants import other_variant
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_before, direction
from tieout.evidence.mentions.tokens import first, says
from tieout.evidence.proofs.quantity import same_currency
from tieout.evidence.vocabulary import listed, load
from tieout.text.periods import described, is_dated, year_of
from tieout.text.stems import stem


class Objection(NamedTuple):
    about: str
    words: str
    """They follow "F1.3 gives $5B"."""


def objections(claim: Mention, fact: Mention, facts: Facts) -> Iterator[Objection]:
    """All that tells the two apart, their values aside."""
    alike = same_subject(claim, fact)
    if not alike:
        yield Objection("metric", f"for {topic(fact)}, not for {topic(claim)}")
    # Before the facets, which would take a rival's name for that of a product.
    if other_owner(claim, fact):
        yield Objection("owner", f"for {fact.owner or COMPANY}, not for {claim.owner or COMPANY}")
    if alike and (variant := other_variant(claim, fact) or other_limit(claim, fact)):
        yield Objection("metric", variant)
    if period := _other_period(claim, fact, facts):
        yield Objection("period", period)
    if claim.is_denied != fact.is_denied and not (fact.is_denied and claim.movement.bound):
        yield Objection(
            "denial", "only to deny it" if fact.is_denied else "as a fact, which the sentence denies"
        )
    if currency := _other_currency(claim, fact, facts):
        yield Objection("currency", currency)
    if role := _other_role(claim, fact):
        yield Objection("role", role)
    elif (
        sign := _other_direction(claim, fact)
        if claim.is_change or fact.is_change
        else _other_sign(claim, fact)
    ):
        yield Objection("sign", sign)


def other_owner(claim: Mention, fact: Mention) -> bool:
    ours, theirs = claim.owner, fact.owner
    if ours == theirs or claim.is_in("public") or fact.is_in("public"):
        return False
    if ours not in ("", COMPANY):
        words = fact.subject.near if theirs else fact.terms
        return stem(ours) not in words and bool(theirs or fact.metrics)
    named = stem(theirs) in (claim.subject.near if ours else claim.terms)
    return theirs not in ("", COMPANY) and not named and bool(fact.metrics or (ours and fact.is_change))


def _other_period(claim: Mention, fact: Mention, facts: Facts) -> str:
    if facts.calendar.differ(claim.period, fact.period, stock=fact.is_stock):
        return f"for {described(fact.period)}, not for {described(claim.period)}"
    if _is_forecast(fact, facts) and not is_dated(claim.period) and not _looks_ahead(claim):
        return "as a forecast, which the sentence does not say"
    if _is_supposed(claim, fact) and not _looks_ahead(claim) and says(claim.tokens, "finite"):
        return "as what could happen, not as what did"
    return _other_start(claim, fact, facts) if claim.is_change and fact.is_change else ""


def _other_start(claim: Mention, fact: Mention, facts: Facts) -> str:
    """For two changes: where each is measured from."""
    if claim.months_back and fact.months_back and claim.months_back != fact.months_back:
        return f"as the change over {fact.months_back} months, not over {claim.months_back}"
    if not is_dated(claim.since):
        return ""
    if is_dated(fact.since):
        wrong = facts.calendar.differ(claim.since, fact.since, stock=True)
    else:
        gap = facts.calendar.order(fact.period) - facts.calendar.order(claim.since)
        wrong = (
            "over.year" in fact.subject.facets
            and abs(gap) < 100
            and abs(gap - 12) > 3
            and not claim.since.fiscal
        )
    return f"but not as the change since {described(claim.since)}" if wrong else ""


def _is_forecast(fact: Mention, facts: Facts) -> bool:
    ahead = year_of(fact.period) - facts.calendar.present
    headed = says(read(fact.passage.section), "forecast")
    expected = headed or says(clause_before(fact.tokens, fact.at), "forecast")
    # A table of projections may itself be what makes its last year look like the present.
    return (
        bool(fact.metrics and year_of(fact.period))
        and expected
        and (ahead > 0 or (not ahead and headed and bool(fact.passage.cells)))
    )


def _is_supposed(claim: Mention, fact: Mention) -> bool:
    """As in "a rise in rates would cut income by 5%", and "could bring a fine of up to 10%"."""
    at_worst = fact.movement.bound == "under" and not claim.movement.bound
    return (at_worst or (claim.is_change and fact.is_change)) and first(fact.tokens, "finite", "option").has(
        "option"
    )


def _looks_ahead(claim: Mention) -> bool:
    supposes = any(facet.startswith(("outlook.", "case.")) for facet in claim.subject.facets)
    return supposes or says(claim.tokens, "hearsay", "forecast", "modal", "aim", "condition")


def _other_currency(claim: Mention, fact: Mention, facts: Facts) -> str:
    if claim.currency and not fact.currency and fact.metrics and fact.metrics <= listed("metrics", "counted"):
        return "as a count, not as money"
    stated = fact.currency or facts.currency
    return "" if same_currency(claim.currency, stated) else f"in {stated}, not in {claim.currency}"


def _other_role(claim: Mention, fact: Mention) -> str:
    """A level is not a change in it."""
    if claim.is_change == fact.is_change or claim.figure.kind in ("multiple", "points"):
        return ""
    level = fact if claim.is_change else claim
    if level.sign or not (fact.metrics and (claim.metrics or level.subject.base or fact.is_listed)):
        return ""
    # A percentage of revenue that is no margin or share can only be its growth.
    is_ratio = level.subject.base or any(metric in load("metrics")["ratios"] for metric in level.metrics)
    if level.figure.kind == "percent" and not is_ratio:
        return ""
    return "as a change, not as a level" if fact.is_change else "as a level, not as a change"


def _other_direction(claim: Mention, fact: Mention) -> str:
    theirs = fact.sign or int(bool(fact.passage.cells) and fact.figure.kind == "percent")
    if (
        fact.is_in("stocks")
        and fact.figure.sign
        and fact.figure.kind == "amount"
        and "cash" not in claim.topics
    ):
        # A cash flow statement prints a rise in inventory as a minus, so the source's own verb decides.
        theirs = (not claim.figure.sign and direction(fact.tokens[fact.at :])) or theirs
    # In a table, a loss that widens is a result that falls.
    losses = bool(fact.passage.cells) and any(
        token.has("negative") and token.metric for token in claim.tokens
    )
    if claim.sign * theirs < 0 and not losses:
        return "as a rise, not a fall" if theirs > 0 else "as a fall, not a rise"
    return ""


def _other_sign(claim: Mention, fact: Mention) -> str:
    if claim.movement.trend * fact.movement.trend < 0:
        return "after a rise, not a fall" if fact.movement.trend > 0 else "after a fall, not a rise"
    if (claim.sign < 0) == (fact.sign < 0) or claim.is_in("unsigned") or fact.is_in("unsigned"):
        return ""
    if fact.sign >= 0:
        return "" if fact.figure.bracketed else "as a positive figure, not a negative one"
    # Statements bracket whatever they subtract, and prose calls it a payment or a charge.
    subtracted = fact.figure.bracketed and not fact.metrics and not says(claim.tokens, "positive")
    return "" if subtracted or claim.figure.bracketed else "as a negative figure, not a positive one"
