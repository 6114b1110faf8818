"""The words by which a rule departs from a measure as the desk works it out."""

import re

from tieout.credit.policy.conditions import unknown_words
from tieout.credit.policy.measures import Measure, named_in
from tieout.credit.policy.statements import Statement
from tieout.credit.policy.vocabulary import blanked, cues, lexicon, says
from tieout.credit.policy.wording import Wording

_PHRASE = r"(?:[^,;.()]|\.\d)+"
_COUNTING = re.compile(rf"(?i)(?: ratio)?,? \(?((?:in|ex)clu(?:ding|sive of) {_PHRASE})")
_METHOD = re.compile(rf"(?i)\b(?:calculated|computed|measured|tested|based on|assuming|using) {_PHRASE}")
_YEARS = re.compile(rf"(?i)\b(?:in|for) each of the (?:last|past|previous|preceding) {_PHRASE}")
_LINKS = ("on", "against", "or", "and")
_MAIN_VERB = re.compile(r" (?:must|shall|should|may|is|of at)\b.*")


def basis_of(measure: Measure, statement: Statement, wording: Wording, near: str) -> str:
    """`near` is the statement with its label."""
    if measure.side != "min" and not measure.over:
        return ""
    said = (near[hit.start : hit.end] for hit in cues("basis").find(near))
    known = next((each for each in said if not _is_its_own(each, measure)), "")
    return known or (_qualifier(statement, wording) if measure.over else "")


def is_on_cost_too(text: str) -> bool:
    """An LTV "on the lower of cost or value" is met only if the loan to cost meets it as well."""
    return says("lower_of", text) and {"cost", "value"} <= lexicon("terms").keys(text)


def _is_its_own(basis: str, measure: Measure) -> bool:
    """The loan that is asked for is the senior debt, and a value on completion is what that ratio takes."""
    is_senior = measure.over == "amount" and basis.lower().startswith("senior")
    return is_senior or (measure.name == "ltgdv" and says("completed", basis))


def _qualifier(statement: Statement, wording: Wording) -> str:
    """What a ratio is to count, how it is to be worked out, or over which years."""
    rest = wording.text[statement.quantity.start :].partition(";")[0]
    text = f"{wording.label}, {statement.before}{rest[: min((hit.start for hit in named_in(rest)), default=None)]}"
    counted = (match[1] for hit in named_in(text) if (match := _COUNTING.match(text, hit.end)))
    methods = (_MAIN_VERB.sub("", match[0]) for match in _METHOD.finditer(text))
    found = [
        *(_MAIN_VERB.sub("", each) for each in counted if not says("pro_forma", each)),
        *(each for each in methods if re.search(r"\d", each) or _is_unusual(each)),
        *_YEARS.findall(text),
    ]
    return "".join(found[:1]).strip()


def _is_unusual(method: str) -> bool:
    """ "Based on an independent valuation" and "tested quarterly" change nothing, and cost has a limit of its own."""
    if is_on_cost_too(method):
        rest = blanked(method, cues("lower_of").find(method))
        rest = blanked(rest, lexicon("terms").find(rest))
        return not all(says("filler", word) or word in _LINKS for word in re.findall(r"\w+", rest)[1:])
    if says("lower_of", method):
        return True
    words = unknown_words(method.partition(" ")[2])
    return any(not (says("filler", word) or word.endswith("ly")) for word in words)
