"""A hosted model's answer: it reads generously and writes freely, and must cite a line that can be the answer."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from tieout.credit.answers.bearing import Declined
from tieout.credit.answers.lines import Line
from tieout.credit.answers.question import Question
from tieout.credit.answers.wording import DECLINED, joined, quoted
from tieout.credit.papers import Citation, Paper, sources_of
from tieout.credit.prose import Prose, tie
from tieout.evidence import Passage
from tieout.models import Model
from tieout.text.citations import PASSAGE_ID

_MOST_QUOTED = 2
Place = tuple[str, str]


def fitting(lines: Sequence[Line], first: Iterable[Line], tokens: int) -> list[Line]:
    """As many lines as fit, in their own order. The passages of `first` are the last to be left out."""
    rank = {place: at for at, place in enumerate(dict.fromkeys(_place(line.passage) for line in first))}
    ordered = sorted(range(len(lines)), key=lambda at: rank.get(_place(lines[at].passage), len(rank)))
    # Three characters to a token is on the safe side, and an id takes a few more.
    used = accumulate(len(lines[at].words + lines[at].lead) // 3 + 10 for at in ordered)
    return [
        lines[at] for at in sorted(at for at, so_far in zip(ordered, used, strict=True) if so_far <= tokens)
    ]


def ask_fully(
    question: Question, papers: tuple[Paper, ...], shown: Sequence[Line], able: Sequence[Line], model: Model
) -> Prose:
    sources = sources_of(papers)
    passages = {_place(passage): passage for passage in sources.passages}
    listed = [(passages[_place(line.passage)].id, line) for line in shown]
    reply = model.ask_text(
        "credit/answer_fully", _written, max_tokens=900, question=question.text, lines=listed
    )
    if reply.lstrip('*"“').lower().startswith(DECLINED.lower()):
        raise Declined
    cited = list(filter(None, map(sources.get, dict.fromkeys(re.findall(PASSAGE_ID, reply)))))
    answer = tie(reply, sources, cited)
    places = set(map(_place, cited))
    resting = [
        line
        for line in able
        if _place(line.passage) in places or Citation.of(line.passage) in answer.citations
    ]
    if not resting:
        raise Declined("unsupported")
    return joined([answer, quoted(resting[:_MOST_QUOTED])])


def _written(reply: str) -> str:
    if not reply.strip():
        raise ValueError
    return reply.strip()


def _place(passage: Passage) -> Place:
    """A passage's number is the same whatever it is read with. The letters of its id are not."""
    return passage.source, passage.id.rpartition(".")[2]
