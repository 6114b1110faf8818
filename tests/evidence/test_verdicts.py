"""Each file in cases/ is an invented source, then claims as "verdict: words with the [figure] in brackets".

In a claim, a backslash and an n stand for a new line.
"""

import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.evidence import Sources

CASES = Path(__file__).parent / "cases"
TERMS = [
    "- 7,500",
    "+ (45)",
    "/ 2",
    "* 100",
    "^(1/2)",
    "- 1",
    "/ 950",
    "= 700",
    "= 9.3%",
    "= $0.7B",
    "(",
    ")",
    "\n",
]


@cache
def parts(name):
    source, claims = (CASES / name).read_text(encoding="utf-8").split("=== claims\n")
    return Sources({name: source}), claims.splitlines()


@pytest.mark.parametrize(
    ("name", "line"), [(path.name, line) for path in sorted(CASES.iterdir()) for line in parts(path.name)[1]]
)
def test_a_figure_gets_its_verdict(name, line):
    verdict, marked = line.replace("\\n", "\n").split(": ", 1)
    claim = re.sub(r"[\[\]]", "", marked)
    start, end = marked.index("["), marked.rindex("]") - 2 * marked.count("[") + 1
    found = [each for each in parts(name)[0].check(claim).findings if each.start < end and start < each.end]
    assert [each.verdict for each in found] == [verdict] * (verdict != "none"), [
        each.reason for each in found
    ]


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.iterdir()))
def test_the_rules_prove_most_figures_and_the_verifier_accepts_each_proof(name):
    sources, lines = parts(name)
    passed = proved = 0
    for line in lines:
        claim = re.sub(r"[\[\]]", "", line.replace("\\n", "\n").split(": ", 1)[1])
        findings = [each for each in sources.check(claim).findings if each.verdict != "unsupported"]
        proofs = [each.proof for each in findings if each.proof]
        again = [each for each in sources.verify(claim, proofs).findings if each.proof]
        assert [each.verdict for each in again] == [each.verdict for each in findings if each.proof], claim
        passed, proved = passed + len(findings), proved + len(proofs)
    assert proved >= 0.75 * passed


def test_a_flag_says_whether_the_sources_have_the_number():
    sources = parts("cautious.md")[0]
    lacking, misplaced = (
        sources.check(f"Capex was {each}.").findings[0].reason for each in ("$175M", "$1.38B")
    )
    assert lacking.endswith("The sources lack this number.")
    assert misplaced.endswith("It is there, and the rules could not confirm its meaning.")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(TERMS), min_size=3, max_size=24))
def test_any_written_arithmetic_gets_proofs_that_an_auditor_accepts(terms):
    sources, text = parts("written.md")[0], f"It is 8,200 {' '.join(terms)} = 700."
    findings = [each for each in sources.check(text).findings if each.proof]
    again = [each for each in sources.verify(text, [each.proof for each in findings]).findings if each.proof]
    assert [each.verdict for each in again] == [each.verdict for each in findings]
