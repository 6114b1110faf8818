"""Which term a figure in a sentence is, from the words on either side of it. In them, # is another figure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tieout.credit.deal.labels import Phrase, facilities_in, only_qualifies, phrases, tokens, without_periods
from tieout.credit.deal.mentions import Footing
from tieout.credit.deal.numerals import spelled_amount
from tieout.credit.deal.quantities import Quantity, quantities
from tieout.credit.deal.vocabulary import cue, definitions, listed, pattern, says

_ASIDE = re.compile(r"\([^()]*\)|, including [^,#]+,")
# "Sales were # in 2024 and" names the next figure too.
_OTHER_YEAR = re.compile(r"#,? (?:in|for) (?:\w+ )?(?:FY ?)?\d{2,4},? (?:and|but|then) (?:at |to )?$")
_OBJECT = re.compile(
    r"(?:(?<=\bput )|(?<=\bputs )|(?<=\bvalued )|(?<=\bvalues ))(?:the|its|their|this) (?:[\w-]+ ){1,2}(?=at $)"
)
_NEXT_CLAUSE = re.compile(
    r"[;(#]|,\s(?!\d{4})|\s(?:and|but|while|with|against|up|down|versus|which|or|from(?! [A-Z]\w+ \d| FY| 20\d\d))\s"
)
_LABELLED = re.compile(r"(?i)(?<!\bsum)(?<!\btotal)(?<!\bamount)(?<!\bperiod)of(?: about| up to)? $")
_NO_PRINCIPAL = r"(?:interest[ -]only|i/?o)\b"
_PARTS = {
    "equity": re.compile(r"(?: in| of)? (?:cash|land),? (?:and|plus|\+) \D{0,20}[#\d]"),
    "amount": re.compile(r"(?: share| participation| ticket)? (?:of|in) (?:an?|the) \D{0,4}[#\d]"),
}
_LONGEST_NAME = 6
# In characters: how far from a figure a hint counts.
_NEAR = 70
_OWNING = ("on", "of", "under", "against")


class Naming(NamedTuple):
    name: str
    footing: Footing
    words: str = ""
    """Those after the figure that name it."""


def namings(quantity: Quantity, before: str, after: str) -> Iterator[Naming]:
    """The term that the figure is, or else each term that it might be."""
    measures = {quantity.measure, "multiple"} if quantity.measure == "count" else {quantity.measure}
    fitting = [name for name, definition in definitions().items() if definition.measure in measures]
    sentence = f"{before} {after}"
    plain = _ASIDE.sub(" ", re.sub(rf"(?i){spelled_amount()} \(?$", "", before))
    # A bracket that is still open has begun a clause.
    plain = plain.replace("(", ", ") if re.search(r"\(\w+ $", plain) else plain
    if quantity.measure == "length" and re.match(r"[,;.]|$", after):
        # "A loan of #, 8 years, amortising".
        plain = re.sub(r"#, $", "# for ", plain)
    # What stands between "a valuation put" and "at" is the thing valued, whatever it is called.
    ways = (
        _words(each) for each in dict.fromkeys((plain, _OBJECT.sub("", plain), _OTHER_YEAR.sub("", plain)))
    )
    earlier = next(filter(None, (_named_before(words, fitting, sentence) for words in ways)), None)
    later = _named_after(_words(after), fitting) if quantity.measure != "count" else None
    binds_tighter = after.startswith((" of ", " in ")) or quantity.measure == "length"
    if later and (not earlier or earlier.footing == Footing.CANDIDATE or binds_tighter):
        yield later
    elif earlier:
        is_part = definitions()[earlier.name].flow and re.match(
            r" (?:from (?![#\d])|per (?!annum|year))", after
        )
        yield earlier._replace(footing=Footing.CANDIDATE) if is_part else earlier
    elif quantity.measure != "count" and not _is_named_otherwise(before, after):
        label = re.search(r"[^#.;]*: $", before)
        near = label[0] if label else re.sub(r"(?i)private equity", "", f"{before[-_NEAR:]} {after[:_NEAR]}")
        hinted = (name for name in fitting if pattern(definitions()[name].hints).search(near))
        yield from (Naming(name, Footing.CANDIDATE) for name in hinted)


def is_former(before: str) -> bool:
    if before.endswith("followed by "):
        return False
    return bool(cue("former", r"(?:{}|\(was)(?: (?:about|around|the))?:? $").search(before))


def is_in_series(after: str) -> bool:
    """The first of "$22m / $28m / $34m" may be the oldest or the latest."""
    return bool(re.match(r" ?[/|→] ?(?:#|\W?\d)|, #(?:,| and #)", after))


def is_a_part(name: str, after: str) -> bool:
    """The equity of "$5m in cash and $3m in land" is neither, and "$20m of a $60m loan" is one lender's share."""
    return name in _PARTS and bool(_PARTS[name].match(after))


def is_interest_only(before: str, after: str) -> bool:
    """Whether a length of time is that before repayments begin."""
    leads = re.search(rf"(?i)\b{_NO_PRINCIPAL}(?: period)?(?: for| of)?(?: the)?(?: first)? $", before)
    return bool(leads or re.match(rf"(?i)[ (]*(?:of )?(?:interest|{_NO_PRINCIPAL})", after))


