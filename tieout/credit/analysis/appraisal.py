"""All of the analyst's arithmetic on a deal as it stands. No model is called, so any change flows through."""

from collections.abc import Iterator
from functools import cached_property

from tieout.credit.analysis.capital import Capital, capital_for
from tieout.credit.analysis.debt import COVENANTS, FLOORS, DebtModel, debt_model
from tieout.credit.analysis.facilities import LacksError, facilities_of
from tieout.credit.analysis.funding import closing_ratios, global_cash_flow, sources_and_uses
from tieout.credit.analysis.rating import Rating, rate
from tieout.credit.analysis.records import Accounts, Input, Scorecard
from tieout.credit.analysis.sheet import Sheet
from tieout.credit.analysis.sizing import Sizing, size
from tieout.credit.analysis.spreads import Spread, obligor, spread
from tieout.credit.context import Context
from tieout.credit.deal.glossary import glossary
from tieout.credit.deal.records import Analysis
from tieout.credit.policy.measures import Measures


class Appraisal:
    """Each part is worked out when it is first asked for."""

    def __init__(self, context: Context) -> None:
        self.context, self._approved = context, context.terms_approved
        self.analysis = context.analysis or Analysis(terms=())
        self.accounts = context.accounts or Accounts()
        self.measures = Measures(self.analysis, approved=self._approved)

    @cached_property
    def currency(self) -> str:
        return self.measures.named("amount").unit or "money"

    @cached_property
    def spreads(self) -> tuple[Spread, ...]:
        return tuple(spread(each, self.analysis) for each in self.accounts.statements)

    @cached_property
    def _debt(self) -> DebtModel | LacksError:
        try:
            facilities = facilities_of(self.analysis, self.accounts.repayments, self._approved)
            return debt_model(facilities, self.measures, self.spreads, self.covenants)
        except LacksError as error:
            return error

    @property
    def debt(self) -> DebtModel | None:
        return self._debt if isinstance(self._debt, DebtModel) else None

    @cached_property
    def funding(self) -> Sheet | None:
        return sources_and_uses(self.measures, self.accounts)

    @cached_property
    def together(self) -> Sheet | None:
        return global_cash_flow(self.spreads, self.debt)

    @property
    def sheets(self) -> list[Sheet]:
        found = (closing_ratios(self.measures), self.debt, self.funding, *self.spreads, self.together)
        return [each for each in found if each]

    @cached_property
    def sizing(self) -> Sizing:
        context = self.context
        if not (context.matrix and context.policy):
            return Sizing()
        return size(self.analysis, context.policy, context.readings, context.matrix, self._approved)

    @cached_property
    def rating(self) -> Rating:
        card = self.context.matrix and self.context.scorecard
        return rate(card or Scorecard(), self.measures, obligor(self.spreads), self.context.entries)

    @cached_property
    def capital(self) -> Capital | None:
        return capital_for(self.accounts.exposure, self.measures)

    @cached_property
    def covenants(self) -> dict[str, Input]:
        """The level that each ratio is held against: the loan's own covenant, or else the policy's tightest limit."""
        found = {}
        for name in COVENANTS:
            label, term = glossary()[name].label, self.analysis.term(name, "covenant")
            if term and term.number is not None and not term.doubt:
                label = f"{label} covenant"
                found[name] = Input(label=label, number=term.number, unit=term.unit, citation=term.citation)
            elif limits := list(self._limits(name)):
                found[name] = (max if name in FLOORS else min)(limits, key=lambda each: each.number)
        return found

    @property
    def lacks(self) -> list[str]:
        """What could not be worked out or did not add up, in sentences."""
        needs = self.debt.lacks if self.debt else (str(self._debt),)
        notes = [f"The debt model lacks {each}." for each in needs] + list(self.accounts.notes)
        notes += [f"{each.title}. {' '.join(each.notes)}" for each in self.spreads if each.notes]
        notes += [f"{each.title}. No source gives their unit." for each in self.spreads if not each.currency]
        if unscored := [each.factor for each in self.rating.scores if not each.band]:
            notes.append(f"The scorecard lacks a score for: {'; '.join(unscored)}.")
        return notes + list(self.context.scorecard.notes if self.context.scorecard else ())

    def _limits(self, name: str) -> Iterator[Input]:
        matrix, policy = self.context.matrix, self.context.policy
        if not (matrix and policy):
            return
        decided = {each.limit_id for each in matrix.checks if each.status in ("PASS", "FAIL")}
        for rule in (each for each in policy.rules if each.id in decided and each.party == "borrower"):
            test, label = rule.test, f"{glossary()[name].label} limit of the policy"
            is_plain = rule.basis in ("actual", "pro_forma")
            if is_plain and test and test.measure == name and (test.bound == "min") == (name in FLOORS):
                yield Input(label=label, number=test.number, unit=test.unit, citation=rule.rule)
