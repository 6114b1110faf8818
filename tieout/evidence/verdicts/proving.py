"""The proofs that the rules write. Only those that the verifier accepts are kept."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tieout.evidence.arithmetic.operands import operand
from tieout.evidence.arithmetic.working import Working
from tieout.evidence.matching.facts import Facts
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.values import readings
from tieout.evidence.proofs.records import Input, Proof
from tieout.evidence.proofs.rounding import agrees
from tieout.evidence.proofs.verify import verify
from tieout.evidence.report import Finding

if TYPE_CHECKING:
    from tieout.evidence.sources import Sources

_OPERATORS = str.maketrans({"÷": "/", "×": "*", "−": "-", "^": " ** "})


def stated(text: str, claim: Mention, fact: Mention, facts: Facts) -> Proof:
    """The proof that the claim, written as `text`, restates the fact."""
    ours, theirs = readings(claim)[0], readings(fact)
    reading = next((each for each in theirs if agrees(ours, claim.movement.bound, each.size)), theirs[0])
    return Proof(text=text, start=claim.span[0], basis="stated", **facts.quoted(fact, reading))


def computed(text: str, claim: Mention, working: Working, facts: Facts) -> Proof:
    """The proof of a calculation. Each input is a source's figure, or else a figure of the text."""
    terms, inputs = [], {}
    for name, each in zip("abcdefghijklmnopqrstuvwxyz", working.operands, strict=False):
        if len(each.facts) == 1 and abs(each.value) == abs(operand(each.facts[0]).value):
            term, inputs[name] = facts.as_input(name, each.facts[0], each.value)
        else:
            term, inputs[name] = name, Input(start=each.mention.span[0])
        terms.append(term)
    formula = re.sub("{}", lambda _: terms.pop(0) if terms else "", working.formula).translate(_OPERATORS)
    return Proof(text=text, start=claim.span[0], basis="computed", formula=formula, inputs=inputs)


def verified(text: str, sources: "Sources", findings: Sequence[Finding]) -> list[Finding]:
    """The findings, each with its proof only if the verifier comes to the same verdict by it."""
    proofs = [each.proof for each in findings if each.proof and each.verdict != "unsupported"]
    checked = verify(text, sources, proofs, "rules") if proofs else []
    held = {
        (each.proof.start, each.verdict) for each in checked if each.proof and each.verdict != "unsupported"
    }
    return [
        each
        if not each.proof or (each.start, each.verdict) in held
        else each.model_copy(update={"proof": None})
        for each in findings
    ]
