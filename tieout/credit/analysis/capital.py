"""Basel's standardised risk weights and IFRS 9's stages, for when the bank's own rules do not give them."""

from decimal import Decimal
from functools import cache
from typing import NamedTuple

from tieout.credit.analysis.inputs import entered, input_of
from tieout.credit.analysis.records import Exposure
from tieout.credit.pages import PAGES
from tieout.credit.papers import Paper
from tieout.credit.policy.measures import Measures
from tieout.record import Record

GENERAL = "general reference"
_MINIMUM_CAPITAL = Decimal("0.08")


class Weights(NamedTuple):
    about: str
    paragraph: str
    rest: int
    up_to_ltv: tuple[tuple[int, int], ...] = ()
    """As percentages: the highest loan to value of a band, and its weight."""


WEIGHTS: dict[Exposure, Weights] = {
    "corporate": Weights("an unrated company", "CRE20.43", 100),
    "small_business": Weights("an unrated company with sales of at most EUR 50 million", "CRE20.47", 85),
    "let_commercial_property": Weights(
        "commercial property that is repaid from its rents", "CRE20.87", 110, ((60, 70), (80, 90))
    ),
    "let_residential_property": Weights(
        "housing that is repaid from its rents",
        "CRE20.84",
        105,
        ((50, 30), (60, 35), (80, 45), (90, 60), (100, 75)),
    ),
    "development": Weights("land acquisition, development and construction", "CRE20.90", 150),
    "project_in_construction": Weights("project finance before it operates", "CRE20.51", 130),
    "project_in_operation": Weights("project finance in operation", "CRE20.51", 100),
}


class Capital(Record):
    basis: str
    risk_weight: float
    weighted_assets: float
    minimum: float


@cache
def general_reference() -> Paper:
    return Paper(
        name=GENERAL, role="guidelines", text=PAGES.render("general_reference", weights=WEIGHTS.values())
    )


def capital_for(exposure: Exposure | None, measures: Measures) -> Capital | None:
    """For the loan fully drawn. None without its amount, its class, or a loan to value that the class needs."""
    amount, ltv = input_of(measures, "amount"), input_of(measures, "ltv")
    if typed := entered(measures, "risk_weight"):
        weight, basis = typed.number, "the analyst's own figure"
    elif not exposure or (WEIGHTS[exposure].up_to_ltv and (not ltv or measures.named("prior_debt").number)):
        return None
    else:
        row = WEIGHTS[exposure]
        bands = (each for most, each in row.up_to_ltv if ltv and ltv.number * 100 <= most)
        weight, basis = Decimal(next(bands, row.rest)) / 100, f"taken as {row.about}, {row.paragraph}"
    if not amount:
        return None
    weighted = amount.number * weight
    return Capital(
        basis=basis, risk_weight=weight, weighted_assets=weighted, minimum=weighted * _MINIMUM_CAPITAL
    )
