"""One document, read by code from its first clause to its last. What cannot be read is named."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from tieout.credit.papers import Paper
from tieout.credit.policy.clauses import Clause, clauses_of
from tieout.credit.policy.limits import limits_of
from tieout.credit.policy.measures import measures, named_in
from tieout.credit.policy.provisions import authorities_in, definition_in, duty_in, unplaced
from tieout.credit.policy.readings import Reading, readings_of
from tieout.credit.policy.records import Authority, Definition, Duty, Limit, Policy
from tieout.credit.policy.vocabulary import lexicon, says
from tieout.credit.policy.wording import Wording, wordings_of
from tieout.evidence import figures_in

# More rows for review than this would bury the failures.
MOST_DUTIES = 20
# A text that lays this many duties on "institutions" is addressed to banks, not written by one.
_REGULATORY = 20
_ADDRESSED = re.compile(r"^(.{0,80}?)\b(?:should|shall|must)\b")
_NAMED_PARTS = 6
# No rule is as long as this, and the work on a clause grows faster than its length.
_LONGEST, _MOST_FIGURES = 3000, 40
# Room for a line break and the next item's marker.
_ADJACENT = 12


@dataclass
class Findings:
    source: str
    limits: list[Limit] = field(default_factory=list)
    duties: list[tuple[Duty, Clause]] = field(default_factory=list)
    authorities: list[Authority] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    unread: list[Clause] = field(default_factory=list)
    """They hold a figure or a binding word that became nothing above."""
    regulation: bool = False
    unnamed: list[Clause] = field(default_factory=list)
    """They set a limit on something that code does not know by that name."""

    def note(self, duty: Duty, clause: Clause) -> None:
        """A list of prohibited activities is one rule."""
        last, first = self.duties[-1] if self.duties else (duty, None)
        if first and last.subject == duty.subject == "prohibition" and first.headings == clause.headings:
            whole = {"quote": f"{last.rule.quote}; {duty.rule.quote}", "end": duty.rule.end}
            changes = {"rule": last.rule.model_copy(update=whole), "words": f"{last.words}; {duty.words}"}
            if last.level == duty.level and duty.rule.start - last.rule.end < _ADJACENT:
                self.duties[-1] = (last.model_copy(update=changes), first)
                return
        self.duties.append((duty, clause))

    def doubtful(self) -> list[Clause]:
        """Those with a figure that a capable model may be able to place."""
        return [each for each in dict.fromkeys((*self.unnamed, *self.unread)) if _is_askable(each)]

    def take(self, limits: Sequence[Limit]) -> None:
        """A model's reading adds to code's, and takes the place only of a limit with no measure."""
        placed = {(each.rule, each.number) for each in self.limits if each.measure}
        new = {(each.rule, each.number): each for each in limits if (each.rule, each.number) not in placed}
        named = [each for each in self.limits if (each.rule, each.number) not in new]
        self.limits = sorted([*named, *new.values()], key=lambda each: each.rule.start)

    def policy(self) -> Policy:
        crowded = sum(duty.subject != "prohibition" for duty, _ in self.duties) > MOST_DUTIES
        kept = [duty for duty, _ in self.duties if duty.subject == "prohibition" or not crowded]
        unread = self.unread + [clause for duty, clause in self.duties if duty not in kept]
        return Policy(
            limits=tuple(self.limits),
            duties=tuple(kept),
            authorities=tuple(self.authorities),
            definitions=tuple(self.definitions),
            not_assessed=self._not_assessed(sorted(unread, key=lambda clause: clause.citation.start)),
        )

    def _not_assessed(self, unread: Sequence[Clause]) -> tuple[str, ...]:
        if self.regulation:
            but = ", but for the limits listed" if self.limits else ""
            return (f"{self.source}: all of it{but}. It is regulation, which search serves.",)
        if not (self.limits or self.duties):
            return (f"{self.source}: all of it. No limit on a deal was found in it.",)
        return tuple(f"{self.source}: {words}" for words in _sections(unread))


def read_by_code(paper: Paper) -> Findings:
    clauses = list(clauses_of(paper))
    openings = (match[1] for clause in clauses if (match := _ADDRESSED.match(clause.text)))
    if sum(says("regulated", words) for words in openings) < _REGULATORY:
        return read_clauses(paper.name, clauses)
    # Its amounts and periods are thresholds for a bank's processes. Only a cap on a ratio is one on a deal.
    binding = (each for each in clauses if re.search(r"\d", each.text) and says("binding", each.text))
    caps = [each for each in read_clauses(paper.name, binding).limits if each.measure]
    return Findings(paper.name, [each for each in caps if measures()[each.measure].over], regulation=True)


def read_clauses(source: str, clauses: Iterable[Clause]) -> Findings:
    findings = Findings(source)
    for clause in clauses:
        if len(clause.text) > _LONGEST or len(figures_in(clause.text)) > _MOST_FIGURES:
            findings.unread.append(clause)
        elif authorities := list(authorities_in(clause)):
            findings.authorities += authorities
        elif defined := definition_in(clause):
            findings.definitions.append(defined[0])
            if re.search(r"\d", defined[1]):
                _read(replace(clause, text=defined[1]), findings)
        else:
            _read(clause, findings)
    return findings


def _read(clause: Clause, findings: Findings) -> None:
    cells = list(wordings_of(clause))
    wordings = cells or list(wordings_of(replace(clause, cells=())))
    whole = [_read_whole(clause, wording, findings) for wording in wordings]
    others = [each for each in clause.cells[1:] if cells and not any(one.text in each[1] for one in cells)]
    if not all(whole) or any(figures_in(cell) or _demands(f"{header} {cell}") for header, cell in others):
        findings.unread.append(clause)


def _demands(words: str) -> bool:
    return any(says(name, words) for name in ("binding", "prohibition", "subjects"))


def _read_whole(clause: Clause, wording: Wording, findings: Findings) -> bool:
    """Whether all that could matter in the wording became a limit or a duty."""
    last = [each for each in findings.limits[-1:] if 0 <= clause.citation.start - each.rule.end < 3]
    readings = readings_of(wording, "".join(each.criterion for each in last if not clause.cells))
    limits = list(limits_of(wording, readings, clause.citation))
    findings.limits += [each for each in limits if not _is_repeated(each, findings.limits)]
    introduces = clause.text.endswith(":")
    duty = None if introduces or (limits and not _asks_more(wording)) else duty_in(clause, wording, readings)
    left = [each for each in readings if not each.is_size][len(limits) :]
    if not duty and not introduces and _is_rule(wording, left):
        duty = unplaced(clause, wording)
    if (limits or duty) and any(not each.measures and not each.is_size for each in readings):
        findings.unnamed.append(clause)
    if duty:
        findings.note(duty, clause)
    if limits or duty:
        return bool(duty) or not left
    words = f"{wording.text} {clause.section}"
    return not (readings or _demands(words) or says("demanding", words))


def _is_rule(wording: Wording, left: Sequence[Reading]) -> bool:
    """Whether figures that became no limit may bound the deal all the same."""
    text = wording.text
    if says("statistic", text, *wording.hints[:1]) or says("fee", text) or says("process", text):
        return False
    is_ratio = any(each.statement.quantity.unit in ("%", "x") for each in left)
    return is_ratio and bool(named_in(text) or (says("binding", text) and lexicon("terms").find(text)))


def _is_askable(clause: Clause) -> bool:
    return len(clause.text) <= _LONGEST and bool(figures_in(clause.text))


def _asks_more(wording: Wording) -> bool:
    """As in "the LTV must not exceed 60%, and a guarantee is required"."""
    rest = wording.statements[-1].after
    return says("binding", rest) and says("subjects", rest)


def _is_repeated(limit: Limit, limits: Sequence[Limit]) -> bool:
    """A list's lead-in is read with each of its items."""
    alike = (each for each in limits[-12:] if each.rule.section == limit.rule.section)
    return any(each.model_copy(update={"rule": limit.rule}) == limit for each in alike)


def _sections(clauses: Sequence[Clause]) -> list[str]:
    """One line for each chapter, with the parts of it that are concerned."""
    chapters: dict[str, dict[str, None]] = {}
    for clause in clauses:
        page = f"p. {clause.citation.page}" if clause.citation.page else "text under no heading"
        chapter, *parts = clause.headings or (page,)
        chapters.setdefault(chapter, {}).update(dict.fromkeys(parts[:1]))
    return [
        chapter + (f" ({'; '.join(parts)})" if 0 < len(parts) <= _NAMED_PARTS else "")
        for chapter, parts in chapters.items()
    ]
