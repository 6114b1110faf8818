"""A hosted model's replies, checked against the passages that they point at and made into records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from tieout.credit.deal.glossary import folded, glossary, is_quoted
from tieout.credit.deal.numbers import MONEY, Amount, Written, comparable, quoted_amount
from tieout.credit.deal.records import Term
from tieout.credit.papers import Citation
from tieout.credit.policy.records import (
    BOUNDS,
    Authority,
    Condition,
    Definition,
    Policy,
    Rule,
    SetAside,
    Threshold,
)
from tieout.credit.readers import replies
from tieout.evidence import Passage, Sources
from tieout.evidence.proofs.records import ProofError

UNSTATED = "its unit is not stated"
_ID = re.compile(r"[a-z]+\d+")


def as_term(fact: replies.Fact, sources: Sources) -> Term:
    """Raises ProofError if its passage does not exist. A fact that its passage does not bear out has a doubt."""
    passage = _passage(fact.passage, sources)
    measure = glossary().get(fact.name)
    amount, doubt, words = None, "", fact.quote
    if fact.unit == "unstated":
        doubt = UNSTATED
    elif fact.unit in ("words", "nil"):
        if not (citation := cited(replies.Quote(passage=passage.id, words=fact.quote), sources)):
            words, doubt = passage.quote, f"the model quoted “{fact.quote}”, which is not there"
        elif fact.unit == "nil":
            amount = Amount(Decimal(0), measure.unit if measure and measure.unit != "words" else MONEY)
        passage = (citation and _holder(passage, fact.quote, sources)) or passage
    elif fact.quote:
        try:
            amount = _amount(passage, fact.quote, fact.unit, sources, fact.scale, fact.caption)
            doubt = UNSTATED * amount.unscaled
        except ProofError as error:
            # The desk's users never see a passage's id.
            fault = str(error).replace(passage.id, "the passage").rstrip(".")
            words, doubt = passage.quote, f"the model's reading does not hold: {fault}"
    if amount and measure and measure.unit != "words" and not comparable(amount.unit, measure.unit):
        measure = None
    is_misfit = fact.name in glossary() and not measure
    worked = {"years": "months", "weeks": "months", "days": "months", "count": ""}.get(fact.unit, fact.unit)
    return Term(
        id=fact.id if _ID.fullmatch(fact.id) else "",
        name=measure.name if measure else "_".join(["other"] * is_misfit + folded(fact.name).split()),
        label=measure.label if measure else fact.label or fact.name.replace("_", " ").capitalize(),
        value=words,
        citation=Citation.of(passage),
        number=amount.number if amount else None,
        unit=amount.unit if amount else worked if fact.formula and not fact.quote else "",
        rounding=amount.rounding if amount and not (measure and measure.agreed) else Decimal(0),
        doubt=doubt,
        **fact.model_dump(include={"party", "facility", "period", "basis", "formula"}),
    )


def cited(quote: replies.Quote, sources: Sources) -> Citation | None:
    """The quote where it stands. None if those words are nowhere in the sources."""
    passage = _holder(sources.get(quote.passage), quote.words, sources)
    return Citation.of(passage).model_copy(update={"quote": quote.words}) if passage else None


def as_policy(section: replies.Section, passages: Sequence[Passage], sources: Sources) -> Policy:
    """Each of the passages ends up in a rule, an authority or a definition, or is set aside."""
    order = {passage.id: at for at, passage in enumerate(passages)}
    rules = [(each, rule) for each in section.rules if (rule := _rule(each, sources))]
    authorities = [(each, found) for each in section.authorities if (found := _authority(each, sources))]
    defining = [(each.term, at) for each in section.definitions if (at := sources.get(each.passage))]
    used = {id for each, _ in rules for id in each.passages}
    used |= {each.passage for each, _ in authorities} | {at.id for _, at in defining}
    reasons = {
        passage.id: run.reason
        for run in section.set_aside
        if run.first in order and run.last in order
        for passage in passages[order[run.first] : order[run.last] + 1]
    }
    return Policy(
        rules=tuple(rule for _, rule in rules),
        authorities=tuple(found for _, found in authorities),
        definitions=tuple(Definition(measure=term, rule=Citation.of(at)) for term, at in defining),
        set_aside=tuple(
            SetAside(
                passage=Citation.of(each),
                reason=reasons.get(each.id) or "The model passed over it.",
                unread=not reasons.get(each.id),
            )
            for each in passages
            if each.id not in used
        ),
        notes=tuple(
            f"The model read a rule in no passage, so it is not checked: {each.criterion}, “{each.quote}”."
            for each in section.rules
            if not _rule(each, sources)
        ),
    )


def _rule(found: replies.Rule, sources: Sources) -> Rule | None:
    """A rule whose figure code cannot parse is kept, as a question in words."""
    passages = list(filter(None, map(sources.get, found.passages)))
    holder = next((each for each in passages if _holds(each, found.quote)), None)
    if not passages:
        return None
    citation = Citation.of(holder or passages[0])
    test = next(_thresholds([found.test] if found.test else [], sources), None)
    when = tuple(each for each in _thresholds(found.when, sources) if each.measure)
    return Rule(
        rule=citation.model_copy(update={"quote": found.quote}) if holder and not holder.cells else citation,
        test=test,
        question=found.question if test or not found.test else "",
        when=when if len(when) == len(found.when) else (),
        branch_of=found.branch_of and f"{found.branch_of} ({passages[0].source})",
        **found.model_dump(include={"criterion", "level", "party", "basis", "applies_to", "consequence"}),
    )


def _authority(found: replies.Authority, sources: Sources) -> Authority | None:
    passage, bounds = sources.get(found.passage), tuple(_thresholds(found.bounds, sources))
    if not passage or len(bounds) < len(found.bounds):
        return None
    return Authority(
        who=found.who,
        thresholds=bounds,
        shown=" and ".join(each.shown for each in bounds) or "any amount",
        rule=Citation.of(passage),
        conditions=(Condition(words=found.applies_to),) if found.applies_to else (),
    )


def _thresholds(bounds: Iterable[replies.Bound], sources: Sources) -> Iterator[Threshold]:
    for each in bounds:
        try:
            amount = _amount(_passage(each.passage, sources), each.figure, each.unit, sources, each.scale)
        except ProofError:
            continue
        measure, (side, strict) = glossary().get(each.measure), BOUNDS[each.bound]
        name = (
            measure.name
            if measure and measure.unit != "words" and comparable(measure.unit, amount.unit)
            else ""
        )
        if not amount.unscaled:
            yield Threshold(measure=name, bound=side, strict=strict, number=amount.number, unit=amount.unit)


def _amount(
    passage: Passage, quote: str, unit: Written, sources: Sources, scale: int | None, caption: str = ""
) -> Amount:
    named = sources.get(caption)
    words = " ".join((named.quote, named.columns, *named.headings)) if named else ""
    return quoted_amount(passage, quote, unit, sources.writes_decimal_comma(passage.source), scale, words)


def _passage(id: str, sources: Sources) -> Passage:
    if not (passage := sources.get(id)):
        raise ProofError(f"There is no passage {id}.")
    return passage


def _holder(named: Passage | None, words: str, sources: Sources) -> Passage | None:
    """The passage that was named if it has the words, or else one that has."""
    if named and _holds(named, words):
        return named
    return next(iter(sources.find_quote(words)), None) if len(words.split()) > 2 else None


def _holds(passage: Passage, words: str) -> bool:
    return is_quoted(words, " ".join((*passage.headings, passage.columns, passage.quote)))
