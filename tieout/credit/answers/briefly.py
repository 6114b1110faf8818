"""The embedded model's part in an answer: a few words, which only point at a line."""

import re
from collections.abc import Sequence
from itertools import accumulate

from tieout.credit.answers.bearing import Declined
from tieout.credit.answers.lines import Line
from tieout.credit.answers.question import Question
from tieout.credit.answers.quoting import distinct, with_items
from tieout.credit.answers.shortlist import Candidate
from tieout.credit.answers.terms import spaced
from tieout.credit.answers.vocabulary import cue
from tieout.credit.answers.wording import joined, page, quoted
from tieout.credit.prose import Prose
from tieout.credit.search.words import stems
from tieout.evidence import figures_in
from tieout.models import Model, UnfitReply

# The embedded model reads about four characters to a token, and each is waited for.
_MOST_SHOWN, _MOST_READ, _NEAR_THE_BEST = 4, 750, 0.3
_LONGEST_REPLY = 90
_AT_A_GLANCE = 100
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def ask_briefly(
    question: Question, candidates: Sequence[Candidate], among: Sequence[Line], model: Model
) -> Prose:
    lines = _to_show(candidates)
    try:
        reply = model.ask_text(
            "credit/answer_briefly",
            str.strip,
            max_tokens=_LONGEST_REPLY + 10,
            grammar=model.prompts.render("credit/answer_grammar", longest=_LONGEST_REPLY),
            question=question.text,
            lines=lines,
        )
    except UnfitReply:
        return _unsure(lines)
    if not cue("not_stated").search(spaced(reply)) and (line := _pointed_at(reply, question, lines)):
        words = _cut(reply, line)
        short = [page("short", [line.citation], words=words, line=line)] if words else []
        return joined([*short, quoted(with_items([line], among))])
    # A small model overlooks answers. Its word alone is no ground to say that the documents lack one.
    if whole := [each.line for each in candidates if each.whole and each.line in lines]:
        return _unsure(whole)
    raise Declined("unread")


def _to_show(candidates: Sequence[Candidate]) -> list[Line]:
    close = distinct(each.line for each in candidates if each.score >= candidates[0].score - _NEAR_THE_BEST)
    # A lead-in is read with its item.
    near = [line for line in close if not any(line.words == other.lead for other in close)]
    read = accumulate(len(line.standalone) for line in near)
    return near[: min(_MOST_SHOWN, max(2, sum(length <= _MOST_READ for length in read)))]


def _pointed_at(reply: str, question: Question, lines: Sequence[Line]) -> Line | None:
    """The line that holds every number of the reply, and most of the words that it adds to the question."""
    asked = _pieces(question.text)
    new = _pieces(reply) - asked
    numbers = {piece for piece in new if piece[0].isdigit()}
    held = [_pieces(line.standalone) for line in lines]
    shares = [len(new & each) / len(new) if new and numbers <= each else 0 for each in held]
    return lines[shares.index(max(shares))] if max(shares) >= 0.5 else None


def _pieces(text: str) -> set[str]:
    """Stems, and numbers by their leading digits: "$25 million" points at "$25,000,000"."""
    numbers = {re.sub(r"\D", "", number).strip("0") or "0" for number in _NUMBER.findall(text)}
    return numbers | {stem for stem in stems(_NUMBER.sub(" ", text)) if not cue("scale").fullmatch(stem)}


def _cut(reply: str, line: Line) -> str:
    """The figure or the name in a line too long to take in at a glance, in the line's own words."""
    found = re.search(rf"(?<!\w){re.escape(reply.rstrip('.'))}(?!\w)", line.words, re.I)
    if not found or line.columns or len(line.words) <= _AT_A_GLANCE:
        return ""
    # "$148" is not a part of "$148 million".
    touched = [
        each for each in figures_in(line.words) if each.start < found.end() and each.end > found.start()
    ]
    edges = [*found.span(), *(edge for each in touched for edge in (each.start, each.end))]
    return line.words[min(edges) : max(edges)] if touched or not found[0].islower() else ""


def _unsure(lines: Sequence[Line]) -> Prose:
    return joined([page("none", (), of="answer"), quoted(lines)])
