"""An agent's answer: a hosted model reads and the reader checks it, or else the nearest passages are quoted."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial

from tieout.credit.current import passages_at, sources_with
from tieout.credit.deal.superseded import GAP
from tieout.credit.pages import PAGES
from tieout.credit.papers import Citation, Paper, sources_of
from tieout.credit.prose import Prose, checked, require_passages
from tieout.credit.search import Rulebook
from tieout.credit.search.index import log_warning
from tieout.credit.search.meaning import Meaning
from tieout.credit.search.words import asking, stems
from tieout.errors import InputError
from tieout.evidence import Passage, Sources
from tieout.evidence.reader.excerpts import Excerpts
from tieout.models import Model
from tieout.models.tokens import estimate_tokens
from tieout.record import Record
from tieout.text.ranking import Ranker
from tieout.text.stems import language_of

DECLINED = "The documents do not say"
_MOST_TOKENS = 60_000
_SEARCHES, _HITS = 2, 10
# Passages that are compared by meaning, and that are quoted.
_COMPARED, _QUOTED = 80, 3

Papers = tuple[Paper, ...]


class _Reply(Record):
    found: bool
    answer: str
    passages: list[str]
    search: list[str] = []


def answer(question: str, deal: Papers, rules: Papers, model: Model) -> Prose:
    """From the papers as they now stand. It declines only after the model has looked, and searched again."""
    if not any(map(str.isalnum, question)):
        raise InputError("The question is empty.", 'Ask one, such as "What is the tenor?"')
    sources = sources_of((*deal, *rules))
    if model.small:
        return _quoted(question, deal, rules, sources)
    excerpts, queries, seen = excerpts_of(sources, room_in(model)), [question], set[int]()
    for _ in range(1 if excerpts.fit else _SEARCHES):
        first = () if excerpts.fit else _likeliest(queries, deal, rules, sources, room_in(model))
        shown = excerpts.choose(queries, seen, {passage.id for passage in first})
        reply = model.ask(
            "credit/answer",
            _Reply,
            max_tokens=1500,
            check=partial(_check, sources),
            sources=excerpts.shown(shown),
            partial=not excerpts.fit,
            question=question,
        )
        if reply.found:
            break
        queries, seen = reply.search[:5] or queries, {*seen, *shown}
    cited = [Citation.of(each) for each in map(sources.get, reply.passages) if each]
    prose = checked(reply.answer, sources_with(deal, rules, cited), model) if cited else Prose(linked="")
    opening, note = "" if reply.found else f"{DECLINED}. ", PAGES.render("checked", prose=prose)
    return prose.model_copy(update={"linked": f"{opening}{prose.linked}\n\n{note}".strip()})


def nearest(query: str, passages: Sequence[Passage]) -> list[Passage]:
    """The best first, by their words and their meaning. None that holds a figure which the user replaced."""
    if not (passages := [each for each in passages if GAP not in each.text and "… " not in each.text]):
        return []
    texts = [f"{each.section}: {each.lead} {each.reading}" for each in passages]
    scores = Ranker(texts, partial(stems, language=language_of(*texts))).scores(query, asking())
    best = sorted(range(len(texts)), key=lambda at: -scores[at])[:_COMPARED]
    if (vectors := _meaning().encode([query, *(texts[at] for at in best)])) is not None:
        scores[best] += 2 * (vectors[1:] @ vectors[0])
    return [passages[at] for at in sorted(best, key=lambda at: -scores[at]) if scores[at] > 0]


def room_in(model: Model) -> int:
    """The tokens of documents that one prompt may hold."""
    return min(_MOST_TOKENS, model.context_window // 2)


# Each query rebuilds its responder, so what is slow to make is kept by the process.
@lru_cache(maxsize=8)
def excerpts_of(sources: Sources, room: int) -> Excerpts:
    return Excerpts(sources, estimate_tokens, room)


@lru_cache(maxsize=4)
def _rulebook(rules: Papers) -> Rulebook:
    return Rulebook(rules)


@cache
def _meaning() -> Meaning:
    return Meaning(log_warning)


def _check(sources: Sources, reply: _Reply) -> None:
    if reply.found:
        require_passages(reply.answer, reply.passages, sources)


def _found(queries: Sequence[str], rules: Papers, sources: Sources) -> list[Passage]:
    hits = (hit for query in queries for hit in _rulebook(rules).search(query, _HITS))
    return passages_at((Citation(source=hit.source, start=hit.start, end=hit.end) for hit in hits), sources)


def _likeliest(
    queries: Sequence[str], deal: Papers, rules: Papers, sources: Sources, room: int
) -> list[Passage]:
    """What a search finds in the rules, and as many of the deal's papers as fit whole in half the room."""
    whole, room = set(), room // 2
    for paper in sorted(deal, key=lambda each: len(each.text)):
        if (room := room - estimate_tokens(paper.text)) >= 0:
            whole.add(paper.name)
    return [*(each for each in sources.passages if each.source in whole), *_found(queries, rules, sources)]


def _quoted(question: str, deal: Papers, rules: Papers, sources: Sources) -> Prose:
    names = {paper.name for paper in deal}
    passages = [
        *(each for each in sources.passages if each.source in names),
        *_found([question], rules, sources),
    ]
    # A list's item is quoted with its lead-in, which says nothing alone.
    leads = {each.lead for each in passages}
    best = nearest(question, [each for each in passages if each.quote not in leads])[:_QUOTED]
    quotes = [(" … ".join(filter(None, (each.lead, each.reading))), Citation.of(each)) for each in best]
    return Prose(
        linked=PAGES.render("quoted", quotes=quotes).strip(), citations=tuple(each for _, each in quotes)
    )
