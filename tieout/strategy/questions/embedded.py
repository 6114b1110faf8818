"""How the embedded model is questioned.

It answers anything, so code declines what it can. It is shown a few facts, and chooses one before it argues.
"""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from tieout.evidence import Passage
from tieout.models import Model
from tieout.strategy.checking import Checker
from tieout.strategy.questions.query import Query
from tieout.strategy.questions.statement import DECLINED, PROPOSALS, Statement, tie_out
from tieout.strategy.relevance import Relevance, terms
from tieout.strategy.stored_run import Workpaper

_REPLY_TOKENS = 260
_FACTS = 3
_LONGEST_FACT = 420
_STANDS = "I stand by"
"""How the grammar has it keep its move."""
_REPLY = re.compile(r"Fact: (?:none|(?P<fact>\d)\n(?:Answer: )?(?P<words>.+))", re.DOTALL)
# The words in which one asks any analyst about any move. They point at no passage.
_ASKING_WORDS = """
    why think believe view opinion feel sure confident convince worry concern wrong right best worst biggest main most
    least first top favourite prefer choose pick chose recommend propose proposal suggest move plan idea risk risky
    downside upside mitigate fail work happen explain tell say mean make do does did would change mind evidence
    support reason behind case instead rather really much many me i us my there else other any anything one low medium
    high level brief fact number figure current latest now today just please being get go summarise summarize defend
"""
# Everyday words for what filings call something else.
_SAME = {
    "sales": "revenue",
    "turnover": "revenue",
    "profit": "income earnings",
    "borrowing": "debt",
    "buyback": "repurchase",
}
_NAME = re.compile(r"(?<=[a-z,'’] )(?!I\b|[FQH]\d|FY|[mM]\d)[A-Z][\w&]+")


def guided_answer(question: str, query: Query, model: Model, checker: Checker) -> Statement:
    passages = [each for each in checker.sources.passages if each.source != PROPOSALS]
    asked = terms(question) - terms(f"{_ASKING_WORDS} {query.briefs.ticker} {query.briefs.company}")
    subject = asked | terms(" ".join(same for word, same in _SAME.items() if terms(word) <= asked))
    if query.task == "answer" and (unknown := _unmentioned(question, subject, query, passages)):
        return Statement(paragraphs=(f"{DECLINED} mention {', '.join(unknown)}.",))
    moves, facts = _few(question, subject, query, passages)
    fact, words = model.ask_text(
        f"ask/{query.task}",
        partial(_fact_and_words, facts),
        max_tokens=_REPLY_TOKENS,
        grammar=model.prompts.render("ask/grammar", task=query.task, facts=len(facts)),
        **query.values(question) | {"moves": moves, "passages": facts, "found": ()},
    )
    if fact is None:
        return Statement(paragraphs=(f"{DECLINED} say, in the passages nearest to the question.",))
    statement = tie_out(words, checker, query.findings, rests_on=[fact])
    outcome = "stands" if words.startswith(_STANDS) else "revised"
    return statement.model_copy(update={"outcome": outcome if query.task == "defend" else None})


def _unmentioned(
    question: str, subject: frozenset[str], query: Query, passages: Sequence[Passage]
) -> list[str]:
    """The names in a question that neither the briefs nor the moves have; or its subject, if they have none."""
    texts = [
        *(f"{each.section} {each.reading}" for each in passages),
        *(f"{each.name} {each.system_prompt}" for each in query.papers.personas),
        *map(_words_of, query.papers.moves.values()),
    ]
    unknown = subject - terms(" ".join(texts))
    words = re.findall(r"\w[\w&]*", question) if unknown == subject else _NAME.findall(question)
    return list(dict.fromkeys(word for word in words if terms(word) & unknown))


def _few(
    question: str, subject: frozenset[str], query: Query, passages: Sequence[Passage]
) -> tuple[Mapping[str, Workpaper], list[Passage]]:
    """The move that the question is most about, and the few facts that bear on it."""

    def closeness(id: str) -> tuple[int, int]:
        heart = " ".join([moves[id].text.title, *(passage.reading for passage in moves[id].passages)])
        return len(subject & terms(heart)), len(subject & terms(_words_of(moves[id])))

    def is_named(id: str) -> bool:
        """As "m12" or as "your high-risk move"."""
        names = rf"\b(?:{id}|{moves[id].text.level}[- ]risk)\b"
        return id == query.move_id or bool(re.search(names, question, re.IGNORECASE))

    moves = query.moves
    named = list(filter(is_named, moves))
    chosen = named[:1] or ([max(moves, key=closeness)] if subject and moves else list(moves))
    evidence = [passage for id in chosen for passage in moves[id].passages[: 2 if named else 1]]
    sought = terms(_words_of(moves[chosen[0]])) if query.task == "challenge" else subject
    score = partial(Relevance(passages).score, question=sought)
    ranked = sorted((p for p in passages if score(p) and p.quote != p.section), key=score, reverse=True)
    facts = list(dict.fromkeys([*evidence, *ranked] if named else [*ranked[:_FACTS], *evidence]))
    short = [passage for passage in facts if len(passage.reading) <= _LONGEST_FACT]
    return {id: moves[id] for id in chosen}, list(short or facts[:1] or passages)[:_FACTS]


def _words_of(move: Workpaper) -> str:
    downsides = (f"{each.risk} {each.mitigation}" for each in move.text.downsides)
    return " ".join([move.text.title, *move.text.paragraphs, *downsides])


def _fact_and_words(facts: Sequence[Passage], reply: str) -> tuple[Passage | None, str]:
    found = _REPLY.fullmatch(reply.strip())
    if not found or not 0 < int(found["fact"] or 1) <= len(facts):
        raise ValueError("The reply does not keep to the grammar.")
    return (facts[int(found["fact"]) - 1], found["words"]) if found["fact"] else (None, "")
