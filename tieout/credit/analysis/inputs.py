"""The deal's facts as inputs of the arithmetic, and the assumptions that an entry can replace."""

from decimal import Decimal

from tieout.credit.analysis.records import Input
from tieout.credit.deal.glossary import glossary
from tieout.credit.policy.measures import Measures, Value

ASSUMED = {"income_growth": "0", "income_fall": "0.1", "rate_rise": "0.02", "value_fall": "0.1"}


def is_settled(value: Value) -> bool:
    return value.number is not None and not (value.doubts or value.below or value.above)


def input_of(measures: Measures, name: str) -> Input | None:
    """None for what the files lack, doubt or dispute."""
    value = measures.named(name)
    if value.number is None or not is_settled(value):
        return None
    cited = next((piece.citation for piece in value.pieces if piece.citation), None)
    note = " ".join(filter(None, ("" if value.is_stated else value.working, value.note)))
    return Input(
        label=glossary()[name].label, number=value.number, unit=value.unit, citation=cited, note=note
    )


def entered(measures: Measures, name: str) -> Input | None:
    """Only the analyst's own figure: a borrower does not choose its stress or its probability of default."""
    return input_of(measures, name) if any(term.entered for term in measures.named(name).terms) else None


def assumed(label: str, number: Decimal | int, unit: str, why: str = "") -> Input:
    return Input(label=label, number=number, unit=unit, note=f"Assumption: {why}" if why else "Assumption")


def assumptions(measures: Measures) -> dict[str, Input]:
    return {
        name: entered(measures, name) or assumed(glossary()[name].label, Decimal(number), "%")
        for name, number in ASSUMED.items()
    }
