"""Answers from the compliance matrix. A status is code's, and no model words it again."""

from collections.abc import Sequence

from tieout.credit.answers.question import LIMITS, Question
from tieout.credit.answers.terms import Terms, asked_in, said_in, spaced
from tieout.credit.answers.vocabulary import cue
from tieout.credit.answers.wording import page
from tieout.credit.policy.records import Check, Compliance
from tieout.credit.prose import Prose
from tieout.credit.search.words import stems

_VERDICTS = ("failed", "unsettled", "passed")


def from_matrix(question: Question, compliance: Compliance) -> Prose | None:
    if question.has("stressed") and (answer := _stressed(question, compliance)):
        return answer
    subject = question.without(*_VERDICTS, "this_deal", "fillers") - LIMITS
    if subject == {"#approval"} and question.has("this_deal") and compliance.approvers:
        return page("approvers", (each.rule for each in compliance.approvers), compliance=compliance)
    judged = any(map(question.has, _VERDICTS))
    applying = [check for check in compliance.checks if check.status != "N/A"]
    if subject and (judged or question.has("this_deal")):
        checks = [check for check in applying if _is_about(subject, check.criterion)]
        return _shown(checks, compliance, overall=False) if checks else None
    if (
        subject
        or question.has("procedural")
        or not (judged or (question.has("this_deal") and question.asks_limit))
    ):
        return None
    statuses = {"FAIL"} if question.has("failed") else {"REVIEW"} if question.has("unsettled") else None
    return _shown([each for each in applying if each.status in (statuses or {each.status})], compliance, True)


def _stressed(question: Question, compliance: Compliance) -> Prose | None:
    """Only the scenarios that were worked out are shown, each with its own size."""
    subject = question.without("stressed", "this_deal", "shocked", *_VERDICTS, "fillers") - LIMITS
    rows = [each for each in compliance.sensitivities if _is_about(subject, each.ratio)]
    shocked = set(stems(" ".join(match[0] for match in cue("shocked").finditer(spaced(question.text)))))
    rows = [each for each in rows if shocked & set(stems(each.scenario)[:1])] or rows
    return page("stressed", (), rows=rows) if rows else None


def _is_about(subject: Terms, words: str) -> bool:
    return subject <= said_in(words) | asked_in(words)


def _shown(checks: Sequence[Check], compliance: Compliance, overall: bool) -> Prose:
    citations = (each for check in checks for each in (check.rule, *check.evidence))
    return page("checks", citations, checks=checks, compliance=compliance, overall=overall)
