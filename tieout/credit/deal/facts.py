"""How a deal's facts bear on one another: formulas, disputes, and one fact put in another's place."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import count

from tieout.credit.deal.glossary import YEAR, glossary, inputs_of, names_in
from tieout.credit.deal.numbers import MONEY, as_quantity, comparable, in_full, is_money, shown
from tieout.credit.deal.records import Analysis, Conflict, Term
from tieout.credit.deal.superseded import blanked
from tieout.credit.prose import Prose
from tieout.evidence.proofs.formula import evaluate
from tieout.evidence.proofs.records import ProofError

# What no longer holds once a term has changed, beside all that the glossary works out from it.
_ENDS = {
    "pricing": ("fixed_rate", "margin", "rate"),
    "fixed_rate": ("pricing", "margin", "rate"),
    "margin": ("pricing", "fixed_rate", "rate"),
    "tenor": ("maturity",),
    "maturity": ("tenor",),
    "repayment": ("annual_principal", "amortisation"),
    "amortisation": ("annual_principal", "repayment"),
    "annual_principal": ("amortisation", "repayment"),
}


def worked_out(formula: str, inputs: Mapping[str, tuple[Decimal, str]], unit: str) -> tuple[Decimal, str]:
    """The result, and `unit` with the inputs' currency. Raises ProofError if it is not in such a unit."""
    return _worked_out(formula, tuple(inputs.items()), unit)


# Each stress and each what-if asks again for most of the same sums.
@lru_cache(maxsize=4096)
def _worked_out(
    formula: str, inputs: tuple[tuple[str, tuple[Decimal, str]], ...], unit: str
) -> tuple[Decimal, str]:
    result = evaluate(formula, {name: as_quantity(*each) for name, each in inputs})
    if int(is_money(unit)) not in result.money:
        raise ProofError("The formula's units do not work out.")
    return in_full(round(result.value, 14).normalize()), result.currency or MONEY if is_money(unit) else unit


def recomputed(terms: Sequence[Term]) -> list[Term]:
    """Gives each formula's fact its number. A stated fact keeps its formula only if the two agree."""
    known: dict[str, Term] = {}

    def solved(term: Term, path: tuple[str, ...]) -> Term:
        if not term.formula or term.id in known:
            return known.get(term.id, term) if term.formula else term
        by_id = {each.id: each for each in terms if each.id not in (*path, term.id)}
        inputs = [solved(by_id[id], (*path, term.id)) for id in names_in(term.formula) if id in by_id]
        numbers = {each.id: (each.number, each.unit) for each in inputs if each.number is not None}
        try:
            number, unit = worked_out(term.formula, numbers, term.unit)
        except ProofError as error:
            failed = {"value": "not known", "doubt": f"it cannot be worked out. {error}".rstrip(".")}
            change: dict[str, object] = dict(failed) if term.number is None else {"formula": ""}
        else:
            if term.number is None:
                change = {"number": number, "unit": unit, "value": shown(number, unit), "computed": True}
            else:
                change = (
                    {} if abs(number - term.number) <= term.rounding + abs(number) / 200 else {"formula": ""}
                )
        known[term.id] = term.model_copy(update=change)
        return known[term.id]

    return [solved(term, ()) for term in terms]


def with_conflicts(analysis: Analysis) -> Analysis:
    """Adds a dispute wherever one thing has two figures, and flags every side."""
    terms, conflicts = numbered(analysis.terms), list(analysis.conflicts)
    alike: dict[tuple[str, ...], list[Term]] = {}
    for term in terms:
        if term.kind == "value" and term.number is not None and term.name in glossary() and not term.doubt:
            alike.setdefault((term.name, term.title, term.period, term.basis), []).append(term)
    for first, *others in alike.values():
        sides = (first, *(each for each in others if differ(first, each)))
        if len(sides) > 1 and not any(_keys(sides) <= _keys(each.sides) for each in conflicts):
            conflicts.append(Conflict(name=first.name, label=first.title, sides=sides))
    return analysis.model_copy(update={"terms": _flagged(terms, conflicts), "conflicts": tuple(conflicts)})


