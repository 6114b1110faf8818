"""The facts that periodic reports had stated by a day, by metric and period.

A fact's `fy` and `fp` describe its filing, not the fact, so periods go by their dates alone.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

from tieout.briefs.financials import tags
from tieout.briefs.sec.filings import ANNUAL_FORMS, QUARTERLY_FORMS

QUARTER_DAYS = 365.25 / 4
_SLIVER = 0.25
# Far above any balance sheet, in any currency.
_LARGEST_AMOUNT = 1e20


class Span(NamedTuple):
    """A period: filings disagree by a day on where one starts. No quarters means a balance on `end`."""

    end: date
    quarters: int


class Fact(NamedTuple):
    filed: date
    accession: str
    form: str
    tag: str
    span: Span
    start: date
    value: float
    filing_year: int | None

    @property
    def is_annual(self) -> bool:
        return self.form.removesuffix("/A") in ANNUAL_FORMS


# What each filing in turn said of a period, oldest first.
History = dict[Span, list[Fact]]


class Facts:
    def __init__(self, company_facts: dict[str, Any], as_of: date) -> None:
        self._taxonomies = [company_facts.get("facts", {}).get(name, {}) for name in tags.TAXONOMIES]
        self._cover = company_facts.get("facts", {}).get("dei", {})
        self._as_of = as_of.isoformat()
        self.currency = self._reporting_currency()

    def history(
        self,
        names: Sequence[str],
        unit: str = "",
        *,
        total: bool = False,
        fits: Callable[[Fact], bool] | None = None,
    ) -> History:
        """One metric, from whichever of its tags each filing used. Of rival tags, one that `fits` is taken."""
        facts = sorted(fact for tag in names for fact in self._facts(tag, unit or self.currency))
        history: History = defaultdict(list)
        for _, of_filing in groupby(facts, key=lambda fact: fact.accession):
            stated = sorted(of_filing, key=lambda fact: (fact.span, names.index(fact.tag)))
            used = {fact.tag for fact in stated}
            for span, rivals in groupby(stated, key=lambda fact: fact.span):
                fact = _best(list(rivals), total, fits)
                if not history[span] or _supersedes(fact, history[span][-1], used, names, total):
                    history[span].append(fact)
        return dict(history)

    def shares_outstanding(self, accession: str) -> float | None:
        """As on the cover of that report."""
        rows = self._cover.get("EntityCommonStockSharesOutstanding", {}).get("units", {}).get("shares", ())
        return next((row["val"] for row in rows if row["accn"] == accession), None)

    def first_filed(self) -> str | None:
        """The day of the first report with figures, whether before or after the day asked for."""
        return min((row["filed"] for _, row in self._core_rows()), default=None)

    def _reporting_currency(self) -> str:
        """That of the latest report. A translation for convenience covers fewer periods."""
        rows = [(unit, row["filed"]) for unit, row in self._core_rows() if row["filed"] <= self._as_of]
        counts = Counter((filed, unit) for unit, filed in rows)
        return max(counts, key=lambda key: (key[0], counts[key], key[1] != "USD"), default=("", ""))[1]

    def _core_rows(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for tag in (tag for metric in tags.CORE for tag in tags.FLOWS[metric]):
            for taxonomy in self._taxonomies:
                for unit, rows in taxonomy.get(tag, {}).get("units", {}).items():
                    if len(unit) == 3 and unit.isalpha():
                        yield from ((unit, row) for row in rows if _is_periodic(row))

    def _facts(self, tag: str, unit: str) -> Iterator[Fact]:
        if tag in tags.COMBINED:
            yield from self._combined(tag, unit)
        for taxonomy in self._taxonomies:
            for row in taxonomy.get(tag, {}).get("units", {}).get(unit, ()):
                if row["filed"] <= self._as_of and _is_periodic(row) and (fact := _fact(tag, row)):
                    yield fact

    def _combined(self, tag: str, unit: str) -> Iterator[Fact]:
        first, sign, second = tags.COMBINED[tag]
        seconds = {(fact.accession, fact.span): fact.value for fact in self._facts(second, unit)}
        for fact in self._facts(first, unit):
            if (other := seconds.get((fact.accession, fact.span))) is not None:
                yield fact._replace(tag=tag, value=fact.value + sign * other)


def quarters_between(start: date, end: date) -> int | None:
    """A quarter runs from 12 to 17 weeks, and a year from 52 to 53. None for any other length."""
    days = (end - start).days + 1
    quarters = round(days / QUARTER_DAYS)
    shortest, longest = {1: (80, 120), 2: (160, 200), 3: (245, 290), 4: (357, 374)}.get(quarters, (0, -1))
    return quarters if shortest <= days <= longest else None


def _is_periodic(row: dict[str, Any]) -> bool:
    return str(row.get("form")).removesuffix("/A") in ANNUAL_FORMS + QUARTERLY_FORMS


def _fact(tag: str, row: dict[str, Any]) -> Fact | None:
    filed, end = date.fromisoformat(row["filed"]), date.fromisoformat(row["end"])
    start = date.fromisoformat(row.get("start", row["end"]))
    quarters = quarters_between(start, end) if "start" in row else 0
    # A period that ends after its filing is a forecast or a slip.
    if quarters is None or end > filed or not _is_amount(row["val"]):
        return None
    return Fact(filed, row["accn"], row["form"], tag, Span(end, quarters), start, row["val"], row.get("fy"))


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST_AMOUNT


def _best(rivals: list[Fact], total: bool, fits: Callable[[Fact], bool] | None) -> Fact:
    if fits and len(rivals) > 1:
        rivals = list(filter(fits, rivals)) or rivals
    largest = max(fact.value for fact in rivals)
    if not total or largest <= 0:
        return rivals[0]
    return next(fact for fact in rivals if fact.value >= _SLIVER * largest)


def _supersedes(new: Fact, old: Fact, used: set[str], names: Sequence[str], total: bool) -> bool:
    """A lesser tag restates a better one only when the company has changed tags.

    While the better one is still in use, the lesser is another line, from a note or the statement of equity.
    """
    if new.tag == old.tag:
        return True
    if total and new.value < _SLIVER * old.value:
        return False
    return names.index(new.tag) < names.index(old.tag) or old.tag not in used
