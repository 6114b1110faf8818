"""A deal's strengths and risks, each tied to where the files bear it out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from tieout.credit.deal.excerpts import excerpts
from tieout.credit.deal.files import File
from tieout.credit.deal.kinds import kinds_of
from tieout.credit.deal.mentions import shortened
from tieout.credit.deal.records import Analysis
from tieout.credit.deal.setting import above
from tieout.credit.deal.vocabulary import load, pattern, says
from tieout.credit.links import cite
from tieout.credit.papers import Citation, sources_of
from tieout.credit.prose import Prose, tie
from tieout.evidence import Passage
from tieout.markdown import inline
from tieout.models import Model

Side = Literal["strength", "risk"]
Points = dict[Side, tuple[Prose, ...]]

_SIDES: tuple[Side, ...] = ("strength", "risk")
_VERDICTS = (*_SIDES, "neutral fact")
_MOST = 6
# A side with this many points already needs no more of the embedded model's time.
_ENOUGH = 4
_MOST_ASKED = 3


class _Written(BaseModel):
    strengths: list[str]
    risks: list[str]


@dataclass(frozen=True)
class Point:
    side: Side
    topic: str
    words: str
    passage: Passage


def written(files: Sequence[File], analysis: Analysis, model: Model) -> Points:
    """A hosted model's own analysis. A point that rests on no passage is dropped."""
    reply = model.ask(
        "credit/deal_points", _Written, max_tokens=1500, passages=excerpts(files, model), analysis=analysis
    )
    sources = sources_of(tuple(file.paper for file in files))
    tied = ([tie(each, sources) for each in texts[:_MOST]] for texts in (reply.strengths, reply.risks))
    return {
        side: tuple(each for each in points if each.citations)
        for side, points in zip(_SIDES, tied, strict=True)
    }


def gathered(files: Sequence[File], analysis: Analysis, confirmed: Sequence[Point] = ()) -> Points:
    """What the files list as such, the sentences that a model confirmed, and what follows from the terms."""
    sources = sources_of(tuple(file.paper for file in files))
    quoted = [*_listed(files), *confirmed]
    points: Points = {}
    for side in _SIDES:
        implied = list(_implied(side, files, analysis))
        own = [each for each in quoted if each.side == side][: _MOST - min(len(implied), 1)]
        tied = [
            tie(_headed(each.topic, f"{each.words.rstrip('.')}."), sources, [each.passage]) for each in own
        ]
        points[side] = (*tied, *implied)[:_MOST]
    return points


def candidates(files: Sequence[File]) -> list[Point]:
    """For each topic, the first sentence that has its cue and states no condition, with a figure if any has."""
    listed = _listed(files)
    sentences = [
        each
        for file in files
        for each in file.sentences
        if not any(says("covenant_part", part) for part in above(each.passage))
        and not (says("ruling", each.text) or says("conditional", each.text))
        and all(point.passage != each.passage for point in listed)
    ]
    sentences.sort(key=lambda each: not re.search(r"\d", each.text))
    found: dict[str, Point] = {}
    for side in _SIDES:
        have = sum(each.side == side for each in listed)
        for signal in (each for each in load("signals")["text"] if each["side"] == side and have < _ENOUGH):
            cued = (
                each for each in sentences if _is_cued(signal["cues"], each.text) and each.text not in found
            )
            if (first := next(cued, None)) and sum(
                each.side == side for each in found.values()
            ) < _MOST_ASKED:
                found[first.text] = Point(side, signal["topic"], shortened(first.text), first.passage)
    return list(found.values())


def confirm(points: Sequence[Point], model: Model) -> list[Point]:
    """Those that the model, told nothing of their cues, takes the same way."""

    def read(reply: str) -> list[Point]:
        verdicts = re.findall("|".join(_VERDICTS), reply)
        return [each for each, verdict in zip(points, verdicts, strict=True) if verdict == each.side]

    lines = ' "\\n" '.join(f'"{number} is a" verdict' for number in range(1, len(points) + 1))
    grammar = f"root ::= {lines}\nverdict ::= " + " | ".join(f'" {word}"' for word in _VERDICTS)
    return model.ask_text(
        "credit/deal_sides", read, max_tokens=10 * len(points), grammar=grammar, points=points
    )


def _is_cued(cues: str, sentence: str) -> bool:
    match = pattern(cues).search(sentence)
    return bool(match and not re.search(r"(?i)\b(?:no|not|never|nor|without)\b", sentence[: match.start()]))


def _headed(topic: str, words: str) -> str:
    return f"**{topic}:** {words}" if topic else words


def _listed(files: Sequence[File]) -> list[Point]:
    points = []
    for file in (each for each in files if not each.is_long):
        end = 0
        for passage in file.passages:
            goes_on, end = "\n" not in file.paper.text[end : passage.start], passage.end
            if not goes_on and not passage.quote.endswith(":") and (side := _side_of(passage)):
                topic, words = _topic_and_words(passage)
                points.append(Point(side, topic, shortened(words, 300), passage))
    return points


def _side_of(passage: Passage) -> Side | None:
    """That of the nearest heading which names one side alone."""
    parts = {side: pattern(entry) for side, entry in load("signals")["parts"].items()}
    label = passage.quote.partition(":")[0] if ":" in passage.quote[:25] else ""
    if parts["neither"].search(label):
        return None
    lead = passage.lead.rpartition(". ")[2] if not passage.cells else ""
    for heading in (label, *passage.headers[:1], lead, passage.section):
        sides = [
            side
            for side in _SIDES
            if len(heading) < 60 and parts[side].search(parts["neither"].sub("", heading))
        ]
        if sides or parts["neither"].search(heading):
            return (
                sides[0]
                if len(sides) == 1 and not (label and heading == label and len(label.split()) > 2)
                else None
            )
    return None


def _topic_and_words(passage: Passage) -> tuple[str, str]:
    neither = pattern(load("signals")["parts"]["neither"])
    if not passage.cells:
        topic, colon, words = passage.quote.partition(": ")
        return (topic, words) if colon and len(topic) < 40 else ("", passage.quote)
    rest = zip(passage.headers[1:], passage.cells[1:], strict=False)
    words = "; ".join(cell for header, cell in rest if not neither.search(header))
    return (passage.cells[0], words) if words else ("", passage.cells[0])


def _implied(side: Side, files: Sequence[File], analysis: Analysis) -> Iterator[Prose]:
    """Their figures are the terms' own, cut from the source by code."""
    kinds = kinds_of(analysis, files[0].paper)
    for signal in (each for each in load("signals")["terms"] if each["side"] == side):
        term = analysis.term(signal["term"])
        if not term or term.disputed or signal.get("kind", "") not in ("", *kinds):
            continue
        is_cued = "cues" not in signal or pattern(signal["cues"]).search(term.value)
        if is_cued and not pattern(signal.get("unless", "")).search(term.value):
            words = signal["says"].format(inline(shortened(term.value, 160).rstrip(".")))
            yield _cited(_headed(signal["topic"], words), term.citation)


def _cited(markdown: str, citation: Citation) -> Prose:
    return Prose(linked=f"{markdown.removesuffix('.')} {cite(citation)}.", citations=(citation,))