def follows_interest_only(before: str) -> bool:
    """As the 30 years of "2 years IO, then 30 years" do."""
    return bool(re.search(rf"(?i)\b{_NO_PRINCIPAL}.*\b(?:then|followed by|thereafter),? (?:an? )?$", before))


def limit_after(after: str) -> str:
    """The "maximum" of "75% maximum", but not that of "62% (maximum 75%)", which belongs to the next figure."""
    match = cue("covenant_after", r" ?\(?(?:[A-Z]{3,4} )?({})(?![^\d#,;)]{0,25}[\d#])").match(after)
    return match[1] if match else ""


def clause_after(after: str) -> str:
    """The words that qualify the figure before them, as "in FY2025" or "(as stabilised)". A limit's are left out."""
    aside = re.match(r" ?\(([^()#]*)\)", after)
    if aside and all(each.measure == "date" for each in quantities(aside[1])):
        return cue("covenant").sub("", aside[1])
    words = _NEXT_CLAUSE.split(after)[0]
    figures = [each for each in quantities(words) if each.measure not in ("date", "length")]
    return cue("covenant").sub("", words[: figures[0].start if figures else 50])


def facility_beside(before: str, after: str) -> str:
    """That of "a €40m senior term loan", or of "a term loan of €40m"."""
    for start, _, name in facilities_in(after)[:1]:
        if set(tokens(re.sub(r"\w+-(?:year|month)", "", after[:start]))) <= listed("adjectives"):
            return name
    for _, end, name in facilities_in(before)[-1:]:
        if set(tokens(_ASIDE.sub("", before[end:]))) <= listed("links"):
            return name
    return ""


def _is_named_otherwise(before: str, after: str) -> bool:
    """ "Savings of $2m", "$2m of savings" and "recurring revenue was $2m" are named, though as no term."""
    narrowed = says("narrowing", " ".join(before.split()[-4:]))
    return narrowed or bool(_LABELLED.search(before)) or after.startswith(" of ")


def _words(text: str) -> Phrase:
    """Without periods, and with every kind of facility called a loan."""
    text = without_periods(text)
    for start, end, _ in reversed(facilities_in(text)):
        text = f"{text[:start]}loan{text[end:]}"
    return tokens(text)


def _named_before(words: Phrase, fitting: list[str], sentence: str) -> Naming | None:
    for end in range(len(words), 0, -1):
        for start in range(max(0, end - _LONGEST_NAME), end):
            if name := _term("names", words[start:end], fitting):
                if name == "amount" and (subject := _subject(words[:start])):
                    return _named_before(subject, fitting, sentence)
                if any(cue(key, "{}$").search(" ".join(words[:start])) for key in ("narrowing", "compared")):
                    return None
                return Naming(name, Footing.SENTENCE if _is_plain(words[:start], name) else Footing.CANDIDATE)
            if name := _term("verbs", words[start:end], fitting):
                needs = definitions()[name].needs
                return Naming(
                    name,
                    Footing.SENTENCE if not needs or pattern(needs).search(sentence) else Footing.CANDIDATE,
                )
        if not _links(words[end - 1], words[end:]):
            break
    return None


def _links(word: str, rest: Phrase) -> bool:
    """As in "revenue was", "revenue climbed from # to" and "revenue was down # at"."""
    moved = "to" in rest and (word in ("#", "but") or word.endswith(("ed", "ly")))
    return word in listed("links") or moved or (word, rest) == ("#", ("at",))


def _subject(earlier: Phrase) -> Phrase:
    """In "interest on the new loan is", the figure is the interest."""
    at = len(earlier)
    while at and earlier[at - 1] not in _OWNING and earlier[at - 1] in {"the", "this", *listed("adjectives")}:
        at -= 1
    return earlier[: at - 1] if at > 1 and earlier[at - 1] in _OWNING else ()


def _is_plain(earlier: Phrase, name: str) -> bool:
    """Whether no word narrows the name after these, as "recurring" would narrow "revenue"."""
    if not earlier or earlier[-1] in {",", ";", "#", *listed("openers")}:
        return True
    if definitions()[name].group == "loan" and earlier[-1] in listed("adjectives"):
        return True
    return any(only_qualifies(" ".join(earlier[-length:])) for length in (1, 2, 3))


def _named_after(words: Phrase, fitting: list[str]) -> Naming | None:
    for start in range(min(len(words), 8)):
        for end in range(min(len(words), start + _LONGEST_NAME), start, -1):
            if name := _term("after", words[start:end], fitting):
                is_changed = cue("otherwise").match(" ".join(words[end:]))
                return None if is_changed else Naming(name, Footing.SENTENCE, " ".join(words[:end]))
        if words[start] not in listed("adjectives") and not (start and words[start] == ","):
            break
    return None


def _term(field: str, words: Phrase, fitting: list[str]) -> str:
    return next((name for name in phrases(field).get(words, ()) if name in fitting), "")
