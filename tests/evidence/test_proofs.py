import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.errors import InputError
from tieout.evidence import Finding, Proof, Report, Sources
from tieout.evidence.proofs.records import load_proofs
from tieout.evidence.proofs.verify import figures_to_prove

SOURCES = Sources(
    {
        "f1.md": """# Results

(€ in millions, except shares, which are in thousands)

| | FY2025 | FY2024 | Change % |
|---|---|---|---|
| Revenue | 882.0 | 800.0 | 10.3 |
| EBITDA | 91.0 | (12.5) | — |
| Earnings per share | 1.42 | 1.10 | 29.1 |
| Shares | 15,400 | 15,900 | (3.1) |

# Outlook

In 2024 it bought a five-year lease for $5 billion, and guided to €20–25 million within 18 months from 40 stores.

The loan closed on March 31, 2025 and was repaid on June 30, 2025, at a margin of 375 bps.

# Staff

| | 2025 |
|---|---|
| Wages | 4,100 |

All amounts of this note are in thousands.
"""
    }
)


def stated(passage: int, quote: str, **more: object) -> dict[str, object]:
    return {"basis": "stated", **of(passage, quote, **more)}


def of(passage: int, quote: str, **more: object) -> dict[str, object]:
    return {"passage": f"F1.{passage}", "quote": quote, **more}


def computed(formula: str, **inputs: object) -> dict[str, object]:
    return {"basis": "computed", "formula": formula, "inputs": inputs}


def verified(text: str, *proofs: dict[str, object]) -> tuple[Finding, ...]:
    figures = figures_to_prove(text, SOURCES)
    whole = [
        {"text": each.text, "start": each.start} | proof for each, proof in zip(figures, proofs, strict=True)
    ]
    return SOURCES.verify(text, map(Proof.model_validate, whole)).findings


MARGIN = computed("a / b", a=of(3, "91.0"), b=of(2, "882.0"))


@pytest.mark.parametrize(
    ("claim", "proof"),
    [
        ("€882 million", stated(2, "882.0")),
        ("**€0.88 billion**", stated(2, "882.0")),
        ("about €900 million", stated(2, "882.0")),
        ("over €850 million", stated(2, "882.0")),
        ("10.3%", stated(2, "10.3")),
        ("-€12.5m", stated(3, "(12.5)")),
        ("a loss of €12.5m", stated(3, "12.5")),
        ("€1.42", stated(4, "1.42", scale=1)),
        ("15.4 million", stated(5, "15,400", scale=1000)),
        ("$5bn", stated(6, "for $5 billion")),
        ("5 years", stated(6, "five-year")),
        ("€20–25m", stated(6, "€20–25 million")),
        ("up to €25m", stated(6, "25 million")),
        ("3.75%", stated(7, "375 bps")),
        ("€4.1 million", stated(8, "4,100", scale=1000, caption="F1.9")),
        ("\n\n| €m | FY2025 |\n|---|---|\n| Sales | 882 |\n", stated(2, "882.0")),
        ("10.3%", MARGIN),
        ("10.3%", MARGIN | {"formula": "a / b * 100"}),
        ("10.3", MARGIN | {"formula": "a / b * 100"}),
        ("10 cents", MARGIN),
        ("€103.5m", computed("a - b", a=of(3, "91.0"), b=of(3, "(12.5)"))),
        ("€5.91", computed("a / b", a=of(3, "91.0"), b=of(5, "15,400", scale=1000))),
        ("91 days", computed("a - b", a=of(7, "June 30, 2025"), b=of(7, "March 31, 2025"))),
        ("€80–100m", computed("a * 4", a=of(6, "€20–25 million"))),
        ("€800–882m", computed("a, b", a=of(2, "800.0"), b=of(2, "882.0"))),
    ],
)
def test_a_right_figure_is_borne_out(claim, proof):
    (finding,) = verified(f"It was {claim} then.", proof)
    assert finding.verdict == ("tied" if proof["basis"] == "stated" else "derived"), finding.reason
    assert finding.checked_by == "supplied"