def numbered(terms: Sequence[Term]) -> list[Term]:
    """Gives an id to each fact that has none of its own."""
    ids = [term.id for term in terms]
    spare = (id for at in count(1) if (id := f"t{at}") not in ids)
    return [
        term if term.id and ids.index(term.id) == at else term.model_copy(update={"id": next(spare)})
        for at, term in enumerate(terms)
    ]


def differ(first: Term, second: Term) -> bool:
    if first.number is None or second.number is None:
        return first.value != second.value
    apart = abs(first.number - second.number) > first.rounding + second.rounding
    return apart or not comparable(first.unit, second.unit)


def with_terms(analysis: Analysis, new: Sequence[Term]) -> Analysis:
    """Each new fact takes the place of the old. What followed from the old is worked out again, or else is gone."""
    terms, replaced, settled = numbered(analysis.terms), list[Term](), list[Conflict]()
    for term in new:
        old = _displaced(
            term, [each for each in terms if not any(each.citation == n.citation for n in new)], analysis
        )
        ids, place = {each.id for each in old}, terms.index(old[0]) if old else _place(term, terms)
        term = term.model_copy(update={"id": old[0].id if old else term.id})
        wrong = [each for each in old if differ(term, each.model_copy(update={"rounding": Decimal(0)}))]
        settled += [each for each in analysis.conflicts if _keys(old) & _keys(each.sides)]
        terms = numbered([*terms[:place], term, *(each for each in terms[place:] if each.id not in ids)])
        terms = [_renamed(each, ids, term.id) for each in terms]
        if wrong or not old:
            terms, stale = _following(term, terms, new, is_change=bool(wrong))
            replaced += [*wrong, *stale]
    standing = _keys(terms)
    settled += [each for each in analysis.conflicts if len(_keys(each.sides) & standing) < 2]
    conflicts = tuple(each for each in analysis.conflicts if each not in settled)
    terms = [
        each
        if each.number is not None or each.entered
        else each.model_copy(update={"value": blanked(each.value, replaced)})
        for each in recomputed(terms)
    ]
    strengths, risks = _current(analysis.strengths, replaced), _current(analysis.risks, replaced)
    gone = len(analysis.strengths) + len(analysis.risks) - len(strengths) - len(risks)
    note = f"Strengths and risks that rest on a figure which you corrected are left out ({gone})."
    return analysis.model_copy(
        update={
            "terms": _flagged(terms, conflicts),
            "conflicts": conflicts,
            "settled": tuple(dict.fromkeys(settled)),
            "replaced": tuple(dict.fromkeys(replaced)),
            "strengths": strengths,
            "risks": risks,
            "notes": (*analysis.notes, *[note] * bool(gone)),
        }
    )


def in_order_of_use(terms: Iterable[Term]) -> list[Term]:
    """The user's entry, then what takes in the new loan, then actuals before an interested party's estimate."""
    order = ("pro_forma", "actual", "estimate", "projected", "stressed", "covenant")
    return sorted(terms, key=lambda term: (bool(term.doubt or term.chosen), order.index(term.basis)))


def _displaced(new: Term, terms: Sequence[Term], analysis: Analysis) -> list[Term]:
    """The fact in use or that of the period given, with its twins and those that dispute it."""
    same = [each for each in terms if each.kind == new.kind and _subject(each) == _subject(new)]
    same = [each for each in same if not new.period or _year(each) in (_year(new), "")]
    if not same:
        return []
    first = in_order_of_use(same)[0]
    rivals = {
        key for each in analysis.conflicts if _keys([first]) <= _keys(each.sides) for key in _keys(each.sides)
    }
    is_agreed = new.name in glossary() and glossary()[new.name].agreed
    twins = [each for each in same if is_agreed or each.period == first.period or _keys([each]) <= rivals]
    return [first, *(each for each in twins if each is not first)]


