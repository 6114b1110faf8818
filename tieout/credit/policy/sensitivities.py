"""How the ratios stand when rates rise, or income or value falls."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from tieout.credit.deal.records import Analysis
from tieout.credit.policy.inputs import NO_STRESS, Stress
from tieout.credit.policy.measures import measures
from tieout.credit.policy.ratios import Worked, definition_of, worked
from tieout.credit.policy.records import Definition, Limit, Sensitivity
from tieout.credit.policy.verdicts import headroom, judged

# Past this, the "value" is that of a part of the security, and its fall tells nothing.
_MEANINGFUL = Decimal("1.5")
SCENARIOS = {
    "Rates rise 2 points": Stress(rate=Decimal("0.02")),
    "Income falls 10%": Stress(income=Decimal("0.9")),
    "Value falls 10%": Stress(value=Decimal("0.9")),
}


def sensitivities_of(
    analysis: Analysis, limits: Sequence[Limit], definitions: Sequence[Definition]
) -> tuple[Sensitivity, ...]:
    """Each ratio that a scenario moves, against the tightest of the `limits` on it."""
    found = []
    for scenario, stress in SCENARIOS.items():
        fixed = stress.rate and analysis.term("fixed_rate") and not analysis.term("margin")
        for value in _moved(analysis, stress, definitions):
            limit = _tightest([each for each in limits if each.measure == value.measure.name])
            if not limit and value.measure.unit == "%" and (value.amount.number or 0) > _MEANINGFUL:
                continue
            found.append(
                Sensitivity(
                    scenario=f"{scenario} (on refinancing: the rate is fixed)" if fixed else scenario,
                    ratio=value.measure.label,
                    value=value.shown(limit.number if limit else None),
                    working=value.amount.words,
                    limit=limit.shown if limit else "",
                    headroom=headroom(limit, value) if limit else "",
                    status=judged(limit, value)[0] if limit else None,
                )
            )
    return tuple(found)


def _moved(analysis: Analysis, stress: Stress, definitions: Sequence[Definition]) -> Iterator[Worked]:
    for name in (name for name, measure in measures().items() if measure.over):
        definition = definition_of(name, definitions)
        now, then = (worked(name, analysis, definition, each) for each in (NO_STRESS, stress))
        if then.amount.number not in (None, now.amount.number) and not (
            then.amount.doubt or now.amount.doubt
        ):
            # Under stress a stated figure has no rounding to agree within, so it counts only if it differed before.
            yield Worked(then.measure, then.amount, then.rivals if now.rivals else ())


def _tightest(limits: Sequence[Limit]) -> Limit | None:
    return min(
        limits, key=lambda each: (each.level, each.number * (1 if each.bound == "max" else -1)), default=None
    )
