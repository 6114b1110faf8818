"""What each figure of a sentence is: a bound on some measure, or a size that says which deals the rule is for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.credit.policy.conditions import within
from tieout.credit.policy.measures import Measure, named_in
from tieout.credit.policy.records import Condition
from tieout.credit.policy.statements import Bound, Statement
from tieout.credit.policy.subjects import subjects_of
from tieout.credit.policy.vocabulary import blanked, cues, says
from tieout.credit.policy.wording import Wording, thresholds

_CASE = re.compile(r"\b(?:where|if|when|provided|(unless|except(?! that)))\b[^,;:]*$", re.IGNORECASE)
_PHRASE = re.compile(r".*(?:\bfor\b|\bon\b|[,;:(])", re.IGNORECASE)
_LARGER = re.compile(r" (?:exceeding|(?:of )?(?:over|above|more than|in excess of)|larger than) ")


@dataclass(frozen=True)
class Reading:
    statement: Statement
    measures: tuple[Measure, ...]
    conditions: tuple[Condition, ...]
    is_size: bool = False
    """Its figure says which deals the rule is for, as in "loans above $5 million"."""


def readings_of(wording: Wording, earlier: str = "") -> list[Reading]:
    """`earlier` is the measure of the sentence before, which "for hotels the cap is 55%" goes on about."""
    found: list[Reading] = []
    prohibited = wording.prohibits
    for statement in wording.statements:
        # A digit stands in for the figure, whose own points and commas would end a phrase.
        conditions, rest = within(f"{statement.before}0{statement.after}")
        before = rest[: len(statement.before)]
        bound = statement.bound(prohibited)
        carried = [measure.label for each in found if not each.is_size for measure in each.measures][-1:]
        subjects = subjects_of(
            statement, before, bound and bound.side, (*carried, *wording.hints, earlier), wording.label
        )
        sizeless = tuple(each for each in conditions if "0" not in each.words.split())
        reading = Reading(statement, tuple(subjects), sizeless)
        found.append(replace(reading, is_size=_is_size(reading, wording, found[-1] if found else None)))
    if prohibited and found and all(each.is_size for each in found) and not _case(found[-1].statement):
        found[-1] = replace(found[-1], is_size=False)
    return [_as_limit(found[0])] if len(found) == 1 and (prohibited or _admits(found[0].statement)) else found


def sizes(readings: Sequence[Reading]) -> list[Condition]:
    return [condition for each in readings if each.is_size for condition in (*each.conditions, _size(each))]


def conditions_of(reading: Reading, readings: Sequence[Reading]) -> list[Condition]:
    """Its own, the sizes that go with it, and those of the sentence's opening if it has none of its own."""
    at = readings.index(reading)
    mine = [each for index, each in enumerate(readings) if each.is_size and _owner(index, readings) == at]
    first = next(index for index, each in enumerate(readings) if not each.is_size)
    opening = [*sizes(readings[:first]), *within(readings[first].statement.before)[0]]
    own = [*reading.conditions, *sizes(mine)]
    if at == first or not own:
        return opening + own
    # "Hotel loans are limited to $5 million, and to 55% LTV for new builds" stays about hotels.
    same_measure = reading.measures == readings[first].measures
    return own if same_measure or within(reading.statement.before)[0] else opening + own


def _case(statement: Statement) -> re.Match[str] | None:
    match = _CASE.search(statement.before)
    return match if match and not says("hard", match[0]) and not says("soft", match[0]) else None


def _admits(statement: Statement) -> bool:
    """As "a property is eligible if" does."""
    case = _case(statement)
    main = statement.before[: case.start()] if case else ""
    return says("lent", main) and says("allowing", main) and not says("negation", main)


