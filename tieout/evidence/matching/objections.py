"""Whether a source's figure is about the same thing as a claim: its metric, owner, period, sign and currency."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tieout.evidence.matching.better_fits import has_better_fit
from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.owners import COMPANY, other_owner
from tieout.evidence.matching.segments import scope_of
from tieout.evidence.matching.topics import same_subject, topic
from tieout.evidence.matching.unsaid_periods import dated_elsewhere, not_the_latest
from tieout.evidence.matching.variants import covered, is_same_kind, is_total, other_limit, other_variant
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_after, clause_before, direction
from tieout.evidence.mentions.tokens import facets_of, first, is_eastern, metrics_of, says, terms_of, until
from tieout.evidence.mentions.values import is_equal, readings
from tieout.evidence.proofs.quantity import same_currency
from tieout.evidence.vocabulary import listed, load
from tieout.text.periods import described, is_dated, year_of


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
    yield from _from_elsewhere(claim, fact, facts)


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


def _from_elsewhere(claim: Mention, fact: Mention, facts: Facts) -> Iterator[Objection]:
    """What only the rest of the sources can show: a later period, a closer label, a dated restatement."""
    line = facts.series(fact)
    if fact.figure.upto and not claim.figure.upto:
        # It is the end of the range that the claim restates which the rest of the sources must bear out.
        fact = replace(fact, figure=replace(claim.figure, sign=fact.figure.sign))
    if not fact.metrics:
        # A bare restatement is held to what the sources say of the claim's metric elsewhere.
        line += [
            other
            for other in facts.measuring(claim.metrics)
            if is_same_kind(fact, other) and is_equal(fact, other)
        ]
    if doubt := not_the_latest(claim, fact, line, facts) or dated_elsewhere(claim, fact, line, facts):
        yield Objection("period", doubt)
    if _is_over_years(claim, fact):
        yield Objection("period", "as a compound yearly rate, not as the change in one period")
    if has_better_fit(claim, fact, facts):
        label = (
            f"'{fact.passage.cells[0][:60]}'" if fact.passage.cells and fact.subject.label else topic(fact)
        )
        yield Objection("metric", f"for {label}, which is not what the sentence names")
    if doubt := _other_part(claim, fact, line, facts):
        yield Objection("metric", doubt)
    if doubt := _other_trend(claim, fact, line, facts):
        yield Objection("sign", doubt)


def _is_over_years(claim: Mention, fact: Mention) -> bool:
    clause = (*clause_before(fact.tokens, fact.at), *clause_after(fact.tokens, fact.at)[:1])
    spread = says(claim.tokens, "compound", "yearly", "average")
    return claim.figure.kind == "percent" and says(clause, "over_years") and not spread


def _other_part(claim: Mention, fact: Mention, line: list[Mention], facts: Facts) -> str:
    if part := _by_group(claim, fact, line) if fact.passage.cells else _by_scope(claim, fact, facts):
        return f"for {part}, which the sentence does not name"
    # "iPhone sales in China" names two parts, and China's sales are for one of them.
    lacking = claim.subject.scope & (facts.lines_of_business - covered(fact) | _afterthought(fact))
    if fact.subject.label - claim.terms:
        # Each has a word of its own: "automotive film" and "architectural film".
        lacking |= claim.subject.scope - covered(fact)
    if (
        lacking
        and (claim.is_in("divisible") or fact.is_in("divisible"))
        and not any(map(is_eastern, fact.subject.label))
    ):
        return f"but does not say that it is for {claim.written(lacking)}"
    return ""


def _afterthought(fact: Mention) -> frozenset[str]:
    """The "iPhone" of "China sales fell 4%, on weaker iPhone demand": a cause, and not what fell."""
    if fact.passage.cells or not fact.subject.label:
        return frozenset()
    end = fact.at + len(until(fact.tokens[fact.at :], "comma", "stop"))
    above = (*read(fact.passage.lead), *read(fact.passage.section))
    return terms_of(fact.tokens[end:]) - terms_of([*fact.tokens[:end], *above])


def _by_scope(claim: Mention, fact: Mention, facts: Facts) -> str:
    """The "iPhone" of a source's "iPhone revenue rose 13%", if the claim speaks of revenue alone."""
    named = claim.metrics or any(token.part for token in clause_before(claim.tokens, claim.at))
    if not (named and fact.is_in("divisible")) or any(map(is_eastern, claim.words)):
        return ""
    scope = scope_of(fact, facts)
    return fact.written(scope) if scope.isdisjoint(covered(claim)) else ""


def _by_group(claim: Mention, fact: Mention, line: list[Mention]) -> str:
    """The "Americas" above a row, where the table has the same row again under "Europe"."""
    row, group = fact.passage, read(fact.passage.group)
    named = terms_of(group) & covered(claim) or metrics_of(group) & claim.topics
    if named or not terms_of(group) or facets_of(group) or (metrics_of(group) and not is_total(claim)):
        return ""
    again = (each.passage for each in line if each.passage.cells[:1] == row.cells[:1])
    return row.group if any(each.headers == row.headers and each.group != row.group for each in again) else ""


def _other_trend(claim: Mention, fact: Mention, line: list[Mention], facts: Facts) -> str:
    """Whether "fell to" goes against every figure that it could have fallen from."""
    trend = claim.movement.trend
    if not trend or fact.movement.trend or fact.sign < 0:
        return ""
    starts = [each for each in line if _may_start(claim, fact, each, facts)]
    size = readings(fact)[0].size
    if starts and all((size - readings(each)[0].size) * trend < 0 for each in starts):
        return "after a fall, not a rise" if trend > 0 else "after a rise, not a fall"
    return ""


def _may_start(claim: Mention, fact: Mention, earlier: Mention, facts: Facts) -> bool:
    order = facts.calendar.order
    if not order(fact.period):
        return earlier.tokens is fact.tokens and earlier.movement.baseline
    gap = order(fact.period) - order(earlier.period)
    in_reach = (
        abs(gap - claim.months_back) <= 1
        if claim.months_back
        else 0 < gap <= (13 if claim.stands_alone else 999)
    )
    return in_reach and (fact.is_stock or earlier.period.months == fact.period.months)
