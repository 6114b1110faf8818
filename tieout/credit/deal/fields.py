"""A value with its label, wherever in a file it stands."""

import re
from dataclasses import dataclass, replace

from tieout.credit.deal.labels import only_qualifies, terms_labelled
from tieout.evidence import Passage

_CASES = re.compile(r"([^()/]+) \(([^()/]+?) ?/ ?([^()/]+)\)")


@dataclass(frozen=True)
class Field:
    passage: Passage
    label: str
    value: str
    column: str = ""
    """The header over it, or what else sets it apart from others with its label."""
    beside_limit: bool = False
    """Another column of its table holds the covenant, so this one does not."""
    headed: bool = False
    """Its label is a heading, and its value only the text that comes next."""


def split_field(field: Field) -> list[Field]:
    """ "Term / amortisation: 10 years / 25 years" is two fields, and so is "LTV (as is / stabilised): 70% / 60%"."""
    labels, values = re.split(r" ?/ ?", field.label), re.split(r" ?/ ?", field.value)
    cases = _CASES.fullmatch(field.label)
    if cases and len(values) == 2 and all(map(only_qualifies, cases.groups()[1:])):
        return [
            replace(field, label=cases[1], value=value, column=case)
            for case, value in zip(cases.groups()[1:], values, strict=True)
        ]
    if len(labels) != len(values) or len(labels) < 2 or not all(map(terms_labelled, labels)):
        return [field]
    if "amortisation" in terms_labelled(labels[-1]) and (unit := _unit_of_lengths(values[-1])):
        values = [f"{value} {unit}" if value.isdigit() else value for value in values]
    return [replace(field, label=label, value=value) for label, value in zip(labels, values, strict=True)]


def _unit_of_lengths(amortisation: str) -> str:
    """No loan amortises over 30 months in such a line, or over 360 years."""
    if amortisation.isdigit():
        return "years" if int(amortisation) <= 40 else "months"
    return "".join(re.findall(r"^\d+ (years|months)\b", amortisation))
