"""The things that a limit can bound, and which of them a figure in a rule is about."""

from dataclasses import dataclass, replace
from functools import cache

from tieout.credit.deal.quantities import Quantity
from tieout.credit.policy.records import Side
from tieout.credit.policy.vocabulary import Hit, Lexicon, lexicon, load

# A deal of several facilities has one of these for each.
PER_FACILITY = ("tenor", "margin", "amortisation")
_PHRASES = ("words", "loose")


@dataclass(frozen=True)
class Measure:
    name: str
    """Blank for one that the desk does not work out."""
    side: Side
    label: str = ""
    unit: str = ""
    over: str = ""
    under: str = ""
    either_way: bool = False
    """Policies set floors as well as ceilings on it."""

    def fit(self, quantity: Quantity) -> Quantity | None:
        """The quantity in this measure's unit, or None if it cannot be one of it."""
        unit, top = quantity.unit, quantity.upto or quantity.number
        if not self.unit or unit == self.unit or (self.unit == "money" and quantity.measure == "money"):
            return quantity
        if unit == "days" and self.name == "tenor":
            return quantity.in_months()
        fits = {
            "x": (unit == "" and top < 30) or (unit == "%" and self.under != "ebitda" and top >= 0.5),
            "%": unit == "" and top <= 1 and self.name != "margin",
            "score": unit == "" and top >= 100,
        }
        return replace(quantity, unit=self.unit) if fits.get(self.unit) else None


@cache
def measures() -> dict[str, Measure]:
    return {
        key: Measure(key if "label" in entry else "", **{k: v for k, v in entry.items() if k not in _PHRASES})
        for key, entry in load("measures").items()
    }


def named_in(text: str) -> list[Hit]:
    """The measures that the text names beyond doubt."""
    return lexicon("measures").find(text)


def hinted_in(text: str, quantity: Quantity) -> list[Hit]:
    """Those, and the ones that it names loosely, in order. All can have the quantity's unit."""
    sure = named_in(text)
    loose = [
        hit
        for name, words in _loose().items()
        for hit in words.find(text)
        if measures()[name].fit(quantity) and not any(s.start < hit.end and hit.start < s.end for s in sure)
    ]
    fitting = [hit for hit in sure if measures()[hit.key].fit(quantity)]
    return sorted(fitting + loose, key=lambda hit: hit.end)


def loosely_in(text: str) -> list[Hit]:
    return [hit for words in _loose().values() for hit in words.find(text)]


@cache
def _loose() -> dict[str, Lexicon]:
    return {
        key: Lexicon({key: entry["loose"]}) for key, entry in load("measures").items() if "loose" in entry
    }


def label_of(name: str) -> str:
    """A term's or a measure's name, as it stands inside a sentence."""
    if name in load("terms"):
        return str(load("terms")[name]["label"])
    return measures()[name].label.lower() if name in measures() else name.replace("_", " ")
