"""The company as the news names it, and whether a text is about it."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

from tieout.briefs.feeds import vocabulary
from tieout.briefs.sec.companies import Company

_BUSINESS = re.compile(rf"\b(?:{vocabulary.BUSINESS})\b", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    company: Company
    names: tuple[str, ...]
    """Without Inc. and the like. Empty when only the ticker is known."""

    @classmethod
    def of(cls, company: Company, f1: str = "") -> Self:
        """A company that the SEC does not know may be named in the brief that came with it."""
        filed = company.name or _name_in(f1, company.ticker)
        names = (
            *_as_spoken(_short_name(filed), company.ticker, filed.isupper()),
            *vocabulary.BRANDS.get(company.ticker, ()),
        )
        return cls(company, tuple(dict.fromkeys(filter(None, names))))

    @property
    def search_terms(self) -> tuple[str, ...]:
        return self.names or (self.company.ticker,)

    def is_in(self, text: str) -> bool:
        return self._has_ticker(text) or any(_has_name(name, text) for name in self.names)

    def _has_ticker(self, text: str) -> bool:
        ticker = re.escape(self.company.ticker).replace(r"\.", "[.-]")
        if re.search(rf"(?:(?<!\w)\$|(?i:nasdaq|nyse|amex)\w* ?: ?){ticker}(?![\w-]|\.\w)", text):
            return True
        # AI, IT and ALL are tickers too, and anything is a ticker in a headline set in capitals.
        is_distinct = len(self.company.ticker) >= 4 and not text.isupper()
        return is_distinct and bool(re.search(rf"\b{ticker}(?![\w-]|\.\w)", text) and _BUSINESS.search(text))


def _has_name(name: str, text: str) -> bool:
    words = re.findall(r"\w+", name)
    # The SEC writes MCDONALDS and COCA COLA for McDonald's and Coca-Cola.
    spelling = r"[\s&.,'’-]*".join(re.sub(r"(?i)s$", "['’]?s", word) for word in words)
    mentions = [
        found for found in re.finditer(rf"\b{spelling}\b", text, re.IGNORECASE) if not found[0].islower()
    ]
    if not mentions or len(words) > 1:
        return bool(mentions)
    if any(re.match(r",? (?:Inc|Corp|Corporation|plc|Ltd)\b", text[found.end() :]) for found in mentions):
        return True
    if name.lower() in vocabulary.VAGUE.split():
        # It also describes lawmakers, so the very next word has to be one of business.
        after = (re.sub(r"^['’]s", "", text[found.end() :]).lstrip() for found in mentions)
        return any(map(_BUSINESS.match, after))
    other_sense = vocabulary.OTHER_SENSES.get(name.lower())
    if other_sense and re.search(rf"\b(?:{other_sense})\b", text, re.IGNORECASE):
        return False
    return bool(_BUSINESS.search(text))


def _as_spoken(name: str, ticker: str, is_index_entry: bool) -> list[str]:
    """The SEC files a founder's name as a library would: HORTON D R, PRICE T ROWE, SCHWAB CHARLES."""
    first, *rest = name.split() or [""]
    initials = list(takewhile(lambda word: len(word) == 1 and word.isalpha(), rest))
    if is_index_entry and initials and len(first) > 1 and len(rest) > 1:
        return [" ".join([*rest[: max(len(initials), 2)], first])]
    # A ticker that is cut from the first word alone hints that it is a surname.
    may_be_inverted = is_index_entry and len(rest) == 1 and len(ticker) > 3 and first.startswith(ticker)
    return [name, f"{rest[0]} {first}"] if may_be_inverted else [name]


def _short_name(name: str) -> str:
    """`Marvell Technology, Inc. /DE/` gives `Marvell`."""
    words = re.findall(
        r"[\w&'’.-]+", re.sub(r"(?: A(?=/S))?\s*[/\\].*|\.com\b|^The ", "", name, flags=re.IGNORECASE)
    )
    legal, descriptors = vocabulary.LEGAL_FORMS.split(), vocabulary.DESCRIPTORS.split()
    # NOVO NORDISK A S
    if len(words) > 2 and "".join(words[-2:]).lower() in (*legal, "as"):
        del words[-2:]
    while len(words) > 1 and words[-1].lower().replace(".", "") in legal:
        words.pop()
    while (
        len(words) > 1
        and words[-1].lower() in descriptors
        and words[-2].lower() not in vocabulary.VAGUE.split()
    ):
        words.pop()
    return " ".join(words)


def _name_in(brief: str, ticker: str) -> str:
    """As in "Moncler S.p.A. (MONC.MI)" or "MONC.MI (Moncler)"."""
    name, symbol, text = r"[A-Z][\w&'’.-]*(?:,? [A-Z&][\w&'’.-]*){0,3}", re.escape(ticker), brief[:5000]
    found = re.search(rf"({name})\** \((?:\w+: ?)?{symbol}\)|{symbol}\** \(({name})\)", text)
    return (found[1] or found[2]) if found else ""
