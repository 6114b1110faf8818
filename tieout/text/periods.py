"""A period: what is known of when a figure holds."""

import calendar
from functools import lru_cache
from typing import NamedTuple


class Period(NamedTuple):
    """What is known of when a figure holds. Zero stands for what is not said."""

    year: int = 0
    """The year in its name, which may be a fiscal one."""
    quarter: int = 0
    half: int = 0
    end_year: int = 0
    month: int = 0
    day: int = 0
    months: int = 0
    """Its length."""
    trailing: bool = False
    fiscal: bool = False
    relative: str = ""


NO_PERIOD = Period()
MONTHS_BACK = {"year_before": 12, "quarter_before": 3}
_LENGTHS = {3: "a quarter", 6: "a half-year", 9: "nine months", 12: "a full year"}
_RELATIVE = {
    "latest": "the latest period",
    "to_date": "the year to date",
    "year_before": "a year earlier",
    "quarter_before": "the quarter before",
}


@lru_cache(maxsize=4096)
def merged(first: Period, second: Period) -> Period:
    """The first, with what it leaves open taken from the second, unless the two cannot be one period."""
    if clash(first, second):
        return first
    return Period(*(a or b for a, b in zip(first, second, strict=True)))  # type: ignore[arg-type]


def clash(first: Period, second: Period) -> bool:
    fields = ("year", "quarter", "half", "end_year", "month", "months", "relative")
    pairs = [(getattr(first, name), getattr(second, name)) for name in fields]
    years = [year_of(first), year_of(second)]
    return any(a and b and a != b for a, b in pairs) or (all(years) and abs(years[0] - years[1]) > 1)


def year_of(period: Period) -> int:
    return period.year or period.end_year


def is_dated(period: Period) -> bool:
    return bool(period.year or period.end_year or period.quarter or period.half or period.month)


def is_year(period: Period) -> bool:
    return bool(period.year and not (period.quarter or period.half or period.month))


def earlier(period: Period, months: int) -> Period:
    """The period of the same length that ended so many months before."""
    quarter, years = period.quarter, months // 12
    if quarter:
        back, index = divmod(quarter - 1 - months // 3, 4)
        quarter, years = index + 1, -back
    back, month = divmod((period.month or 12) - 1 - months, 12)
    return period._replace(
        year=period.year and period.year - years,
        quarter=quarter,
        end_year=period.end_year and period.end_year + back,
        month=period.month and month + 1,
        day=0,
        relative="",
    )


def described(period: Period) -> str:
    part = f"Q{period.quarter}" if period.quarter else f"H{period.half}" if period.half else ""
    year = f"{'FY' * period.fiscal}{period.year}" if period.year else ""
    day = f"{period.day} " if period.day else ""
    date = (
        f"{day}{calendar.month_abbr[period.month]} {period.end_year or ''}" if 0 < period.month < 13 else ""
    )
    length = "the trailing twelve months" if period.trailing else _LENGTHS.get(period.months, "")
    if part or (year and not date and period.months in (0, 12) and not period.trailing):
        return f"{part} {year}".strip()
    if date or year:
        return f"{length} to {date or year}".strip() if length else f"{date or year}".strip()
    return _RELATIVE.get(period.relative) or length or "an earlier period"
