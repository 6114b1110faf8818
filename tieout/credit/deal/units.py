"""The units of a deal's terms and of a policy's limits. Any that is not listed here is a currency."""

from tieout.credit.deal.vocabulary import Measure
from tieout.evidence.proofs.quantity import same_currency

MONEY = "money"
"""The unit of an amount that names no currency."""
# With no scale in sight, a smaller number is likelier to be in millions than to be meant as it stands.
LEAST_UNSCALED = 10_000

_MEASURES: dict[str, Measure] = {
    "": "count",
    "score": "count",
    "rating": "count",
    "%": "percent",
    "x": "multiple",
    "months": "length",
    "days": "length",
    "date": "date",
}
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "$": "$", MONEY: "", "": ""}


def measure_of(unit: str) -> Measure:
    return _MEASURES.get(unit, "money")


def is_money(unit: str) -> bool:
    return measure_of(unit) == "money"


def comparable(first: str, second: str) -> bool:
    """Whether numbers in these two units can be set against each other. An amount with no currency takes any."""
    if not (is_money(first or MONEY) and is_money(second or MONEY)):
        return first == second or {first, second} == {"score", ""}
    return bool({first, second} & {MONEY, ""}) or (
        same_currency(first, second) and same_currency(second, first)
    )


def with_currency(digits: str, currency: str) -> str:
    sign = "-" if digits.startswith("-") else ""
    return sign + _SIGNS.get(currency, f"{currency} ") + digits.lstrip("-")
