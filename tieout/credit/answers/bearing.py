"""Whether a line can be the answer at all. What fails here is declined, whatever a model would make of it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from tieout.credit.answers.lines import Line
from tieout.credit.answers.question import LIMITS, Question
from tieout.credit.answers.terms import Terms, asked_in, measures_among, said_in, spaced, years_among
from tieout.credit.answers.vocabulary import Topic, cue, vocabulary
from tieout.credit.papers import Paper
from tieout.credit.search.words import stems
from tieout.evidence import Figure, figures_in

_TO_ONE = re.compile(r"\d ?(?::|to) ?1\b")
# Below this, a number with no unit is a count or a ratio, unless a table gives the unit.
_LEAST_SUM = 1000
_LONGEST_NAME = 4
# Asked for with no word of whose, these are the borrower's.
_ACCOUNTS = frozenset({"#net_worth", "#revenue", "#ebitda", "#net_income"})
# Why a question is declined if no line passes, and the test.
Test = tuple[str, Callable[[Line], bool]]


class Declined(Exception):  # noqa: N818
    """`why` is a reason that templates/answer_declined.jinja words."""

    def __init__(self, why: str = "", name: str = "") -> None:
        super().__init__(why, name)
        self.why, self.name = why, name


def require_names(names: Iterable[str], papers: Sequence[Paper]) -> None:
    """A question about IFRS 9 has no answer in documents that never name it."""
    for name in names:
        if not any(_names(name, f"{paper.name}\n{paper.text}") for paper in papers):
            raise Declined("unnamed", name)


def _names(name: str, text: str) -> bool:
    pieces = re.findall(r"[^\W\d]+|\d+", name)
    if re.search(r"(?<![^\W_])" + r"\W{0,3}".join(pieces) + r"(?![^\W_])", text, re.I):
        return True
    return not re.search(r"[ -](\d+|[IV]+)$", name) and set(stems(name)) <= set(stems(text))


def able(question: Question, lines: Sequence[Line], of_a_deal: bool) -> list[Line]:
    """The lines that pass every test. The first test that none passes says why."""
    unheard = [topic for topic in question.topics if topic.strict and not _is_borne(topic, lines)]
    if unheard and not question.has("several") and (words := question.words_for(unheard[0])):
        raise Declined("unheard", words)
    kept = list(lines)
    for why, test in _tests(question, of_a_deal):
        if not (kept := list(filter(test, kept))):
            raise Declined(why)
    return kept


def _is_borne(topic: Topic, lines: Sequence[Line]) -> bool:
    return any(topic.term in line.terms or topic.term in line.setting for line in lines)


def _tests(question: Question, of_a_deal: bool) -> Iterator[Test]:
    topics, kinds = question.topics, question.figures
    strict = {topic.term for topic in topics if topic.strict}
    needed = min(len(strict), 1) if question.has("several") else len(strict)
    yield "", lambda line: len(strict & (line.terms | line.setting)) >= needed
    if question.excepted:
        yield "", lambda line: _is_for(line, question.excepted)
    if not question.has("commentary"):
        yield "commentary", lambda line: not line.commentary
    if kinds:
        yield "no_figure" * bool(strict), lambda line: _holds_figure(line, kinds)
    if of_a_deal:
        yield from _tests_of_a_deal(question)


def _tests_of_a_deal(question: Question) -> Iterator[Test]:
    topics, kinds = question.topics, question.figures
    families = {topic.family for topic in topics if topic.family}
    kin = {topic.term for topic in vocabulary().topics.values() if topic.family in families}
    yield "", lambda line: bool(kin & line.terms & question.terms) or not kin & line.terms
    if any(topic.strict and (topic.figure or topic.term == "#rating") for topic in topics):
        yield from _tests_of_party(question)
    if years := years_among(question.terms):
        yield "period", lambda line: _covers(line, years, bool(question.terms & LIMITS))
    if question.has("who"):
        yield "no_name" * any(topic.strict for topic in topics), lambda line: _names_someone(line, question)
    if question.terms == {"#location"}:
        yield "", lambda line: "#location" in asked_in(line.label) or _names_someone(line, question)
    if kinds and not (question.asks_limit or question.has("conditional")):
        bounded = [topic for topic in topics if topic.bounded]
        yield "limit", lambda line: not any(_only_limits(line, topic, kinds) for topic in bounded)


def _tests_of_party(question: Question) -> Iterator[Test]:
    """The guarantor's net worth is not the borrower's, and the borrower's accounts are not its owner's."""
    asked = spaced(question.text)
    own, other = (any(map(_owns, cue(name).finditer(asked))) for name in ("own_party", "other_party"))
    unsaid = question.terms - years_among(question.terms) <= _ACCOUNTS
    if (own or unsaid) and not other:
        yield "", lambda line: not _is_anothers(line)
    elif other and not own:
        yield "", lambda line: not line.columns or bool(cue("other_party").search(_in_place(line)))


def _is_for(line: Line, measures: Terms) -> bool:
    """A rule that names no measure holds for them all."""
    named = measures_among(line.terms | line.setting)
    return not named or bool(named & measures)


def _owns(party: re.Match[str]) -> bool:
    before, after = party.string[: party.start()], party.string[party.end() :]
    return after.startswith((" s ", " have")) or (before.endswith(" of the ") and not after)


def _is_anothers(line: Line) -> bool:
    """By its subject, or where it has none of its own by what it stands under."""
    subject = " ".join(spaced(line.label or line.words).split()[:_LONGEST_NAME])
    if not cue("other_party").search(subject) and (line.label or re.match(r"(?:it|its|they|s?he) ", subject)):
        subject += spaced(f"~ {line.lead} {line.section}")
    return bool(cue("other_party").search(subject)) and not cue("own_party").search(subject)


def _in_place(line: Line) -> str:
    return spaced(
        " ".join((line.standalone, *line.passage.headings, *line.passage.headers, line.passage.source))
    )


def _covers(line: Line, years: Terms, is_limit: bool) -> bool:
    """A line's own years go before those around it. A limit may hold from another year, or until one."""
    own, words = years_among(line.terms), spaced(line.words)
    if years & (own or years_among(line.setting | said_in(line.passage.quote))):
        return True
    since = cue("from").search(words) and min(own, default="") < min(years)
    return is_limit and bool(since or (cue("until").search(words) and max(own, default="") > min(years)))