@pytest.mark.parametrize(
    ("claim", "proof", "why"),
    [
        ("€82 million", stated(2, "82.0"), "whole figure"),
        ("€400 million", stated(5, "400"), "whole figure"),
        ("€2,024", stated(6, "2024"), "whole figure"),
        ("31", stated(7, "31"), "whole figure"),
        ("€883 million", stated(2, "883.0"), "does not have"),
        ("€882 million", stated(99, "882.0"), "no source has"),
        ("€882 billion", stated(2, "882.0"), "gives 882.0"),
        ("€882", stated(2, "882.0"), "gives 882.0"),
        ("€882 billion", stated(2, "882.0", scale=10**9), "No caption"),
        ("$5", stated(6, "$5", scale=1), "gives $5 billion"),
        ("€4.1 billion", stated(8, "4,100", scale=10**6), "No caption"),
        ("€4.1 trillion", stated(8, "4,100", scale=10**9, caption="F1.6"), "No caption"),
        ("£4,100", stated(8, "4,100"), "no amount in GBP"),
        ("$882 million", stated(2, "882.0"), "gives"),
        ("882%", stated(2, "882.0"), "gives"),
        ("€10.3 million", stated(2, "10.3"), "gives"),
        ("+€12.5m", stated(3, "12.5"), "gives (12.5)"),
        ("-€91m", stated(3, "91.0"), "gives"),
        ("€1 billion", stated(2, "882.0"), "gives"),
        ("over €900 million", stated(2, "882.0"), "gives"),
        ("18%", stated(6, "18 months"), "gives"),
        ("€40", stated(6, "40"), "gives"),
        ("3.75", stated(7, "375 bps"), "gives"),
        ("40%", stated(6, "40"), "gives"),
        ("€88.2 billion", computed("a * 100", a=of(2, "882.0")), "not €88.2 billion"),
        ("18 years", stated(6, "18 months"), "gives"),
        ("€20–30m", stated(6, "€20–25 million"), "gives"),
        ("10.9%", MARGIN, "= 10.32%, not 10.9%"),
        ("0.103%", MARGIN, "not 0.103%"),
        ("1,032%", MARGIN | {"formula": "a / b * 100"}, "not 1,032%"),
        ("17.6%", computed("a / b", a=of(2, "882.0"), b=of(6, "$5 billion")), "mixes"),
        ("€2,024", computed("a", a=of(6, "2024")), "date"),
        ("€5m", computed("a", a={"start": 7}), "no earlier one"),
        ("€882 million", stated(2, "882.0") | {"start": 8}, "does not stand at"),
        ("€882 million", stated(2, "882.0") | {"start": 500}, "No proof"),
    ],
)
def test_a_wrong_figure_does_not_get_through(claim, proof, why):
    (finding,) = verified(f"It was {claim} then.", proof)
    assert finding.verdict == "unsupported"
    assert why in finding.reason


@pytest.mark.parametrize(
    ("first", "verdict"),
    [(MARGIN, "derived"), ({"basis": "assumed"}, "proposed"), (stated(2, "882.0"), "unsupported")],
)
def test_a_result_is_no_better_than_its_worst_input(first, verdict):
    findings = verified("At 10.3% it earns €82m.", first, computed("a * b", a={"start": 3}, b=of(2, "800.0")))
    assert findings[1].verdict == verdict


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(1, 10**7), st.integers(1, 10**7), st.integers(0, 9), st.integers(1, 10))
def test_no_part_of_a_number_ties_anything_far_from_it(true, claimed, start, length):
    sources = Sources({"f1.md": f"Sales were ${true:,}."})
    quote = f"{true:,}"[start : start + length] or f"{true:,}"
    for number in (true, claimed, int(quote.replace(",", "") or 0)):
        proof = Proof(text=f"${number:,}", start=7, basis="stated", passage="F1.1", quote=quote)
        tied = sources.verify(f"It was ${number:,}.", [proof]).ok
        assert not tied or abs(number - true) <= true / 10
        assert tied or number != true or quote != f"{true:,}"


