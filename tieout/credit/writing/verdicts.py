"""What prose may not say, however well its figures tie: a verdict that is not the matrix's, or an approval."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from tieout.credit.policy.records import Check, Compliance
from tieout.credit.writing.claims import Clause, clauses, negated, turns
from tieout.credit.writing.vocabulary import cue, measures, roots, vocabulary
from tieout.evidence import figures_in

APPROVES = "it speaks of an approval that only the committee can give"
RECOMMENDS = "it recommends the loan without a condition, though the matrix is not clear"
CONTRADICTS = "it does not agree with the compliance matrix"
MISSTATES = "it gives a ratio a value that is not the deal's"

_IS = re.compile(
    r"(?: ratio)?(?: \([^()]{1,30}\))?(?: ratio)?(?: is| of| stands at|,? at| is at|:| comes to)? (?:about |only )?"
)


def objection(
    sentence: str, before: str, compliance: Compliance | None, ratios: Mapping[str, Sequence[float]]
) -> str | None:
    """Why the sentence may not stand. `before` is the one that its "this" may point to; `ratios` are the deal's."""
    matrix = _Matrix(compliance or Compliance(checks=()))
    if any(map(_grants, turns(sentence))):
        return APPROVES
    if not matrix.clear and _recommends(sentence):
        return RECOMMENDS
    if any(_misstates(sentence, name, ratios.get(name, ())) for name in vocabulary()["ratios"]):
        return MISSTATES
    subjects = matrix.named(before) if cue("pronoun").match(sentence) else None
    for clause in clauses(sentence):
        if clause.sweeping or matrix.named(clause.text) is not None:
            subjects = None if clause.sweeping else matrix.named(clause.text)
        if matrix.contradicts(clause, subjects, sentence):
            return CONTRADICTS
    return None


def _grants(clause: str) -> bool:
    granted = cue("granted").search(clause)
    if not granted or not (cue("credit").search(clause) or len(clause.split()) < 4):
        return False
    lead = clause[: granted.start()]
    return not (
        negated(lead) or cue("unasserted").search(lead) or re.search(r"(?i)\b(?:be|only|when)\b", lead)
    )


def _recommends(sentence: str) -> bool:
    advice = cue("recommended").search(sentence)
    if not advice or not cue("approval").search(sentence) or negated(sentence[: advice.start()]):
        return False
    return not (cue("conditional").search(sentence) or cue("declined").search(sentence))


def _misstates(sentence: str, ratio: str, values: Sequence[float]) -> bool:
    """A limit, a covenant or a stressed value ties as well as the deal's own does."""
    if cue("scenario").search(sentence) or cue("later").search(sentence):
        return False
    kind = vocabulary()["ratios"][ratio]
    figures = {figure.start: figure for figure in figures_in(sentence) if figure.kind == kind}
    own = [value * 100 if kind == "percent" else value for value in values]
    for name in measures()[ratio].finditer(sentence):
        stated, lead = _IS.match(sentence, name.end()), sentence[: name.start()]
        figure = figures.get(stated.end()) if stated else None
        if not figure or lead.lower().endswith("net ") or cue("covenant").search(lead):
            continue
        near = " ".join([lead.rpartition(",")[2], *sentence[figure.end :].split()[:1]])
        if not cue("bound").search(near) and all(
            abs(each - float(figure.value)) > figure.step for each in own
        ):
            return True
    return False


class _Matrix:
    def __init__(self, compliance: Compliance) -> None:
        self._checks = [check for check in compliance.checks if check.status != "N/A"]
        self._stressed = compliance.sensitivities
        self.clear = bool(self._checks) and _all_pass(self._checks) and not compliance.not_assessed

    def named(self, text: str) -> list[Check] | None:
        """The checks that it speaks of; None if it names no measure at all."""
        named = [check for check in self._checks if _is_about(text, check.criterion)]
        return named if named or _measures(text) else None

    def contradicts(self, clause: Clause, subjects: list[Check] | None, sentence: str) -> bool:
        if not clause.verb or not cue("policy" if subjects is None else "rule").search(clause.text):
            return False
        if cue("covenant").search(clause.text) and not re.search(r"(?i)\bpolic", clause.text):
            return False
        if cue("scenario").search(sentence):
            return self._fails_stressed(clause, self._checks if subjects is None else subjects)
        if not clause.asserted:
            return False
        if subjects is None:
            return self._overstates(clause, sentence)
        return _disagrees(clause, subjects) if subjects else clause.passes() is not None

    def _fails_stressed(self, clause: Clause, subjects: Sequence[Check]) -> bool:
        held = [check for check in subjects if clause.passes(check.limit)]
        rows = [row for row in self._stressed if any(_is_about(row.ratio, check.criterion) for check in held)]
        meant = [row for row in rows if _sizes(row.value) & _sizes(clause.text)] or rows
        return not _all_pass(held) or any(row.status == "FAIL" for row in meant)

    def _overstates(self, clause: Clause, sentence: str) -> bool:
        if not (passes := clause.passes()):
            return passes is False and bool(self._checks) and _all_pass(self._checks)
        if not cue("excepting").search(sentence):
            return not self.clear
        if not cue("all").search(clause.text):
            return not any(check.status == "PASS" for check in self._checks)
        excepted = self.named(sentence) or [check for check in self._checks if check.status == "FAIL"]
        return not self._checks or not _all_pass([check for check in self._checks if check not in excepted])


def _disagrees(clause: Clause, subjects: Sequence[Check]) -> bool:
    # Of two limits on one measure, a sentence means the one whose figure it gives.
    meant = [check for check in subjects if _sizes(clause.text) & _sizes(check.limit)]
    meant += [
        check for check in subjects if not any(_is_about(each.criterion, check.criterion) for each in meant)
    ]
    if cue("undecided").search(clause.text) and not clause.passes():
        meant = [check for check in meant if check.status != "REVIEW"]
    failing = [check.criterion for check in meant if check.status == "FAIL"]
    return any(
        check.status != "PASS" if passes else not any(_is_about(each, check.criterion) for each in failing)
        for check in meant
        if (passes := clause.passes(check.limit)) is not None
    )


def _is_about(text: str, criterion: str) -> bool:
    if measured := _measures(criterion):
        return bool(measured & _measures(text))
    return set() < roots(criterion) <= roots(text)


def _measures(text: str) -> set[str]:
    return {name for name, pattern in measures().items() if pattern.search(text)}


def _sizes(text: str) -> set[Decimal]:
    return {figure.size for figure in figures_in(text)}


def _all_pass(checks: Sequence[Check]) -> bool:
    return all(check.status == "PASS" for check in checks)