def _as_limit(reading: Reading) -> Reading:
    """ "Loans are declined where the score is under 680" sets a floor on the score."""
    statement, case = reading.statement, _case(reading.statement)
    if not case or case[1] or not statement.cue or re.search(r"\w", statement.after):
        return reading
    own = replace(statement, before=case[0].partition(" ")[2])
    conditions, rest = within(own.before)
    subjects = subjects_of(own, rest, None, ())
    if not subjects or conditions or re.search(r"\b(?:and|or|not)\b", own.before):
        return reading
    return Reading(own, tuple(subjects), tuple(within(statement.before[: case.start()])[0]))


def _phrase(statement: Statement) -> str:
    """The words that the figure ends, as "all facilities exceeding"."""
    phrase = _PHRASE.sub("", statement.before)
    nouns = [hit for hit in cues("lent").find(phrase) if _LARGER.fullmatch(phrase, hit.end)]
    return phrase[nouns[-1].start :] if nouns and says("binding", phrase) else phrase


def _is_size(reading: Reading, wording: Wording, previous: Reading | None) -> bool:
    statement = reading.statement
    goes_on = (
        previous and previous.is_size and statement.cue and re.match(r"\s*(?:and|or|but)\b", statement.before)
    )
    if _case(statement) or (
        goes_on and not says("verbs", statement.before) and not _trails(previous, statement)
    ):
        return True
    if statement.cue in ("ceiling", "floor") or not (statement.cue or statement.quantity.upto):
        return False
    phrase = _phrase(statement)
    bound = statement.bound(wording.prohibits)
    if bound == Bound("min", strict=True) and phrase != _PHRASE.sub("", statement.before):
        return True
    if bound and any(bound.side != each.side and not each.either_way for each in reading.measures):
        return not says("binding", phrase)
    of_loans = says("lent", blanked(phrase, [hit for hit in named_in(phrase) if hit.key != "amount"]))
    # "Tenors longer than 10 years need the Board's approval" sets no floor.
    compares = (
        statement.cue in ("above", "below")
        and not statement.negated
        and any(each.name for each in reading.measures)
    )
    if (
        not (of_loans or (compares and says("verbs", statement.after)))
        or says("binding", phrase)
        or says("verbs", re.sub(r"(?:that|which|who) \w+", "", phrase))
    ):
        return False
    rest = wording.text[statement.quantity.end :]
    introduced = re.search(r"\b(?:for|on)\b[^,;:(]*$", statement.before, re.IGNORECASE)
    continues = says("verbs", rest) and (len(wording.statements) > 1 or not says("allowing", rest))
    return bool(introduced or continues or ":" in rest)


def _trails(size: Reading | None, statement: Statement) -> bool:
    """After "75% for loans up to $2 million", only another amount can carry the size on."""
    return (
        size is not None and size.statement.joined and size.statement.quantity.unit != statement.quantity.unit
    )


def _size(reading: Reading) -> Condition:
    statement, case = reading.statement, _case(reading.statement)
    phrase = case[0].partition(" ")[2] if case else _phrase(statement)
    negated = bool(re.search(r"\bnot\b|\bno \w+ than", phrase))
    bound = replace(statement, negated=negated).bound()
    subjects = subjects_of(statement, within(phrase)[1], None, [phrase]) or reading.measures
    read = thresholds(subjects[0], statement.quantity, bound) if subjects else ()
    trailing = re.match(
        r" (?:or|and) (?:more|less|above|below|over|under|higher|lower|\w+er)\b", statement.after
    )
    words = re.sub(r"(?i)^(?:and|or|but|no|every|any|all) ", "", phrase.strip() + " ") + statement.figure
    words += trailing[0] if trailing else ""
    return Condition(words=words.strip(), thresholds=read, excepted=bool(case and case[1]), case=True)


def _owner(at: int, readings: Sequence[Reading]) -> int:
    """A size goes with the limit that it runs on from, else with the next."""
    before = [index for index in range(at) if not readings[index].is_size]
    after = [index for index in range(at, len(readings)) if not readings[index].is_size]
    runs_on = before and readings[before[-1] + 1].statement.joined
    return before[-1] if runs_on or not after else after[0]
