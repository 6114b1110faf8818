"""Whose figure it is: the company's own, or that of a rival, an index or a product named beside it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import dropwhile

from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.tokens import Token, metrics_of, says
from tieout.text.passages.passage import Passage
from tieout.text.stems import stem
from tieout.text.vocabulary import CJK

COMPANY = "the company"
_WORD = re.compile(r"[A-Za-zÀ-ÿ]{2,}")
_MIDDLE = re.compile(
    r"(?<=[a-z,] )[A-Z][A-Za-z]+(?! [A-Z][a-z]+ [A-Z])|\b[A-Z][A-Za-z]+(?=['’]s\b| \([A-Z]{2,5}\))|\b[A-Z]{2,}\b"
)
_POSSESSOR = re.compile(r"\b[A-Z][A-Za-z]+(?=['’]s\b)")
_FIRM = re.compile(r"\b[A-Z][A-Za-z]+(?= (?:reported|posted|guided)\b)")
_LEGAL = re.compile(
    r"((?:[A-Z][\w&-]*,? ){1,4})(?:Inc|INC|Corp|CORP|Ltd|plc|PLC|S\.?p\.?A|AG|SE|S\.?A|N\.?V|Co\b)"
)
_LISTED = re.compile(r"((?:[A-Z][\w&.,-]* ){1,4})\((?:\w+: ?)?([A-Z]{1,5})(?:\.[A-Z]+)?\)")


class Owners:
    """The names in the sources, and which of them are the company's."""

    def __init__(self, passages: Sequence[Passage], company: Iterable[str]) -> None:
        text = " \n".join(passage.quote for passage in passages)
        self._lower = {stem(word) for word in set(_WORD.findall(text)) if word.islower()}
        self._names = {stem(word) for word in set(_MIDDLE.findall(text))} - self._lower
        if len(re.findall(r" (?:der|und|die) ", text)) > len(re.findall(r" (?:the|and) ", text)):
            self._names = set()  # German gives every noun a capital.
        self._seen = {stem(word) for word in set(_WORD.findall(text))}
        self._eastern = 10 * len(re.findall(f"[{CJK}]", text[:20_000])) > len(text[:20_000])
        given = [word for name in (*company, *_introduced(passages)) for word in _WORD.findall(name)]
        self._company = {word.lower() for word in given}
        self._company |= _aliases(text, self._company)
        self._stems = {stem(word) for word in self._company}
        # A ticker alone does not tell what the company is called.
        self._spelled = not all(map(str.isupper, given)) or any(
            word.title() in text for word in self._company
        )
        self._firms = {stem(word) for word in _FIRM.findall(text)}
        # In case the first lines introduce someone else, such as the lender.
        self._prominent = {stem(word) for word, _ in Counter(_POSSESSOR.findall(text)).most_common(1)}

    def is_company(self, term: str) -> bool:
        return term in self._stems

    def is_name(self, token: Token) -> bool:
        """Whether the sources write it with a capital wherever it stands."""
        return token.terms[0] in self._names

    def may_be_ours(self, token: Token) -> bool:
        """Whether the word can stand for the company. Where the sources never name it, any new name can."""
        term = token.terms[0]
        unheard = not self._spelled and token.text[0].isupper() and term not in self._seen
        return not token.part and (self._is_ours(token.text) or term in self._prominent or unheard)

    def of(self, mention: Mention) -> str:
        """The nearest name before the figure that is not a mere object of a preposition."""
        cells = mention.passage.cells
        labels = [*(cell for cell in cells[1:2] if cells[2:] and not any(map(str.isdigit, cell))), *cells[:1]]
        for tokens in (mention.tokens[: mention.at], *map(read, labels)):
            for at in reversed(range(len(tokens))):
                if self._owns(tokens, at):
                    return COMPANY if self._is_ours(tokens[at].text) else tokens[at].text
        return ""

    def _owns(self, tokens: Sequence[Token], at: int) -> bool:
        token, after = tokens[at], tokens[at + 1 : at + 2]
        if not (token.text[:1].isupper() and token.terms) or any(
            (token.metric, token.facet, token.part, token.cues)
        ):
            return False
        if self.is_name(token) and _is_described(tokens, at):
            return True
        possessive = bool(after) and after[0].text[0] in "'’"
        before = [each for each in tokens[:at] if each.cues or not each.text[:1].isupper()][-1:]
        if says(before, "preposition") and not says(before, "listing") and not possessive:
            return False
        return self._is_ours(token.text) or self._is_name(token, after, possessive)

    def _is_name(self, token: Token, after: Sequence[Token], possessive: bool) -> bool:
        term, acronym = token.terms[0], token.text.isupper()
        if term in self._lower or (acronym and len(token.text) < 3):
            return False
        if term not in self._seen and (self._eastern or not self._company):
            # It may be the company's own name, which these sources never spell so.
            return False
        if term not in self._names:
            return possessive or says(after, "reporting")
        labels = not acronym and (not after or bool(after[0].metric) or term in self._firms)
        return possessive or labels or says(after, "finite", "reporting", "up", "down", "open")

    def _is_ours(self, name: str) -> bool:
        name = name.lower()
        return name in self._company or any(_abbreviates(known, name) for known in self._company)


