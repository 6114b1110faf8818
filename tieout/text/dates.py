"""Dates, quarters and years in a text."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from tieout.text.months import MONTH, MONTHS
from tieout.text.periods import Period
from tieout.text.vocabulary import WORD_END, WORD_START, any_of, cue, listed, load, meanings, words

_WORD = re.compile(r"[a-zà-ÿ]{3,}")
_CLUES = {
    "digits": re.compile(r"\d[-/.]\d\d?[-/.]\d|\d{4}[-/.]\d|\d/\d{4}"),
    "year": re.compile(r"(?:19|20|[Yy'’] ?)\d\d"),
    "code": re.compile(r"[QqHhTS][1-4]|[1-4][QqHhT]|9M"),
    "east": re.compile("[月월季분半반]"),
}


class Mark(NamedTuple):
    start: int
    end: int
    period: Period
    year_alone: bool = False


@cache
def _forms() -> list[tuple[str, set[str]]]:
    """Ways to write a period, the fullest first, each with the clues that a text must have to hold it."""
    vocabulary = load("periods")
    fiscal, fiscal_after, quarter, half = (
        any_of(words(vocabulary[key])) for key in ("fiscal", "fiscal_after", "quarter", "half")
    )
    month = rf"(?P<name>{MONTH})\.?"
    ordinal = any_of(meanings("periods", "ordinals"))
    free, done = rf"{WORD_START}(?<![\d$€£.])", r"(?!\d|[.,]\d|\s?%|[BMK]\b|\s?[mb]illion)"
    full = r"(?:19|20)\d\d"
    year = rf"(?P<year>{full}|(?<=[Yy'’])\d\d|(?<=[Yy] )\d\d|(?<=\d[QHqh])\d\d)(?:/(?P<until>\d\d){done})?{done}[EAFP]?"
    of_year = rf"(?:[\s,/-]{{0,2}}(?:(?:of|in|de|del|des)\s)?(?:{fiscal}\s?)?['’]?{year})"
    day = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?"
    number = r"(?P<month>1[0-2]|0?[1-9])"
    forms = (
        ("digits", rf"{free}(?P<end>{full})[-/.]{number}[-/.]{day}(?!\d)"),
        (
            "digits",
            rf"{free}(?P<a>[0-3]?\d)(?P<mark>[/.-])(?P<b>[0-3]?\d)(?P=mark)(?P<end>{full}|(?<=/)\d\d){done}",
        ),
        ("east", rf"(?<![\d.])(?:(?P<end>{full})\s?[年년]\s?)?{number}\s?[月월](?:\s?{day}\s?[日일])?"),
        (
            "year code",
            rf"{free}(?:{fiscal}\s?)?{year}\s?(?:{fiscal_after}|[年년])?[\s-]?(?:Q(?P<q>[1-4])|H(?P<h>[12]))(?!\d|\s?(?:FY|{full}))",
        ),
        (
            "east",
            rf"(?<![\d.])(?:{year}\s?(?:{fiscal_after}|[年년])?\s?)?(?:第?\s?(?P<q>[1-4一二三四])\s?(?:季度|분기|四半期)|(?P<east>[上下상하])(?:半年|반기))",
        ),
        (
            "code",
            rf"{free}(?:(?:F?Q|T(?=\d\s{full}))(?P<q>[1-4])|(?P<q2>[1-4])[QT]|(?:H|S(?=\d\s{full}))(?P<h>[12])|(?P<h2>[12])H|(?P<nine>9M))(?:{of_year}|{WORD_END}(?!\d))",
        ),
        ("part", rf"{free}(?:(?P<q>{ordinal})[\s-]{quarter}|(?P<h>{ordinal})[\s-]{half}){of_year}?"),
        ("month", rf"{free}{day}\.?[\s-](?:de\s|of\s)?{month}(?:,?[\s-](?:de\s)?(?P<end>{full}))?{WORD_END}"),
        (
            "month year",
            rf"{month}[\s-]{{1,2}}{day}(?:\s?[-–]\s?[0-3]?\d)?(?:,?\s{{1,3}}|,)(?P<end>{full}){done}",
        ),
        ("month", rf"{month}(?:[\s,-]{{1,2}}(?:of\s|de\s)?(?P<end>{full})|\s?['’](?P<short>\d\d)){done}"),
        ("month", rf"{month}[\s-]{day}(?:\s?[-–]\s?[0-3]?\d)?{done}"),
        ("digits", rf"{free}(?P<end>{full})[-/.](?P<month>1[0-2]|0[1-9]){done}"),
        ("digits", rf"{free}(?P<month>1[0-2]|0[1-9])/(?P<end>{full}){done}"),
        ("year", rf"(?P<annual>{fiscal})[\s-]?['’]?{year}"),
        ("year", rf"{free}{year}\s?(?P<annual>{fiscal_after})"),
        ("year", rf"{free}(?P<alone>){year}{WORD_END}[年년]?"),
        ("month part", rf"{month}(?=[\s-]{quarter})"),
        ("month", rf"(?=[A-Z])(?<!^)(?-i:(?=[A-Z][a-z])){month}(?<!Mar)(?<!Jan)(?<!Mars)"),
    )
    return [(form, set(clues.split())) for clues, form in forms]


@cache
def _compiled(form: str) -> re.Pattern[str]:
    return re.compile(form, re.IGNORECASE)


@lru_cache(maxsize=2048)
def period_marks(text: str) -> tuple[Mark, ...]:
    """Each date, quarter or year that the text names, in order."""
    marks: list[Mark] = []
    clues = _clues(text)
    for form in (_compiled(form) for form, needs in _forms() if needs <= clues):
        if matches := list(form.finditer(text)):
            marks += [Mark(*match.span(), _period(match), "alone" in form.groupindex) for match in matches]
            text = form.sub(lambda match: "\0" * len(match[0]), text)
    return tuple(sorted(marks, key=lambda mark: mark.start))


def _clues(text: str) -> set[str]:
    """Quick tests that spare most texts most of the forms."""
    lowered = set(_WORD.findall(text.lower()))
    clues = {name for name, pattern in _CLUES.items() if pattern.search(text)}
    named = {
        "month": MONTHS,
        "part": listed("periods", "quarter") | listed("periods", "half"),
    }
    return clues | {name for name, known in named.items() if not lowered.isdisjoint(known)}


def _period(match: re.Match[str]) -> Period:
    part = {name: value.lower() for name, value in match.groupdict().items() if value}
    quarter, half = _ordinal(part.get("q") or part.get("q2")), _ordinal(part.get("h") or part.get("h2"))
    if "east" in part:
        half = 1 if part["east"] in "上상" else 2
    month = int(part.get("month") or MONTHS.get(part.get("name", ""), 0))
    day = int(part.get("day", 0))
    if "a" in part:
        first, second = int(part["a"]), int(part["b"])
        day, month = (
            (first, second) if first > 12 or (part["mark"] == "." and second < 13) else (second, first)
        )
    months = 3 if quarter else 6 if half else 9 if "nine" in part else 12 if "annual" in part else 0
    year, end = _year(part.get("until") or part.get("year")), _year(part.get("end") or part.get("short"))
    fiscal = bool(
        cue("periods", "fiscal").search(match[0]) or cue("periods", "fiscal_after").search(match[0])
    )
    return Period(year, quarter, half, end, month, day, months, fiscal=fiscal or "FY" in match[0])


def _ordinal(word: str | None) -> int:
    return int(meanings("periods", "ordinals").get(word, word if word.isdigit() else 0)) if word else 0


def _year(digits: str | None) -> int:
    return 0 if not digits else int(digits) if len(digits) == 4 else 2000 + int(digits)
