"""The names in a deal, and whose a figure is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from tieout.credit.deal.labels import only_qualifies, terms_labelled
from tieout.credit.deal.vocabulary import any_of, cue, load, says

_WORD = r"(?:[A-ZÀ-ÖØ-Þ][\w&'’-]*|\d+[A-Za-z]*(?= [A-Z]))"
_NOT_FIRST = (
    r"(?!(?:The|This|Our|We|It|In|On|A|An|Dear|Borrower|Company|Sponsor|Lenders?|Bank|USD|EUR|GBP|FY\d+)\b)"
)
_DESCRIPTION = re.compile(r"\s*\(|,? (?:an?|the|which|incorporated|registered|as|acting) (?=\w)| [–—-] |;")


@cache
def name_pattern() -> str:
    form = rf"(?=[A-Z]|plc){any_of(load('cues')['legal_forms'])}\.?"
    more = rf"(?: (?:(?:&|of|de|van|von) )?(?:[A-Z]\. )?(?!{form}){_WORD})"
    first = rf"(?<![\w'’-]){_NOT_FIRST}(?:(?:Mrs?|Ms|Dr|St)\.? )?{_WORD}"
    aside = rf"(?: \([A-Z][\w .]{{1,25}}\)(?= {form}))?"
    return rf"{first}{more}{{0,6}}{aside}(?:,? (?:& )?{form}){{0,3}}"


def name_in(value: str) -> str:
    """A labelled name, without the description after it."""
    companies = companies_in(value)
    if companies and value.startswith(companies[0]):
        rest = value.removeprefix(companies[0])
        if _DESCRIPTION.match(rest) or not rest.strip(" .") or (len(companies) == 1 and rest.startswith(",")):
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
    described = re.findall(rf"\b(?:by|from|of|with)\s({name}),\s(?:whose|which|who)\b", text)
    return [*companies_in(text), *bought_in(text), *(each for each in described if " " in each)]


def bought_in(text: str) -> list[str]:
    buying = (
        r"[Aa]cquisition of|[Bb]uy-?out of|acquir(?:es?|ing)|buying|to buy|Target(?: [Cc]ompany)?[ *]*[:|]"
    )
    return re.findall(rf"(?:{buying})[ *]*({name_pattern()})", text)


def stem(name: str) -> str:
    return cue("legal_forms", r"(?:,? (?:& )?{}\.?)+$").sub("", name).strip()


@dataclass(frozen=True)
class Parties:
    borrower: str = ""
    others: tuple[str, ...] = ()
    business: str = ""
    """What a shell of a borrower is formed to buy. Its figures are the ones that the loan rests on."""

    @classmethod
    def of(cls, borrower: str, names: Iterable[str], bought: Sequence[str]) -> "Parties":
        own, business = stem(borrower), stem(bought[0]) if bought and says("shell", borrower) else ""
        stems = dict.fromkeys(map(stem, names))
        return cls(
            own, tuple(each for each in stems if each.lower() not in f"{own}|{business}".lower()), business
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
        cues, own_names = load("cues"), list(filter(None, (self.borrower, self.business)))
        # Running text shortens a name to its first word, which is the borrower's if both have it.
        firsts = {word for name in own_names for word in (name.split()[0], name.split()[0].title())}
        short = {name.split()[0] for name in self.others} - firsts
        short = {word for word in short if not only_qualifies(word) and not terms_labelled(word)}
        others = [*_spellings(self.others, short), f"{any_of(cues['markets'])}(?= {any_of(cues['verbs'])})"]
        own = _spellings(own_names, {word for word in firsts if len(word) > 2})
        (own if self.business else others).append(any_of(cues["target"]))
        return re.compile(
            rf"\b(?:(?P<other>{'|'.join([*others, any_of(cues['other_party'])])})"
            rf"|(?P<own>{'|'.join([*own, any_of(cues['own_party'])])}))(?!\w)"
        )


def _spellings(names: Iterable[str], first_words: Iterable[str]) -> list[str]:
    return [*(f"(?i:{re.escape(name)})" for name in names), *map(re.escape, sorted(first_words))]
