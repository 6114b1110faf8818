"""The figures that a file states in running text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.credit.deal.files import File, Sentence
from tieout.credit.deal.labels import facility_of
from tieout.credit.deal.mentions import Footing, Mention
from tieout.credit.deal.naming import (
    clause_after,
    facility_beside,
    is_a_part,
    is_former,
    is_in_series,
    is_interest_only,
    limit_after,
    namings,
)
from tieout.credit.deal.parties import Parties
from tieout.credit.deal.quantities import Quantity, quantities, taken_as
from tieout.credit.deal.setting import Setting, above, period_in
from tieout.credit.deal.standing import placed
from tieout.credit.deal.vocabulary import cue, definitions, says

_NEGATIVE = re.compile(r"(?<=was )(?:negative|a loss of) $|(?<=is |of )negative $")
_THE = re.compile(r"(?i)\b(?:the|first|last) $")
_NEXT_PHRASE = re.compile(r"[;,]\s|#|\s(?:and|but|while|with|against|to|for|which|that|on|secured|backed)\s")


class Around(NamedTuple):
    """A sentence on either side of a figure, with # for each other figure."""

    before: str
    after: str = ""
    name: str = ""
    """The words after the figure that name it."""

    @property
    def clause(self) -> str:
        return re.split(r"#|[;,]\s", self.before)[-1]

    def last(self, words: int) -> str:
        return " ".join(self.clause.split()[-words:])


def stated(sentence: Sentence, file: File, parties: Parties) -> Iterator[Mention]:
    text = parties.without_possessive(sentence.text)
    found = quantities(text, file.decimal_comma)
    for at, quantity in enumerate(found):
        before = _masked(text, found[:at], 0, quantity.start)
        after = _masked(text, found[at + 1 :], quantity.end, len(text))
        if is_former(before) or cue("otherwise", r" ?(?:of |in )?{}").match(after):
            continue
        before, negative = _NEGATIVE.subn("", before)
        for name, footing, words in namings(quantity, before, after):
            if definitions()[name].flow and _is_of_part_year(text, found, at):
                continue
            if name == "amortisation" and not words and is_interest_only(before, after):
                continue
            if (taken := taken_as(quantity, definitions()[name].measure)) and not is_a_part(name, after):
                if negative and taken.number:
                    taken = replace(taken, number=-abs(taken.number), text=f"negative {taken.text}")
                mention = Mention(name, taken.text, sentence.passage, footing, taken, sentence=sentence.text)
                yield from in_sentence(mention, sentence, Around(before, after, words), file, parties)


def in_sentence(
    mention: Mention, sentence: Sentence, around: Around, file: File, parties: Parties
) -> Iterator[Mention]:
    """The mention as its sentence places it, unless that is about something else."""
    if says("retired", around.last(4)) and mention.name not in ("tenor", "maturity"):
        return
    if says("conditional", around.before):
        return
    if definitions()[mention.name].group == "accounts" and is_in_series(around.after):
        return
    if definitions()[mention.name].flow and cue("but_for").match(around.before):
        return
    if definitions()[mention.name].group != "loan":
        yield from filter(None, [placed(mention, _setting(sentence, around), file, parties)])
    elif not says("conditions_part", *above(sentence.passage)) and not says("projection_part", around.before):
        near = f"{around.last(6)} {around.name} {_NEXT_PHRASE.split(around.after)[0][:40]}"
        yield from filter(None, [placed(_of_loan(mention, around), Setting(near), file, parties)])


def _is_of_part_year(text: str, found: Sequence[Quantity], at: int) -> bool:
    """Whether the last length of time before the figure, or one just after it, is as "the six months to June"."""
    before = [each for each in found[:at] if each.unit == "months"][-1:]
    after = [
        each
        for each in found[at + 1 : at + 2]
        if each.unit == "months" and "," not in text[found[at].end : each.start]
    ]
    return any(each.number < 12 and _THE.search(text[: each.start]) for each in (*before, *after))


def _of_loan(mention: Mention, around: Around) -> Mention:
    facility = "" if says("whole", around.last(2)) else facility_beside(around.before, around.after)
    if says("not_offered", around.before):
        return replace(mention, facility=facility, footing=Footing.CANDIDATE)
    if mention.name == "amount":
        is_history = says("history", around.before, *above(mention.passage))
        return replace(
            mention, facility=facility, footing=Footing.CANDIDATE if is_history else mention.footing
        )
    # The sentence may have begun with an old loan and gone on to the new one, or not.
    described = around.before.rpartition(", which ")[0]
    is_old = says("other_debt", around.before) or says("retired", described) or says("history", described)
    footing = Footing.CANDIDATE if is_old else mention.footing
    return replace(mention, facility=facility or facility_of(around.clause, around.before), footing=footing)


def _setting(sentence: Sentence, around: Around) -> Setting:
    before, after, name = around
    aside = clause_after(after)
    inherited = cue("covenant_part").search(before) if not says("actual", around.clause) else None
    near = " ".join((around.clause, name, limit_after(after), aside, inherited[0] if inherited else ""))
    # "Revenue was # and EBITDA # in FY2025" dates both, unless it goes on to compare.
    shared = "" if says("former", after) or says("projection", after) else after.partition("(")[0]
    period = period_in(
        aside,
        *(
            re.sub(
                r"\b(?:from #.*? to|since \d+|(?:founded|built|opened|completed) in \d+)|\([^()]*\)", "", each
            )
            for each in (around.clause, before)
        ),
        shared,
    )
    return Setting(near, period, before, sentence.earlier)


def _masked(text: str, others: Sequence[Quantity], start: int, end: int) -> str:
    pieces = []
    for other in (each for each in others if each.measure != "date"):
        pieces += [text[start : other.start], "#"]
        start = other.end
    return "".join([*pieces, text[start:end]])
