"""Filling the brief's room from the reports: the newest first, and nothing that a later one has replaced."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from tieout.briefs.markup import link, plain
from tieout.briefs.sec.filings import Filing
from tieout.briefs.sec.outline import FIGURE, Block
from tieout.briefs.sec.reports import Report
from tieout.briefs.sec.sections import Section, Topic

# How far into each of its sections a topic is read, against the others.
_DEPTHS = {
    Topic.DISCUSSION: 12,
    Topic.SEGMENTS: 24,
    Topic.COMMITMENTS: 6,
    Topic.DEBT: 6,
    Topic.CAPITAL: 6,
    Topic.EVENTS: 6,
    Topic.LEGAL: 3,
    Topic.RISKS: 3,
    Topic.BUSINESS: 6,
    Topic.MARKET_RISK: 0.5,
    Topic.NOTES: 1,
}
_OLDER, _WITHOUT_FIGURES = 0.25, 0.2
# So that no section, however short, comes before the opening of a weightier one.
_TOKENS_TO_OPEN = 150
# The share of a paragraph's runs of words that a later report has too.
_REVISED, _REPEATED = 0.3, 0.9
_RUN = 4
_LONGEST_CAPTION = 500
_OVERTAKEN = " A later report has been filed, and holds wherever they differ."

# A paragraph, or a table with its caption, which holds the unit.
_Piece = tuple[Block, ...]


class _Candidate(NamedTuple):
    position: int
    rank: float
    filing: Filing
    section: Section
    piece: _Piece


def excerpts(reports: Sequence[Report], labels: Mapping[Filing, str], newest: Filing, room: int) -> str:
    """About `room` tokens of the reports, which come newest first. `newest` is the last filed, read or not."""
    topics, parts = list(Topic), []
    chosen = sorted(
        _within(room, _candidates(reports)),
        key=lambda each: (-each.filing.filed.toordinal(), topics.index(each.section.topic), each.position),
    )
    for (filing, topic), of_topic in groupby(chosen, key=lambda each: (each.filing, each.section.topic)):
        # Management writes "revenue was up 6%" and leaves the period to the cover, so the title names it.
        parts.append(f"## {topic}, {labels[filing]}" if labels[filing] else f"## {topic}")
        parts.append(f"From the {link(filing.name, filing.url)}.{'' if filing == newest else _OVERTAKEN}")
        # Every heading carries the mark, since a model is shown a passage under its nearest heading alone.
        mark = "" if filing == newest else f" (from an earlier {filing.form})"
        for number, (heading, group) in enumerate(groupby(of_topic, key=lambda each: each.section.heading)):
            if heading or number or mark:
                parts.append(f"### {plain(heading or topic)}{mark}")
            parts += [block.markdown for each in group for block in each.piece]
    return "\n\n".join(parts)


def _candidates(reports: Sequence[Report]) -> list[_Candidate]:
    """A piece ranks by how deep in its section it ends, so each section is read from its top."""
    found: list[_Candidate] = []
    for index, report in enumerate(reports):
        later = _Later([section for each in reports[:index] for section in each.sections])
        for _, of_topic in groupby(report.sections, key=lambda section: section.topic):
            for number, section in enumerate(of_topic):
                depth = _depth(section, number) * (_OLDER if index else 1)
                tokens = _TOKENS_TO_OPEN
                for piece in later.standing(section):
                    tokens += _tokens(piece)
                    found.append(_Candidate(len(found), tokens / depth, report.filing, section, piece))
    return found


def _depth(section: Section, number: int) -> float:
    if section.topic in (Topic.BUSINESS, Topic.RISKS):
        # A company puts what it does, and its gravest risks, first.
        return _DEPTHS[section.topic] * 2 / (1 + number / 4)
    has_figures = any(block.rows or FIGURE.search(block.text) for block in section.blocks)
    return _DEPTHS[section.topic] * (1 if has_figures else _WITHOUT_FIGURES)


def _within(room: int, candidates: list[_Candidate]) -> Iterator[_Candidate]:
    said: set[str] = set()
    opened: set[str] = set()
    for each in sorted(candidates, key=lambda each: each.rank):
        text, heading = each.piece[-1].text, each.section.heading
        if text in said:
            continue
        room -= _tokens(each.piece) + (0 if heading in opened else Block(heading).tokens)
        if room < 0:
            return
        said.add(text)
        opened.add(heading)
        yield each


class _Later:
    """What the later reports say, to hold an older report's sections against."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self._headings = {_key(section) for section in sections if section.heading}
        self._topics = {section.topic for section in sections}
        self._runs = {run for section in sections for block in section.blocks for run in _runs(block)}

    def standing(self, section: Section) -> Iterator[_Piece]:
        """The pieces that still hold. What follows a paragraph that was revised leans on it, and goes too."""
        pieces = _pieces(section.blocks)
        if section.topic is Topic.SEGMENTS and section.topic in self._topics:
            # A year's breakdown stays true of that year.
            yield from (piece for piece in pieces if piece[-1].rows or self._share(piece[-1]) < _REVISED)
        elif _key(section) not in self._headings:
            for piece in pieces:
                share = self._share(piece[-1])
                if _REVISED <= share < _REPEATED:
                    return
                if share < _REVISED:
                    yield piece

    def _share(self, block: Block) -> float:
        runs = _runs(block) if self._runs else set()
        return len(runs & self._runs) / len(runs) if runs else 0


def _key(section: Section) -> tuple[Topic, str]:
    """A note keeps its name from one report to the next, but not its number."""
    return section.topic, re.sub(r"[\W\d]+", "", section.heading.lower())


def _runs(block: Block) -> set[int]:
    words = [] if block.rows else re.findall(r"\w+", block.text.lower())
    return {hash(tuple(words[at : at + _RUN])) for at in range(len(words) - _RUN + 1)}


def _pieces(blocks: Sequence[Block]) -> list[_Piece]:
    pieces: list[_Piece] = []
    for block in blocks:
        above = pieces[-1][-1] if pieces else block
        if block.rows and not above.rows and len(above.text) <= _LONGEST_CAPTION:
            pieces[-1] += (block,)
        else:
            pieces.append((block,))
    return pieces


def _tokens(piece: _Piece) -> int:
    return sum(block.tokens for block in piece)
