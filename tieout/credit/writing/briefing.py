"""What Writer is told before it asks, and before it drafts."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tieout.bus import AgentMessage
from tieout.credit.agenda import draft_checkpoint
from tieout.credit.context import Context
from tieout.credit.deal.records import Term
from tieout.credit.links import unlinked
from tieout.credit.papers import sources_of
from tieout.credit.writing.evidence import answer_in, passages_at, uncited
from tieout.credit.writing.example import masked, names_in
from tieout.credit.writing.exhibits import (
    exhibits_of,
    open_requirements,
    standing_terms,
)
from tieout.credit.writing.headings import parts_of
from tieout.credit.writing.records import Section, SectionDraft
from tieout.credit.writing.vocabulary import roots, topics_in
from tieout.evidence import Passage, Sources
from tieout.markdown import inline
from tieout.text.markup import plain

# The embedded model gets so many of each kind of thing, and a hosted one all.
_FEW = 3
_CLOSE = 0.5
_LONGEST_STYLE = 900


@dataclass(frozen=True)
class Briefing:
    section: Section
    context: Context
    small: bool
    instruction: str = ""

    @property
    def topics(self) -> set[str]:
        return {topic.name for topic in topics_in(self.section.title) or topics_in(self.section.description)}

    @property
    def terms(self) -> list[Term]:
        if not (analysis := self.context.analysis):
            return []
        if not self.small:
            return standing_terms(self.context)
        names = dict.fromkeys(name for topic in topics_in(self.section.title) for name in topic.terms)
        return [term for term in map(analysis.term, names) if term and not term.disputed][: 2 * _FEW]

    @property
    def parts(self) -> list[str]:
        """The headings over those passages of the deal's files that bear most on the section."""
        passages = self._ranked(sources_of(self.context.facts).passages, 0)
        return list(dict.fromkeys(inline(each.section)[:40] for each in passages if each.section))[: _FEW + 1]

    @property
    def others(self) -> list[SectionDraft]:
        """The other sections that are drafted and up to date, in the pack's order."""
        titles = (each.title for each in self.context.sections if each.title != self.section.title)
        return [draft for title in titles if (draft := self._current(title))]

    @property
    def earlier_answers(self) -> list[AgentMessage]:
        """Those that this section's last draft rested on."""
        draft = self._current(self.section.title)
        return list(draft.agent_queries) if draft else []

    def known(self) -> dict[str, Any]:
        """The values of the part that both prompts open with."""
        matrix, topics = self.context.matrix, self.topics
        ratios = [ratio for ratio in self.context.ratios if ratio.value is not None]
        checks = [check for check in matrix.checks if check.status != "N/A"] if matrix else []
        requirements = open_requirements(self.context)
        if self.small:
            deciding = bool(topics & {"compliance", "recommendation"})
            told = {"FAIL": deciding or "summary" in topics, "REVIEW": "compliance" in topics}
            checks = [check for check in checks if told.get(check.status)][:_FEW]
            ratios = ratios[: _FEW + 2] if topics & {"financials", "ratios"} else []
            requirements = requirements[:_FEW] if topics & {"recommendation", "conditions"} else []
        return {
            "section": self.section,
            "instruction": self.instruction,
            "terms": self.terms,
            "ratios": ratios,
            "checks": checks,
            "checked": matrix is not None,
            "requirements": requirements,
        }

    def for_drafting(self, room: int) -> dict[str, Any]:
        """The other sections share `room` characters."""
        previous = self.context.drafts.get(self.section.title) if self.instruction else None
        others = self.others
        return {
            "earlier": [(draft.name, plain(self.words_of(draft))[: room // len(others)]) for draft in others],
            "titles": [each.title for each in self.context.sections],
            "exhibits": exhibits_of(self.section, self.context),
            "style": "" if self.small else self._style(),
            "previous": self.words_of(previous) if previous else "",
        }

    def words_of(self, draft: SectionDraft) -> str:
        return uncited(unlinked(draft.prose), self.context)

    def passages(self, answers: Iterable[AgentMessage], sources: Sources, room: int) -> list[Passage]:
        """Those behind the answers, and then the facts that bear most on the section, within `room` characters."""
        behind = passages_at((each for answer in answers for each in answer_in(answer).citations), sources)
        names = {paper.name for paper in self.context.facts}
        facts = [passage for passage in sources.passages if passage.source in names]
        if self.small:
            tabled = self._tabled(sources)
            related = self._ranked([passage for passage in facts if passage not in tabled], _CLOSE)[:_FEW]
        else:
            worked = [passage for passage in sources.passages if passage.source not in names]
            related = [*self._ranked(facts, 0), *worked, *facts]
        chosen = []
        for passage in dict.fromkeys([*behind, *related]):
            if len(passage.reading) <= room:
                chosen.append(passage)
                room -= len(passage.reading)
        return chosen

    def _tabled(self, sources: Sources) -> set[Passage]:
        """Those that the pack has told already, in a table or in another section."""
        terms = standing_terms(self.context)
        rows = (each for each in passages_at((term.citation for term in terms), sources) if each.cells)
        said = [term.citation for term in terms if term.kind == "covenant"]
        said += [citation for draft in self.others for citation in draft.citations]
        return {*rows, *passages_at(said, sources)}

    def _ranked(self, passages: Sequence[Passage], share: float) -> list[Passage]:
        """Those that score at least this share of what the best one does."""
        telling = roots(
            " ".join([self.instruction, *(topic.words for topic in topics_in(self.section.title))])
        )
        wanted = telling | roots(
            f"{self.section.title} {self.section.description}", without=("empty", "trade")
        )
        held = {passage: roots(f"{passage.section} {passage.reading}") & wanted for passage in passages}
        counts = Counter(root for found in held.values() for root in found)
        scores = {
            passage: sum(math.log(1 + len(passages) / counts[root]) for root in found)
            for passage, found in held.items()
            # One word of a title is too often a coincidence.
            if found & telling or len(found) > 1
        }
        least = share * max(scores.values(), default=0)
        return sorted((each for each in scores if scores[each] >= least), key=lambda each: -scores[each])

    def _style(self) -> str:
        if not (example := self.context.paper("example")):
            return ""
        names, parts = names_in(example.text), parts_of(example.text)
        same = [
            body for title, body in parts if names.cleaned(title).casefold() == self.section.title.casefold()
        ]
        alike = [body for title, body in parts if self.topics & {topic.name for topic in topics_in(title)}]
        body = next(iter([*same, *alike, *(part.body for part in parts)]), example.text)
        prose = "\n".join(line for line in body.splitlines() if line.strip() and line[0] not in "|#")
        return masked(prose[:_LONGEST_STYLE])

    def _current(self, title: str) -> SectionDraft | None:
        return None if draft_checkpoint(title) in self.context.out_of_date else self.context.drafts.get(title)
