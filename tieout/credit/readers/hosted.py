"""The reader for a hosted model, which reads everything. Code verifies what it points at."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from tieout.credit.deal.facts import recomputed, with_conflicts
from tieout.credit.deal.glossary import folded, glossary
from tieout.credit.deal.records import Analysis, Conflict, Requirement, Term
from tieout.credit.deal.requirements import standard_requirements
from tieout.credit.deal.teasers import NO_LOAN
from tieout.credit.papers import Citation, Paper, having, sources_of
from tieout.credit.policy.records import Policy, Reading, Rule
from tieout.credit.prose import Prose, tie
from tieout.credit.readers import replies
from tieout.credit.readers.verify import UNSTATED, as_policy, as_term, cited
from tieout.errors import InputError
from tieout.evidence import Passage, Sources
from tieout.evidence.proofs.records import ProofError
from tieout.models import Model
from tieout.models.model import Shape
from tieout.text.ranking import Ranker

# In tokens. A policy's reply is about as long as its text, so its parts are short.
_REPLY, _PROMPT, _POLICY_PART, _DEAL_PART = 16_000, 3_000, 5_000, 60_000
_RULES_AT_ONCE = 40
_OPENING = 1200


class HostedReader:
    depth = 2

    def __init__(self, model: Model, tell: Callable[[str], None]) -> None:
        self._model, self._tell = model, tell
        self._reply = min(_REPLY, model.context_window // 3)

    def read_deal(self, papers: Sequence[Paper]) -> Analysis:
        self._tell(f"Reading {', '.join(paper.name for paper in papers)}")
        sources = sources_of(tuple(papers))
        parts = self._parts(sources.passages, _DEAL_PART)
        cases = [{"passages": part, "prefix": _prefix(at)} for at, part in enumerate(parts)]
        found = self._ask("facts", replies.Deal, cases, partial=len(parts) > 1)
        if not any(each.proposes_a_loan for each in found):
            raise InputError(f"{papers[0].name} is not a loan teaser: it proposes no loan.", NO_LOAN)
        terms, notes = _terms([fact for each in found for fact in each.facts], sources)
        worked = recomputed(terms)
        notes += [
            f"The model's formula for {was.title} does not give the stated figure, and is not used."
            for was, now in zip(terms, worked, strict=True)
            if was.formula and not now.formula
        ]
        terms = worked
        if unstated := dict.fromkeys(term.title for term in terms if term.doubt == UNSTATED):
            notes.append(f"No source settles the unit of: {'; '.join(unstated)}. Enter each with its unit.")
        by_id, conflicts = {term.id: term for term in terms}, []
        for dispute in (dispute for each in found for dispute in each.disputes):
            sides = tuple(by_id[id] for id in dispute.facts if id in by_id)
            if len(sides) > 1:
                conflicts.append(
                    Conflict(name=sides[0].name, label=sides[0].title, sides=sides, note=dispute.note)
                )
            else:
                notes.append(f"The model doubts the files: {dispute.note}")
        analysis = Analysis(
            terms=tuple(terms),
            conflicts=tuple(conflicts),
            strengths=tuple(_point(point, sources) for each in found for point in each.strengths),
            risks=tuple(_point(point, sources) for each in found for point in each.risks),
            notes=tuple(notes),
        )
        return with_conflicts(analysis)

    def list_requirements(self, analysis: Analysis, papers: Sequence[Paper]) -> tuple[Requirement, ...]:
        self._tell("Listing what this deal needs")
        sources, standard = sources_of(tuple(papers)), standard_requirements()
        procedures = {paper.name for paper in having(papers, "procedure")}
        asked = [each for each in sources.passages if each.source in procedures]
        files = [each for each in sources.passages if each.source not in procedures]
        cases = [
            {"procedure": part, "passages": self._bearing(files, " ".join(each.quote for each in part))}
            for part in self._parts(asked, _POLICY_PART) or [[]]
        ]
        names = [each.name for each in standard]
        found = self._ask("requirements", replies.Needs, cases, terms=analysis.terms, standard=names)
        listed = {folded(each.name): each for each in standard}
        for need in (need for each in found for need in each.requirements):
            new = _requirement(need, analysis, sources, procedures)
            old = listed.get(folded(need.name))
            listed[folded(need.name)] = old.model_copy(update={"rule": old.rule or new.rule}) if old else new
        return tuple(listed.values())

    def read_policies(self, papers: Sequence[Paper]) -> list[Policy]:
        parts = [
            (paper, part)
            for paper in papers
            for part in self._parts(sources_of((paper,)).passages, _POLICY_PART)
        ]
        cases = [
            {"passages": part, "opening": paper.text[:_OPENING] if part[0].start > _OPENING else ""}
            for paper, part in parts
        ]
        names = ", ".join(paper.name for paper in papers[:3])
        self._tell(f"Reading the rules in {names}")
        found = self._ask(
            "rules",
            replies.Section,
            cases,
            on_reply=lambda so_far: self._tell(f"Read part {so_far} of {len(parts)} of the guidelines"),
        )
        read = [
            (paper, as_policy(reply, part, sources_of((paper,))))
            for (paper, part), reply in zip(parts, found, strict=True)
        ]
        return [Policy.joined([policy for of, policy in read if of is paper]) for paper in papers]

    def read_against(
        self, analysis: Analysis, policy: Policy, papers: Sequence[Paper]
    ) -> tuple[Reading, ...]:
        self._tell(f"Holding the deal against {len(policy.rules)} rules")
        sources = sources_of(tuple(papers))
        batches = list(_batches(policy.rules, max(5, _RULES_AT_ONCE * self._reply // _REPLY)))
        cases = [
            {
                "rules": rules,
                "passages": self._bearing(sources.passages, " ".join(each.rule.quote for each in rules)),
            }
            for rules in batches
        ]
        found = self._ask(
            "readings", replies.Readings, cases, terms=analysis.terms, definitions=policy.definitions
        )
        return tuple(
            reading
            for rules, reply in zip(batches, found, strict=True)
            for reading in _readings(reply, {rule.id for rule in rules}, sources)
        )

    def _ask(
        self, prompt: str, shape: type[Shape], cases: Sequence[Mapping[str, object]], **shared: Any
    ) -> list[Shape]:
        measures = [each for each in glossary().values() if prompt == "facts" or each.unit != "words"]
        return self._model.ask_each(
            f"credit/readers/{prompt}", shape, cases, max_tokens=self._reply, glossary=measures, **shared
        )

    def _parts(self, passages: Sequence[Passage], most: int) -> list[list[Passage]]:
        return self._model.pieces(passages, _line, beside=self._reply + _PROMPT, most=most)

    def _bearing(self, passages: Sequence[Passage], words: str) -> list[Passage]:
        """All of the passages if one prompt holds them, and else those that bear most on the words."""
        most = min(_DEAL_PART, self._model.context_window // 3)
        if len(self._parts(passages, most)) < 2:
            return list(passages)
        scores = Ranker([each.reading for each in passages]).scores(words)
        ranked = [passages[at] for at in (-scores).argsort(kind="stable")]
        kept = {each.id for each in self._parts(ranked, most)[0]}
        return [each for each in passages if each.id in kept]


def _line(passage: Passage) -> str:
    return f"[{passage.id}] {passage.quote}"


def _prefix(part: int) -> str:
    """That of the ids of one part's facts."""
    return "f" + "".join(ascii_lowercase[int(digit)] for digit in str(part)) * bool(part)