def _following(
    new: Term, terms: list[Term], keep: Sequence[Term], is_change: bool
) -> tuple[list[Term], list[Term]]:
    """The facts after `new` has come in, and those that it has made stale."""
    ends = set(_ENDS.get(new.name, ())) if new.own else set()
    if new.name == "base_rate" and any(each.name == "margin" for each in terms):
        ends = {"fixed_rate", "rate"}
    typed = {each.citation for each in keep}
    given = [each for each in terms if each.citation in typed and not each.computed]
    ended = [
        each
        for each in terms
        if each.name in ends and each.own and each.kind == "value" and each not in given
    ]
    # Where a file gives only the old rate's words, its interest still followed from that rate.
    names = {new.name, *ends} if new.own and (is_change or ended) else set()
    moved, gone = {new.id}, {each.id for each in ended}
    for _ in terms:
        before = len(moved) + len(gone)
        for term in (each for each in terms if each not in given):
            inputs = set(names_in(term.formula))
            if inputs & gone or (not inputs & moved and _is_stated_result(term, names)):
                gone.add(term.id)
            elif inputs & moved:
                moved.add(term.id)
        if before == len(moved) + len(gone):
            break
    moved -= {new.id, *gone}
    anew = {"number": None, "rounding": Decimal(0), "citation": new.citation, "computed": True, "doubt": ""}
    split = (
        {"doubt": "the total has been corrected since"}
        if new.name == "amount" and new.own and is_change
        else {}
    )
    return [
        each.model_copy(
            update=anew if each.id in moved else split if each.facility and each.name == "amount" else {}
        )
        for each in terms
        if each.id not in gone
    ], [each for each in terms if each.id in moved | gone]


def _is_stated_result(term: Term, changed: set[str]) -> bool:
    """Whether the glossary works it out from a changed name. Past years' accounts stay as they were."""
    if not term.own or term.kind == "covenant" or not inputs_of(term.name) & changed:
        return False
    is_past = glossary()[term.name].after_loan and term.basis == "actual" and bool(term.period)
    return not is_past or (glossary()[term.name].is_ratio and not changed & inputs_of("loan_payments"))


def _renamed(term: Term, ids: set[str], id: str) -> Term:
    if not ids & set(names_in(term.formula)):
        return term
    formula = re.sub(r"\w+", lambda word: id if word[0] in ids else word[0], term.formula)
    return term.model_copy(update={"formula": formula})


def _place(new: Term, terms: Sequence[Term]) -> int:
    """Before the earlier years of its name, or else last."""
    earlier = (at for at, each in enumerate(terms) if each.name == new.name and _year(each) < _year(new))
    return next(earlier, len(terms))


def _subject(term: Term) -> tuple[str, str, str]:
    return (
        term.name,
        term.party if term.party in ("guarantor", "sponsor") and term.party != term.name else "",
        term.facility,
    )


def _year(term: Term) -> str:
    return "".join(YEAR.findall(term.period)[-1:]).upper().removesuffix("A")[-2:]


def _keys(terms: Iterable[Term]) -> set[tuple[object, ...]]:
    """What tells facts apart, where the first release gave them no id."""
    return {(term.name, term.value, term.period, term.citation) for term in terms}


def _flagged(terms: Sequence[Term], conflicts: Sequence[Conflict]) -> tuple[Term, ...]:
    sides = _keys(side for each in conflicts for side in each.sides)
    return tuple(term.model_copy(update={"disputed": _keys([term]) <= sides}) for term in terms)


def _current(points: Sequence[Prose], replaced: Sequence[Term]) -> tuple[Prose, ...]:
    return tuple(point for point in points if blanked(point.text, replaced) == point.text)