def _is_described(tokens: Sequence[Token], at: int) -> bool:
    """Whether a name starts here that the tokens go on to describe: "Apex Ltd, a rival with…", "Apex (revenue…"."""
    rest = list(dropwhile(lambda token: token.text[0].isupper(), tokens[at:]))
    if at and tokens[at - 1].text[0].isupper() and not tokens[at - 1].cues:
        return False
    if says(rest[:1], "open"):
        return bool(metrics_of(rest[1:2])) and not says(rest, "close")
    return says(rest[:1], "comma") and says(rest[1:2], "article") and not says(rest[2:], "comma", "finite")


def _introduced(passages: Sequence[Passage]) -> list[str]:
    """The name that the first lines introduce with a ticker or a legal form."""
    lines = dict.fromkeys(line for passage in passages[:40] for line in (*passage.headings, passage.quote))
    for line in lines:
        if match := _LISTED.search(line) or _LEGAL.search(line):
            tokens = read(" ".join(match.groups()))
            tickers = re.findall(r"\b[A-Z]{3,5}\b", line)[:1]
            return [token.text for token in tokens if not token.cues and not token.metric] + tickers
    counts = Counter(
        word for line in lines for word in re.findall(r"\b[A-Z]{3,5}\b", line) if not read(word)[0].metric
    )
    return [word for word, count in counts.most_common(1) if count > 2]


def _aliases(text: str, known: set[str]) -> set[str]:
    pairs = (
        (name.lower().split()[-2:], ticker.lower()) for name, ticker in set(_LISTED.findall(text[:100_000]))
    )
    return {word.strip(".,") for name, ticker in pairs if ticker in known for word in name}


def _abbreviates(known: str, name: str) -> bool:
    """TSLA for Tesla, GOOGL for Google, or "Super" of Super Micro for Supermicro."""
    letters = iter(name)
    return (
        len(known) > 3
        and known[0] == name[0]
        and len(name) <= len(known) + 5
        and all(each in letters for each in known)
    )


def other_owner(claim: Mention, fact: Mention) -> bool:
    ours, theirs = claim.owner, fact.owner
    if ours == theirs or claim.is_in("public") or fact.is_in("public"):
        return False
    if ours not in ("", COMPANY):
        words = fact.subject.near if theirs else fact.terms
        return stem(ours) not in words and bool(theirs or fact.metrics)
    named = stem(theirs) in (claim.subject.near if ours else claim.terms)
    return theirs not in ("", COMPANY) and not named and bool(fact.metrics or (ours and fact.is_change))
