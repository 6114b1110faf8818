"""What each metric is called, and how its amounts are written."""

from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple


class Metric(NamedTuple):
    name: str
    verb: str = "was"
    margin: str = ""
    """The name of its share of revenue, if that is shown."""
    loss: str = ""
    """Its name below zero, if it has another."""
    yearly_only: bool = False
    """The table of quarters leaves it out."""


# In the order of the tables.
METRICS = {
    "revenue": Metric("Revenue"),
    "net_interest_income": Metric("Net interest income"),
    "noninterest_income": Metric("Noninterest income"),
    "noninterest_expense": Metric("Noninterest expense"),
    "credit_loss_provision": Metric("Provision for credit losses"),
    "gross_profit": Metric("Gross profit", margin="Gross margin"),
    "research_and_development": Metric("Research and development expense"),
    "operating_income": Metric("Operating income", margin="Operating margin", loss="Operating loss"),
    "impairments": Metric("Impairments", "were"),
    "goodwill_impairment": Metric("Goodwill impairment"),
    "intangible_impairment": Metric("Impairment of other intangible assets"),
    "property_impairment": Metric("Impairment of property and equipment"),
    "interest_expense": Metric("Interest expense"),
    "net_income": Metric("Net income", margin="Net margin", loss="Net loss"),
    "operating_cash_flow": Metric("Operating cash flow"),
    "cash_generated_from_operations": Metric("Cash generated from operations"),
    "capital_spending": Metric("Capital spending"),
    "free_cash_flow": Metric("Free cash flow"),
    "acquisitions": Metric("Acquisition spending", yearly_only=True),
    "buybacks": Metric("Share buybacks", "were"),
    "dividends": Metric("Dividends paid", "were"),
    "stock_compensation": Metric("Stock-based compensation", yearly_only=True),
    "cash": Metric("Cash and equivalents", "were"),
    "short_term_investments": Metric("Short-term investments", "were"),
    "long_term_investments": Metric("Long-term marketable securities", "were", yearly_only=True),
    "receivables": Metric("Receivables", "were"),
    "loans": Metric("Loans", "were"),
    "loan_loss_allowance": Metric("Allowance for loan losses"),
    "inventory": Metric("Inventory"),
    "total_assets": Metric("Total assets", "were", yearly_only=True),
    "deposits": Metric("Deposits", "were"),
    "debt": Metric("Total debt"),
    "lease_liabilities": Metric("Lease liabilities", "were"),
    "equity": Metric("Shareholders' equity", yearly_only=True),
    "performance_obligations": Metric("Remaining performance obligations", "were"),
    "diluted_eps": Metric("Diluted earnings per share", "were"),
    "diluted_shares": Metric("Diluted shares", "were"),
}
MARGINS = {key: metric.margin for key, metric in METRICS.items() if metric.margin}

SCALES = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}


def money(value: float, currency: str, metric: str = "") -> str:
    """$416.2 billion, −$321.0 million, TWD 2.89 trillion; or a count of shares, or an amount per share."""
    symbol = "" if metric == "diluted_shares" else _SYMBOLS.get(currency, f"{currency} ")
    size, sign = abs(value), "−" if value < 0 else ""
    if metric == "diluted_eps":
        return f"{sign}{symbol}{rounded(size, 2 if round(size, 2) == size else 3)}"
    unit, word = next(((unit, word) for unit, word in SCALES if size >= unit), (1, ""))
    digits = rounded(Decimal(str(size)) / unit, 0 if unit == 1 else 2 if size < 10 * unit else 1)
    return f"{sign}{symbol}{digits} {word}".strip()


def percent(ratio: float | None) -> str:
    return "" if ratio is None else f"{rounded(ratio * 100, 1)}%"


def rounded(number: float | Decimal, places: int) -> str:
    """Half goes up, as in the filings; Python's own formats send it to the even digit."""
    digits = Decimal(str(number)).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return f"{digits + 0:,}".replace("-", "−")
