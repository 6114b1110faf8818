"""The names in a deal, and whose a figure is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from tieout.credit.deal.labels import only_qualifies, terms_labelled
from tieout.credit.deal.vocabulary import any_of, cue, load

_WORD = r"(?:[A-ZÀ-ÖØ-Þ][\w&'’-]*|\d+[A-Za-z]*(?= [A-Z]))"
_NOT_FIRST = (
    r"(?!(?:The|This|Our|We|It|In|On|A|An|Dear|Borrower|Company|Sponsor|Lenders?|Bank|USD|EUR|GBP|FY\d+)\b)"
)
_DESCRIPTION = re.compile(r"\s*\(|,? (?:an?|the|which|incorporated|registered|as|acting) (?=\w)| [–—-] |;")


@cache
def name_pattern() -> str:
    form = rf"(?=[A-Z]|plc){any_of(load('cues')['legal_forms'])}\.?"
    more = rf"(?: (?:(?:&|of|de|van|von) )?(?:[A-Z]\. )?(?!{form}){_WORD})"
    return (
        rf"(?<![\w'’-]){_NOT_FIRST}(?:(?:Mrs?|Ms|Dr|St)\.? )?{_WORD}{more}{{0,6}}(?:,? (?:& )?{form}){{0,3}}"
    )


def name_in(value: str) -> str:
    """A labelled name, without the description after it."""
    companies = companies_in(value)
    if len(companies) == 1 and value.startswith(f"{companies[0]},"):
        return companies[0]
    cut = _DESCRIPTION.search(value)
    name = value[: cut.start()] if cut and re.match(name_pattern(), value) and ";" not in cut[0] else value
    return name.strip(" ,")


def companies_in(text: str) -> list[str]:
    """Names that end in a legal form."""
    names = (match[0] for match in re.finditer(name_pattern(), text))
    return [name for name in names if " " in name and cue("legal_forms", r"{}\.?$").search(name)]


def others_in(text: str) -> list[str]:
    """Companies, what is to be bought, and whatever a clause of its own is about. The borrower may be among them."""
    name = name_pattern()
    bought = re.findall(rf"(?:[Aa]cquisition of|acquire|Target(?: [Cc]ompany)?[ *]*[:|])[ *]*({name})", text)
    described = re.findall(rf"\b(?:by|from|of|with)\s({name}),\s(?:whose|which|who)\b", text)
    return [*companies_in(text), *bought, *(each for each in described if " " in each)]


def stem(name: str) -> str:
    return cue("legal_forms", r"(?:,? (?:& )?{}\.?)+$").sub("", name).strip()


@dataclass(frozen=True)
class Parties:
    borrower: str = ""
    others: tuple[str, ...] = ()

    @classmethod
    def of(cls, borrower: str, names: Iterable[str]) -> "Parties":
        own = stem(borrower)
        return cls(
            own, tuple(each for each in dict.fromkeys(map(stem, names)) if each.lower() not in own.lower())
        )

    def last_named(self, text: str) -> str:
        """`own` or `other`, for the party that the text names last; blank if it names none."""
        found = [match.lastgroup for match in self._names.finditer(text)]
        return str(found[-1]) if found else ""

    def owner(self, sentence: str, paragraph: Sequence[str]) -> str:
        """Whose a figure is that follows these words: the party last named, or else the paragraph's last subject."""
        if party := self.last_named(cue("verbs", r"^([^,]+), .*, (?={})").sub(r"\1 ", sentence)):
            return party
        openings = (" ".join(each.split()[:5]) for each in paragraph)
        subjects = [match for match in map(self._names.search, openings) if match]
        # After "Its largest customer is ...", only "it" or "they" goes on about the customer.
        about = [
            each for each in subjects if re.match(r"(?:Its?|They|Their)\b", sentence) or each.start() < 5
        ]
        return str(about[-1].lastgroup) if about else ""

    def without_possessive(self, text: str) -> str:
        """ "Acme's revenue" as "the borrower's revenue", so that the name narrows nothing."""
        owner = re.compile(rf"({name_pattern()})(?<=['’]s)(?= )")
        return owner.sub(
            lambda match: "the borrower's" if self.last_named(match[1]) == "own" else match[0], text
        )

    def names_borrower(self, text: str) -> bool:
        return any(match.lastgroup == "own" for match in self._names.finditer(text))

    @cached_property
    def _names(self) -> re.Pattern[str]:
        # Running text shortens a name to its first word, which is the borrower's if both have it.
        first = self.borrower.partition(" ")[0]
        short = {name.split()[0] for name in self.others} - {first, first.title()}
        short = {word for word in short if not only_qualifies(word) and not terms_labelled(word)}
        others = [f"(?i:{re.escape(name)})" for name in self.others] + [
            re.escape(each) for each in sorted(short)
        ]
        others.append(f"{any_of(load('cues')['markets'])}(?= {any_of(load('cues')['verbs'])})")
        own = [re.escape(each) for each in (first, first.title()) if len(first) > 2]
        if self.borrower:
            own.insert(0, f"(?i:{re.escape(self.borrower)})")
        cues = load("cues")
        return re.compile(
            rf"\b(?:(?P<other>{'|'.join([*others, any_of(cues['other_party'])])})"
            rf"|(?P<own>{'|'.join([*own, any_of(cues['own_party'])])}))(?!\w)"
        )