@pytest.mark.parametrize(
    ("claim", "proof", "holds"),
    [
        ("Sales were $882.", stated(1, "882", scale=1), False),
        ("Sales were 882.", stated(1, "882", scale=1), True),
        ("Sales were $882m.", stated(1, "882"), True),
        ("Each share earned $1.42.", stated(2, "1.42", scale=1), True),
        ("Other income: (45)", stated(3, "45", scale=1), False),
        ("| | 2025 |\n|---|---|\n| Other | (45) [F1.3] |", stated(3, "45", scale=1), False),
        ("Sales: ($882m)", stated(1, "882"), False),
        ("Together they make $875m.", computed("a + b", a=of(1, "882"), b=of(5, "($7m)")), True),
        ("Together they make $889m.", computed("a + b", a=of(1, "882"), b=of(5, "($7m)")), False),
        ("Tax = (60)", stated(4, "(60)", scale=1), True),
        ("Other income (45) was small.", stated(3, "45", scale=1), True),
        ("The margin rose 2%.", stated(5, "2 percentage points"), False),
        ("The margin rose 200 bps.", stated(5, "2 percentage points"), True),
        ("It rose 2 points.", computed("a - b", a=of(5, "34%"), b=of(5, "32%")), True),
        ("It rose 6.25%.", computed("(a - b) / b", a=of(5, "34%"), b=of(5, "32%")), True),
        ("It rose 6.25 percentage points.", computed("(a - b) / b", a=of(5, "34%"), b=of(5, "32%")), False),
    ],
)
def test_notation_settles_a_scale_a_sign_and_points_where_it_can(claim, proof, holds):
    rows = "| Sales ($m) | 882 |\n| EPS | 1.42 |\n| Other | 45 |\n| Tax | (60) |"
    prose = "The margin rose 2 percentage points, from 32% to 34%. Interest: ($7m)."
    sources = Sources({"f1.md": f"| In millions | 2025 |\n|---|---|\n{rows}\n\n{prose}"})
    (figure,) = figures_to_prove(claim, sources)
    whole = Proof.model_validate({"text": figure.text, "start": figure.start} | proof)
    assert sources.verify(claim, [whole]).ok is holds


@pytest.mark.parametrize(("total", "verdict"), [("80", "derived"), ("0", "unsupported")])
def test_an_aside_in_brackets_enters_a_formula_with_the_sign_of_its_source(total, verdict):
    formula = computed("a + b", a={"start": 11}, b=of(6, "40"))
    assert verified(f"Its stores (40) and ours make {total}.", stated(6, "40"), formula)[1].verdict == verdict


def test_a_report_comes_back_from_json_with_its_proofs():
    report = Report(findings=verified("It was 10.3%.", MARGIN))
    assert Report.model_validate_json(report.model_dump_json()) == report
    assert report.model_dump()["findings"][0]["proof"] == {"text": "10.3%", "start": 7, **MARGIN}


@pytest.mark.parametrize(
    "entry",
    [
        {"text": "5%", "start": 0, "basis": "guessed"},
        {"text": "5%", "start": "0", "basis": "assumed"},
        {"text": "5%", "start": 0, "basis": "stated"},
        {"text": "5%", "start": 0, **computed("a", a={})},
        None,
    ],
)
def test_a_malformed_entry_is_named(entry):
    with pytest.raises(InputError, match=r"p\.json, entry 2"):
        load_proofs(json.dumps([{"text": "5%", "start": 0, "basis": "assumed"}, entry]), "p.json")


@pytest.mark.parametrize(("passage", "quote", "ties"), [("F1.2", "20", True), ("F1.3", "20", False)])
def test_a_scale_among_a_tables_upper_rows_holds_for_that_table_alone(passage, quote, ties):
    table = "| | 2019 |\n|---|---|\n| (inthousands) | |\n| Liabilities: | |\n| Tax | 10 |\n| Rent | 20 |"
    sources = Sources({"f1.md": f"{table}\n\n| | 2019 |\n|---|---|\n| Staff | 20 |"})
    proof = Proof(text="20,000", start=7, basis="stated", passage=passage, quote=quote, scale=1000)
    assert sources.verify("It was 20,000.", [proof]).ok is ties


def test_a_caption_may_be_a_passage_that_stands_under_the_scale():
    table = "# Tax\n\n| | 2019 |\n|---|---|\n| Paid | 20 |"
    sources = Sources({"f1.md": f"# Notes (in thousands)\n\nAll are audited.\n\n{table}"})
    proof = {"text": "20,000", "start": 7, **stated(2, "20", scale=1000, caption="F1.1")}
    assert sources.verify("It was 20,000.", [Proof.model_validate(proof)]).ok


@pytest.mark.parametrize(
    ("row", "ties"), [("| Sales | 1950 | 1800 |", True), ("| Built | 1950 | n/a |", False)]
)
def test_a_cell_that_looks_like_a_year_is_a_figure_only_among_figures(row, ties):
    sources = Sources({"f1.md": f"| | FY2025 | FY2024 |\n|---|---|---|\n{row}"})
    proof = Proof(text="1,950", start=7, basis="stated", passage="F1.1", quote="1950")
    assert sources.verify("It was 1,950.", [proof]).ok is ties
