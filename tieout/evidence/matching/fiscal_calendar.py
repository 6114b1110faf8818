"""Whether two periods are the same one, however each is named."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from tieout.text.periods import Period, earlier, is_year, year_of


class Calendar:
    """The sources' own fiscal calendar, learned from where they give a period both its name and its end."""

    def __init__(self, periods: Iterable[Period]) -> None:
        dated = [period for period in periods if year_of(period)]
        both = [each for each in dated if each.end_year and each.month and each.year and each.months]
        self._known: dict[tuple[int, int], set[int]] = {}
        for period in both:
            self._known.setdefault((period.year, period.quarter), set()).add(_end(period))
        shifts = Counter([*(_end(period) - _named_end(period) for period in both), *_year_ends(dated)])
        # Asked again and again of the same few periods.
        self.ends, self.order, self.differ = cache(self._ends_of), cache(self._order), cache(self._differ)
        self._shifts = [shift for shift, _ in shifts.most_common(2)]
        self.present = _latest(map(year_of, dated))

    def gap(self, new: Period, old: Period) -> int:
        """The months from one to the other, or 0 if that cannot be told. "Q4" and "Q3" are of one year."""
        if self.order(new) and self.order(old):
            return self.order(new) - self.order(old)
        return 3 * (new.quarter - old.quarter) if new.quarter and old.quarter else 0

    def _ends_of(self, period: Period) -> set[int]:
        """The months, counted from year 0, in which the period may end."""
        if period.end_year and period.month:
            return {_end(period)}
        if period.year and period.month:
            years = (period.year - 1, period.year, period.year + 1) if period.fiscal else (period.year,)
            ends = {12 * year + period.month for year in years}
            return {end for end in ends if _near({end}, self.ends(period._replace(month=0)))} or ends
        if not period.year:
            return set()
        if not period.half and (known := self._known.get((period.year, period.quarter))):
            return known
        unknown = range(-11, 3) if period.fiscal and period.quarter else [0]
        shifts = self._shifts + ([] if period.fiscal else [0]) if self._shifts else unknown
        return {_named_end(period) + shift for shift in shifts}

    def _order(self, period: Period) -> int:
        """Later periods get higher numbers, and undated ones 0."""
        ends = self.ends(period)
        return max(ends) if len(ends) < 4 and ends else _named_end(period) if period.year else 0

    def _differ(self, claimed: Period, stated: Period, *, stock: bool) -> bool:
        """Whether the two cannot be the same. A stock, such as cash, belongs to a moment and has no length."""
        if not stock and _lengths_differ(claimed, stated):
            return True
        if claimed.month and stated.month:
            ours, theirs = self.ends(claimed), self.ends(stated)
            return _dates_differ(claimed, stated) or bool(ours and theirs and ours.isdisjoint(theirs))
        if claimed.year and stated.year and _parts(claimed) == _parts(stated) and claimed.year == stated.year:
            return False
        if claimed.quarter and stated.quarter and claimed.fiscal == stated.fiscal:
            return claimed.quarter != stated.quarter or bool(claimed.year and stated.year)
        if claimed.half and stated.half and claimed.half != stated.half:
            return True
        return self._ends_differ(claimed, stated)

    def _ends_differ(self, claimed: Period, stated: Period) -> bool:
        ours, theirs = self.ends(claimed), self.ends(stated)
        if not ours or not theirs:
            return self._seasons_differ(claimed, stated)
        if claimed.year and stated.year and _parts(claimed) == _parts(stated):
            return claimed.fiscal == stated.fiscal or not claimed.quarter or not _near(ours, theirs)
        for whole, other in ((claimed, stated), (stated, claimed)):
            if is_year(whole) and not (whole.months and self._shifts):
                named = year_of(other)
                return whole.year not in (other.year, other.end_year) and not (
                    whole.fiscal and not other.year and named - whole.year == 1 and other.month < 3
                )
        return not _near(ours, theirs)

    def _seasons_differ(self, *periods: Period) -> bool:
        """For "Q3" or "December" with no year."""
        if all(period.quarter for period in periods):
            return periods[0].quarter != periods[1].quarter
        seasons = [
            {period.month} if period.month else {3 * period.quarter + shift for shift in (0, *self._shifts)}
            for period in periods
            if period.month or (period.quarter and (self._shifts or not period.fiscal))
        ]
        return len(seasons) == 2 and all(
            (a - b) % 12 not in (0, 1, 11) for a in seasons[0] for b in seasons[1]
        )


def _latest(years: Iterable[int]) -> int:
    """The latest year that is named often, since a source also mentions years to come."""
    counts = Counter(years)
    return max((year for year, count in counts.items() if 3 * count >= max(counts.values())), default=0)


def _year_ends(periods: list[Period]) -> Iterator[int]:
    """For each "year ended…", how many months that is after the December of the year in its name."""
    years = [each for each in periods if each.months == 12 and not each.trailing]
    ended = _by_end_alone(years) or [
        # A quarterly report shows where its year will end: three months after the first nine.
        earlier(each, each.months - 12)
        for each in _by_end_alone(periods)
        if each.months in (6, 9)
    ]
    # A year that ends in January or February is named after either calendar year: the latest names tell which.
    behind = _latest(each.end_year for each in ended) - _latest(each.year for each in years if each.year)
    for period in ended:
        if period.month > 2 or behind != 1:
            yield period.month - 12
        if period.month <= 2 and behind != 0:
            yield period.month


def _by_end_alone(periods: list[Period]) -> list[Period]:
    return [each for each in periods if each.end_year and each.month and not each.year]


def _end(period: Period) -> int:
    return 12 * period.end_year + period.month


def _named_end(period: Period) -> int:
    return 12 * period.year + (3 * period.quarter or 6 * period.half or (9 if period.months == 9 else 12))


def _parts(period: Period) -> tuple[int, int]:
    return period.quarter, period.half


def _near(ours: set[int], theirs: set[int]) -> bool:
    return any(abs(a - b) <= 1 for a in ours for b in theirs)


def _lengths_differ(claimed: Period, stated: Period) -> bool:
    if claimed.relative == "to_date" and not claimed.months:
        return stated.months == 3 and stated.quarter != 1
    if is_year(claimed) and not claimed.months:
        return stated.months in (3, 6, 9)
    if not claimed.months or not stated.months:
        return False
    named = stated if claimed.trailing else claimed
    return claimed.months != stated.months or (claimed.trailing != stated.trailing and bool(named.year))


def _dates_differ(claimed: Period, stated: Period) -> bool:
    years = [each.end_year or (0 if each.fiscal else each.year) for each in (claimed, stated)]
    if claimed.year and stated.year and not all(years):
        years = [claimed.year, stated.year]
    days = (
        claimed.day
        and stated.day
        and abs(claimed.day - stated.day) > (6 if claimed.day > 24 < stated.day else 0)
    )
    return claimed.month != stated.month or bool(days) or (all(years) and years[0] != years[1])