def _names_someone(line: Line, question: Question) -> bool:
    said = line.words if line.columns else line.words.removeprefix(line.label)
    words = re.findall(r"[\w/&]+", said)
    # Any sentence opens with a capital.
    opens_plainly = len(words) > _LONGEST_NAME and not (line.columns or cue("verb").fullmatch(words[1]))
    return any(
        not word[0].islower()
        and word[0].isalpha()
        and not cue("role").fullmatch(word.lower())
        and not asked_in(word) & question.terms
        for word in words[opens_plainly:]
    )


def _holds_figure(line: Line, kinds: frozenset[str]) -> bool:
    words = line.words
    if kinds & {"ratio", "any"} and (_TO_ONE.search(words) or cue("spelled_ratio").search(spaced(words))):
        return True
    return any(_is_of(figure, kinds, line) for figure in figures_in(words)) or (
        "any" in kinds and bool(cue("number").search(spaced(words)))
    )


def _is_of(figure: Figure, kinds: frozenset[str], line: Line) -> bool:
    if figure.bare:
        money = bool(line.columns) or figure.size >= _LEAST_SUM
        return "any" in kinds or ("money" in kinds and money) or ("ratio" in kinds and figure.step < 1)
    return bool(kinds & {"any", {"amount": "money", "time": "any"}.get(figure.kind, "ratio")})


def _only_limits(line: Line, topic: Topic, kinds: frozenset[str]) -> bool:
    """In "LTV is 62%, against a maximum of 70%" the first figure is a value. In "Maximum LTV: 70%" it is not."""
    words = spaced(line.words)
    named = topic.words.search(words) if topic.words else None
    figures = [figure for figure in figures_in(words) if _is_of(figure, kinds, line)]
    first = next((figure for figure in figures if named and figure.start >= named.end()), None)
    if line.columns and any(cue("actual").search(spaced(header)) for header, _ in line.columns):
        return False
    before = words[: first.start] if first else words
    after = words[first.end :].split()[:1] if first else []
    return bool(
        cue("sets_limit").search(" ".join([spaced(line.lead), spaced(line.passage.section), before, *after]))
    )
