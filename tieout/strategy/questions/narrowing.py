"""What of the briefs an analyst is shown for one question, when the model cannot read them all."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from tieout.evidence import Passage
from tieout.strategy.relevance import Relevance, terms
from tieout.strategy.stored_run import StoredRun, Workpaper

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


class Narrowing:
    def __init__(self, stored_run: StoredRun, passages: Sequence[Passage]) -> None:
        self._stored_run = stored_run
        self._passages = passages
        self._relevance = Relevance(self._passages)

    def subject(self, question: str) -> frozenset[str]:
        """The words that say what a question is about."""
        briefs = self._stored_run.briefs
        asked = terms(question) - terms(f"{_ASKING_WORDS} {briefs.ticker} {briefs.company}")
        return asked | terms(" ".join(same for word, same in _SAME.items() if terms(word) <= asked))

    def unmentioned(self, question: str) -> list[str]:
        """The names in a question that neither the briefs nor the moves have; or its subject, if they have none."""
        subject = self.subject(question)
        unknown = subject - self._known
        words = re.findall(r"\w[\w&]*", question) if unknown == subject else _NAME.findall(question)
        return list(dict.fromkeys(word for word in words if terms(word) & unknown))

    def ranked(self, subject: frozenset[str]) -> list[Passage]:
        """The passages that share a word with the subject, the closest first."""
        scores = {passage.id: self._relevance.score(passage, subject) for passage in self._passages}
        found = (each for each in self._passages if scores[each.id] and each.quote != each.section)
        return sorted(found, key=lambda passage: -scores[passage.id])

    def fitting(self, first: Sequence[Passage], room: int, size: Callable[[Passage], int]) -> list[Passage]:
        """As many as fit, starting with `first`; in the briefs' order."""
        chosen = set()
        for passage in dict.fromkeys([*first, *self._passages]):
            if (room := room - size(passage)) < 0:
                break
            chosen.add(passage.id)
        return [passage for passage in self._passages if passage.id in chosen]

    @cached_property
    def _known(self) -> frozenset[str]:
        papers, texts = self._stored_run.papers, (each.reading for each in self._passages)
        names = (f"{persona.name} {persona.system_prompt}" for persona in papers.personas)
        return terms(
            " ".join(
                [
                    *texts,
                    *{each.section for each in self._passages},
                    *names,
                    *map(words_of, papers.moves.values()),
                ]
            )
        )


def closeness(move: Workpaper, subject: frozenset[str]) -> tuple[int, int]:
    """To sort by: the subject's words in its title and evidence, and then anywhere in it."""
    heart = " ".join([move.text.title, *(passage.reading for passage in move.passages)])
    return len(subject & terms(heart)), len(subject & terms(words_of(move)))


def words_of(move: Workpaper) -> str:
    downsides = (f"{each.risk} {each.mitigation}" for each in move.text.downsides)
    return " ".join([move.text.title, *move.text.paragraphs, *downsides])
