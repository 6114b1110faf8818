"""A company's tagged figures, with those from before a reorganisation gave it a new CIK."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tieout.briefs.sec.edgar import Edgar, MissingError
from tieout.briefs.sec.filings import ANNUAL_FORMS

_Json = dict[str, Any]
_MOST_CANDIDATES = 2


def facts_of(cik: int, edgar: Edgar) -> _Json:
    return edgar.json(f"api/xbrl/companyfacts/CIK{cik:010}.json")


def fetch_company_facts(cik: int, former_cik: int | None, edgar: Edgar) -> tuple[_Json, tuple[int, ...]]:
    """The facts, and the CIKs under which they were filed, the present one first.

    Without `former_cik`, a company with no annual report is searched for a predecessor.
    """
    if former_cik:
        return _merged(facts_of(cik, edgar), facts_of(former_cik, edgar)), (cik, former_cik)
    own = facts_of(cik, edgar)
    if not any(row["form"] in ANNUAL_FORMS for *_, row in _rows(own)):
        # An accession number starts with the CIK of whoever sent the filing, which is often the predecessor.
        senders = {int(row["accn"][:10]) for *_, row in _rows(own) if row["accn"][:10].isdecimal()}
        for sender in sorted(senders - {cik})[:_MOST_CANDIDATES]:
            with suppress(MissingError):
                if keep_the_same_books(own, former := facts_of(sender, edgar)):
                    return _merged(own, former), (cik, sender)
    return own, (cik,)


def keep_the_same_books(one: _Json, other: _Json) -> bool:
    """Whether the two report the same amounts for most of the lines and periods that both have."""
    first, second = _amounts(one), _amounts(other)
    shared = first.keys() & second.keys()
    return sum(first[key] == second[key] for key in shared) > max(len(shared) / 2, 2)


def _amounts(data: _Json) -> dict[object, float]:
    return {(tag, unit, r.get("start"), r["end"]): r["val"] for _, tag, unit, r in _rows(data) if r["val"]}


def _rows(data: _Json) -> Iterator[tuple[str, str, str, _Json]]:
    for taxonomy, tags in data.get("facts", {}).items():
        for tag, stated in tags.items():
            for unit, rows in stated.get("units", {}).items():
                yield from ((taxonomy, tag, unit, row) for row in rows)


def _merged(own: _Json, former: _Json) -> _Json:
    for taxonomy, tag, unit, row in _rows(own):
        stated = former["facts"].setdefault(taxonomy, {}).setdefault(tag, {"units": {}})
        stated["units"].setdefault(unit, []).append(row)
    return former
