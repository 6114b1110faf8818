"""The answers that code can find alone: a labelled line, a section, or the passages on a subject."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from tieout.credit.answers.lines import Line
from tieout.credit.answers.question import Question
from tieout.credit.answers.shortlist import Candidate
from tieout.credit.answers.terms import asked_in, said_in

_MOST_LINES = 3
# The share of a question that a line must bear out to be quoted with no model's word for it.
_ON_THE_SUBJECT = 0.6
_NEAR_THE_BEST = 0.15
# The share of a heading that a question must ask for.
_LEAST_FIT, _LEAST_FIT_OF_A_FACT = 0.15, 0.5


def labelled(question: Question, candidates: Sequence[Candidate]) -> list[Line]:
    """Lines whose label is just what was asked, or else the only one with a figure for it, or those on its status."""
    whole = [each for each in candidates if each.whole and not each.astray]
    sure = [each for each in whole if each.labelled == 1] or [
        each for each in whole if _in_column(question, each)
    ]
    lone_figure = len(whole) == 1 and question.figures and any(topic.strict for topic in question.topics)
    # How a thing stands is a whole sentence, which a model could not shorten.
    if not sure and (lone_figure or question.terms > {"#status"}):
        sure = whole
    return distinct(each.line for each in sure)[: _MOST_LINES * 2]


def section(question: Question, lines: Sequence[Line], among: Sequence[Line]) -> list[Line]:
    """Those of `lines` under the heading or lead-in that is most nearly the question."""
    tops = {(line.passage.source, *line.passage.headings[:1]) for line in among if line.passage.headings}
    tops_in = Counter(source for source, _ in tops)
    under: defaultdict[tuple[str, ...], list[Line]] = defaultdict(list)
    for line in lines:
        path = (line.passage.source, *line.passage.headings, *filter(None, [line.lead]))
        # A heading with no other beside it is the document's title.
        for depth in range(2 + (tops_in[path[0]] == 1), len(path) + 1):
            under[path[:depth]].append(line)
    fits = {path: _fit(question, path) for path in under}
    best = max(fits.values(), default=0)
    least = _LEAST_FIT if question.is_open else _LEAST_FIT_OF_A_FACT
    nearest = [path for path in under if fits[path] == best]
    # A heading on the same subject above the nearest holds the rest of it.
    chosen = [
        path for path in under if fits[path] >= least and any(each[: len(path)] == path for each in nearest)
    ]
    return list(dict.fromkeys(line for path in chosen for line in under[path]))


def on_the_subject(candidates: Sequence[Candidate]) -> list[Line]:
    near = [each for each in candidates if each.covered >= _ON_THE_SUBJECT]
    return distinct(each.line for each in near if each.score >= near[0].score - _NEAR_THE_BEST)[:_MOST_LINES]


def with_items(chosen: Iterable[Line], lines: Sequence[Line]) -> list[Line]:
    """A line that ends in a colon brings its list."""
    return list(dict.fromkeys(each for line in chosen for each in (line, *_items(line, lines))))


def _items(opener: Line, lines: Sequence[Line]) -> Iterable[Line]:
    if not opener.words.endswith(":") or opener not in lines:
        return ()
    return takewhile(lambda item: opener.words in item.lead, lines[lines.index(opener) + 1 :])


def _in_column(question: Question, candidate: Candidate) -> bool:
    """As each tranche's "Tenor". Any table may have an "Amount"."""
    return question.terms != {"#amount"} and [asked_in(each) for each, _ in candidate.line.columns] == [
        question.terms
    ]


def _fit(question: Question, path: tuple[str, ...]) -> float:
    own = asked_in(path[-1])
    if not own or not question.terms <= own.union(*map(said_in, path[1:])):
        return 0
    return len(own & question.terms) / len(own)


def distinct(lines: Iterable[Line]) -> list[Line]:
    first: dict[str, Line] = {}
    for line in lines:
        first.setdefault(line.words, line)
    return list(first.values())
