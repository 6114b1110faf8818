"""Which term a label names, and which facility or variant of it."""

import re
from functools import cache, lru_cache

from tieout.credit.deal.vocabulary import any_of, cue, definitions, load, pattern
from tieout.text.dates import period_marks
from tieout.text.units import unit_in
from tieout.text.vocabulary import words

Phrase = tuple[str, ...]

_ASIDE = re.compile(r"\([^()]*\)")
_LETTERED = re.compile(r"\b(?i:(tranche|facility)) ([A-E]\d?|[1-5])\b(?![.,]\d)")
_QUALIFIERS = ("covenant", "projection", "actual", "pro_forma", "closing", "neutral")


def tokens(text: str) -> Phrase:
    """Lower-case words, and the marks that end a clause."""
    text = re.sub(r"(?i)(?<=\w) ?/ ?(?=(?:adj\w*\.? )?ebitda|interest|value|cost|worth)", " to ", text)
    return tuple(
        re.findall(
            r"[^\W_]+|[,;#]",
            re.sub(r"['’]", "", text.lower().replace("&", " and ").replace(" / ", ";").replace("|", ";")),
        )
    )


@cache
def phrases(*fields: str) -> dict[Phrase, tuple[str, ...]]:
    """The phrases in these fields of terms.toml, each with the terms that it may name."""
    found: dict[Phrase, tuple[str, ...]] = {}
    for name, definition in definitions().items():
        for phrase in (tokens(each) for field in fields for each in words(getattr(definition, field))):
            found[phrase] = (*found.get(phrase, ()), name)
    return found


@lru_cache(maxsize=4096)
def terms_labelled(label: str, own_name: str = "") -> tuple[str, ...]:
    """The terms that a label may name; its value tells which. `own_name` is the borrower's."""
    if len(label) > 100:
        return ()
    bare = without_periods(_ASIDE.sub(" ", label))
    short = [aside for aside in _ASIDE.findall(label) if aside.isupper()]
    first = re.split(r" ?/ ?", bare)[0]
    return next(filter(None, (_named(each, own_name) for each in (bare, *short, first))), ())


def only_qualifies(words: str, own_name: str = "") -> bool:
    """Whether a header says no more than when, in what case or of which facility its figures hold."""
    rest = without_periods(_ASIDE.sub(" ", words))
    rest = cue("plain_headers").sub(" ", _without_facilities(_without_unit(rest)))
    is_facility = bool(facilities_in(words)) and _is_idle(tokens(rest), own_name, loan=True)
    return is_facility or _is_idle(tokens(rest), own_name, loan=False)


def without_periods(text: str) -> str:
    for mark in reversed(period_marks(text)):
        text = f"{text[: mark.start]} {text[mark.end :]}"
    return text


def facilities_in(text: str) -> list[tuple[int, int, str]]:
    """Where the text names a part of a commitment, and its usual name."""
    found = [(*match.span(), f"{match[1].lower()} {match[2]}") for match in _LETTERED.finditer(text)]
    for match in _facility().finditer(text):
        name = list(load("cues")["facilities"])[int(str(match.lastgroup)[1:])]
        letter = re.match(r" ([A-E]\d?)\b", text[match.end() :])
        if not any(start < match.end() and match.start() < end for start, end, _ in found):
            suffix = letter[0] if letter else ""
            found.append((match.start(), match.end() + len(suffix), name + suffix))
    return sorted(found)


def facility_of(*texts: str) -> str:
    """From the first of the texts that names any. One that names two is about both."""
    for text in texts:
        found = facilities_in(text)
        # "Facility A (term loan)" is one facility.
        names = {name for _, _, name in found if _LETTERED.match(name)} or {name for _, _, name in found}
        if names:
            return names.pop() if len(names) == 1 else ""
    return ""


def variant_of(*texts: str) -> str:
    scopes: dict[str, str] = load("cues")["scopes"]
    return next((name for text in texts for name, entry in scopes.items() if pattern(entry).search(text)), "")


@cache
def _facility() -> re.Pattern[str]:
    entries = load("cues")["facilities"].values()
    return re.compile("|".join(f"(?P<f{at}>{any_of(entry)})" for at, entry in enumerate(entries)))


def _without_facilities(text: str) -> str:
    for start, end, _ in reversed(facilities_in(text)):
        text = f"{text[:start]} {text[end:]}"
    return text


def _without_unit(text: str) -> str:
    unit = unit_in(text).words
    return re.sub(r"\b(?:USD|EUR|GBP|CHF)\b", " ", text.replace(unit, " ") if unit else text)


def _named(label: str, own_name: str) -> tuple[str, ...]:
    found = tuple(word for word in tokens(_without_facilities(_without_unit(label))) if word not in ",;#")
    if facilities_in(label) and _is_idle(found, "", loan=True):
        return ("amount",)
    known = phrases("names", "labels")
    for length in range(len(found), 0, -1):
        for at in reversed(range(len(found) - length + 1)):
            rest = found[:at] + found[at + length :]
            names = known.get(found[at : at + length], ())
            if fitting := tuple(name for name in names if _fits(name, rest, own_name)):
                return fitting
    return ()


def _fits(name: str, rest: Phrase, own_name: str) -> bool:
    group = definitions()[name].group
    if group == "party":
        return set(rest) <= {"the", "proposed", "main", "project", "borrower", "borrowers", "s"}
    if name == "product":
        return set(rest) <= {"the", "proposed", "requested"}
    return _is_idle(rest, own_name, loan=group == "loan")


def _is_idle(found: Phrase, own_name: str, loan: bool) -> bool:
    own = tokens(own_name)
    rest = " ".join(word for word in found if word not in own and word.removesuffix("s") not in own)
    entries = [*load("cues")["scopes"].values(), *(load("cues")[key] for key in _QUALIFIERS)]
    if loan:
        entries = [
            *load("cues")["scopes"].values(),
            load("cues")["neutral"],
            load("cues")["neutral_for_loans"],
        ]
    return not re.search(r"[^\W\d]{2}", pattern(", ".join(entries)).sub("", rest))