def _terms(facts: Sequence[replies.Fact], sources: Sources) -> tuple[list[Term], list[str]]:
    terms, notes = [], []
    for fact in facts:
        try:
            terms.append(as_term(fact, sources))
        except ProofError:
            notes.append(f"The model read {fact.label or fact.name} in no passage, so it is not used.")
    return terms, notes


def _point(point: replies.Point, sources: Sources) -> Prose:
    return tie(point.text, sources, list(filter(None, map(sources.get, point.passages))))


def _requirement(
    need: replies.Need, analysis: Analysis, sources: Sources, procedures: set[str]
) -> Requirement:
    term = next((each for each in analysis.terms if need.fact and each.id == need.fact), None)
    quote = need.evidence and cited(need.evidence, sources)
    citation = term.citation if term else quote if quote and quote.source not in procedures else None
    filled, asked = need.filled and citation is not None, sources.get(need.asked_in)
    return Requirement(
        status="filled" if filled else "open",
        value=(term.value if term else citation.quote) if filled and citation else "",
        citation=citation,
        term=term.name if filled and term and term == analysis.term(term.name) else "",
        note="The model took it as filled, but quoted nothing." if need.filled and not filled else need.note,
        rule=Citation.of(asked) if asked and asked.source in procedures else None,
        **need.model_dump(include={"name", "category", "why", "priority"}),
    )


def _batches(rules: Sequence[Rule], size: int) -> Iterator[list[Rule]]:
    """Runs of about equal length. The branches of one rule stay together."""
    even = len(rules) / max(1, -(-len(rules) // size))
    batch: list[Rule] = []
    for rule in rules:
        if len(batch) >= even and not (rule.branch_of and rule.branch_of == batch[-1].branch_of):
            yield batch
            batch = []
        batch.append(rule)
    if batch:
        yield batch


def _readings(reply: replies.Readings, asked: set[str], sources: Sources) -> Iterator[Reading]:
    facts, _ = _terms(reply.facts, sources)
    for each in reply.readings:
        if each.rule in asked:
            yield Reading(
                rule_id=each.rule,
                scope=tuple(filter(None, (cited(quote, sources) for quote in each.scope))),
                evidence=tuple(filter(None, (cited(quote, sources) for quote in each.evidence))),
                facts=tuple(facts) if each.formula else (),
                **each.model_dump(include={"applies", "formula", "truth", "answer", "reason"}),
            )
