"""The deal and the guidelines as they now stand: what the user corrected can be neither read nor tied to."""

from collections.abc import Sequence
from functools import lru_cache

from tieout.credit.context import Context
from tieout.credit.deal.records import Term
from tieout.credit.deal.superseded import blanked, with_gap
from tieout.credit.desk import policy_shelf
from tieout.credit.papers import Paper, having, sources_of
from tieout.credit.policy import shelved_policy
from tieout.credit.policy.records import CORRECTIONS, Policy, Rule
from tieout.evidence.proofs.quoted import unit_of


def standing_sources(context: Context) -> tuple[Paper, ...]:
    """The teaser, the deal's other files and the entries, with each superseded figure blanked where it stood."""
    analysis = context.analysis
    if not analysis or not analysis.replaced:
        return context.facts
    return tuple(
        paper if paper.role == "entries" else _without(paper, analysis.replaced, analysis.terms)
        for paper in context.facts
    )


def standing_guidelines(context: Context) -> tuple[Paper, ...]:
    """The guidelines without changed limits and struck rules, and then the user's corrections as a paper."""
    papers, policy = having(context.papers, "guidelines"), policy_of(context)
    own = dict.fromkeys(rule.rule.quote for rule in policy.rules if rule.rule.source == CORRECTIONS)
    corrections = Paper(name=CORRECTIONS, role="guidelines", text="".join(f"- {each}\n" for each in own))
    return (*(_corrected(paper, policy) for paper in papers), *[corrections] * bool(own))


def policy_of(context: Context) -> Policy:
    """The rules of the deal's guidelines as corrected. There are none until the guidelines have been read."""
    return shelved_policy(having(context.papers, "guidelines"), policy_shelf()) or Policy()


@lru_cache(maxsize=16)
def _without(paper: Paper, old: tuple[Term, ...], standing: tuple[Term, ...]) -> Paper:
    """A like figure stays where a standing fact of its own is cited, as a vacancy of 5% beside a rate of 5%."""
    sources, text = sources_of((paper,)), paper.text
    comma = sources.writes_decimal_comma(paper.name)
    for passage in sources.passages:
        here = (paper.name, passage.start)
        kept = {each.number for each in standing if _place(each) == here and not each.computed} - {None}
        gone = [each for each in old if each.number not in kept or _place(each) == here]
        words = blanked(
            passage.text,
            gone,
            unit_of(passage, len(passage.cells) - 1 if passage.cells else None).power,
            comma,
        )
        for each in gone:
            if _place(each) == here and not each.computed and (at := words.find(each.value)) >= 0:
                words = with_gap(words, at, at + len(each.value))
        text = text[: passage.start] + words + text[passage.end :]
    lines = (blanked(line, old) if line.lstrip("\f").startswith("#") else line for line in text.split("\n"))
    return paper.model_copy(update={"text": "\n".join(lines)})


def _place(term: Term) -> tuple[str, int]:
    return term.citation.source, term.citation.start


def _corrected(paper: Paper, policy: Policy) -> Paper:
    text = paper.text
    for rule in (each for each in policy.replaced if each.rule.source == paper.name):
        start, end = rule.rule.start, rule.rule.end
        text = text[:start] + _rule_without(text[start:end], rule, policy.rules) + text[end:]
    return paper.model_copy(update={"text": text})


def _rule_without(words: str, rule: Rule, standing: Sequence[Rule]) -> str:
    """A rule loses its figure. One with none loses its words, unless another rule stands on them."""
    if rule.test:
        limit = Term(
            name="", label="", value="", citation=rule.rule, number=rule.test.number, unit=rule.test.unit
        )
        if (without := blanked(words, [limit])) != words:
            return without
    if (at := words.find(rule.rule.quote)) >= 0:
        return with_gap(words, at, at + len(rule.rule.quote))
    is_shared = any(
        (each.rule.source, each.rule.start) == (rule.rule.source, rule.rule.start) for each in standing
    )
    return words if is_shared else with_gap(words, 0, len(words))
