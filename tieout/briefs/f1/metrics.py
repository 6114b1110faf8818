"""What each metric is called, and how its amounts are written."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal

# In the order of the tables.
NAMES = {
    "revenue": "Revenue",
    "net_interest_income": "Net interest income",
    "noninterest_income": "Noninterest income",
    "noninterest_expense": "Noninterest expense",
    "credit_loss_provision": "Provision for credit losses",
    "gross_profit": "Gross profit",
    "research_and_development": "Research and development expense",
    "operating_income": "Operating income",
    "impairments": "Impairments",
    "goodwill_impairment": "Goodwill impairment",
    "intangible_impairment": "Impairment of other intangible assets",
    "property_impairment": "Impairment of property and equipment",
    "interest_expense": "Interest expense",
    "net_income": "Net income",
    "operating_cash_flow": "Operating cash flow",
    "cash_generated_from_operations": "Cash generated from operations",
    "capital_spending": "Capital spending",
    "free_cash_flow": "Free cash flow",
    "acquisitions": "Acquisition spending",
    "buybacks": "Share buybacks",
    "dividends": "Dividends paid",
    "stock_compensation": "Stock-based compensation",
    "cash": "Cash and equivalents",
    "short_term_investments": "Short-term investments",
    "long_term_investments": "Long-term marketable securities",
    "receivables": "Receivables",
    "loans": "Loans",
    "loan_loss_allowance": "Allowance for loan losses",
    "inventory": "Inventory",
    "total_assets": "Total assets",
    "deposits": "Deposits",
    "debt": "Total debt",
    "lease_liabilities": "Lease liabilities",
    "equity": "Shareholders' equity",
    "performance_obligations": "Remaining performance obligations",
    "diluted_eps": "Diluted earnings per share",
    "diluted_shares": "Diluted shares",
}
LOSSES = {"operating_income": "Operating loss", "net_income": "Net loss"}
PLURALS = (
    "impairments",
    "receivables",
    "loans",
    "lease_liabilities",
    "diluted_shares",
    "buybacks",
    "dividends",
    "cash",
    "short_term_investments",
    "long_term_investments",
    "total_assets",
    "deposits",
    "performance_obligations",
    "diluted_eps",
)
MARGINS = {"gross_profit": "Gross margin", "operating_income": "Operating margin", "net_income": "Net margin"}

SCALES = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}
# Past this a ratio says only that its base was next to nothing.
_LARGEST_RATIO = 10


def money(amount: float, currency: str) -> str:
    """$416.2 billion, $8.19 billion, −$321.0 million, TWD 2.89 trillion."""
    size = abs(amount)
    unit, word = next(((unit, word) for unit, word in SCALES if size >= unit), (1, ""))
    digits = rounded(Decimal(str(size)) / unit, 0 if unit == 1 else 2 if size < 10 * unit else 1)
    return f"{'−' if amount < 0 else ''}{symbol(currency)}{digits} {word}".strip()


def count(shares: float) -> str:
    """24.5 billion, 433.1 million."""
    return money(shares, "USD").replace("$", "")


def per_share(amount: float, currency: str) -> str:
    places = 2 if round(amount, 2) == amount else 3
    return f"{'−' if amount < 0 else ''}{symbol(currency)}{rounded(abs(amount), places)}"


def symbol(currency: str) -> str:
    return _SYMBOLS.get(currency, f"{currency} ")


def percent(ratio: float) -> str:
    return f"{rounded(ratio * 100, 1)}%"


def rounded(number: float | Decimal, places: int) -> str:
    """Half goes up, as in the filings; Python's own formats send it to the even digit."""
    digits = Decimal(str(number)).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return f"{digits + 0:,}".replace("-", "−")


def share(values: Mapping[str, float], part: str, whole: str = "revenue") -> float | None:
    if part not in values or values.get(whole, 0) <= 0:
        return None
    ratio = values[part] / values[whole]
    return ratio if abs(ratio) <= _LARGEST_RATIO else None


def growth(now: float | None, before: float | None) -> float | None:
    """None where a percentage would mislead: from a loss, into one, or from next to nothing."""
    if now is None or before is None or before <= 0 or now < 0:
        return None
    return now / before - 1 if now / before - 1 <= _LARGEST_RATIO else None
