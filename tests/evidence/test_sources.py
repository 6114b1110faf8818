import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given

import tieout
from tests.evidence.strategies import texts
from tieout.errors import InputError
from tieout.evidence import Sources, mark_unverified

F1 = """# Apple Inc. (AAPL)

## Revenue

In millions of dollars

| | FY2025 | FY2024 |
|---|---|---|
| Revenue | 416,161 | 391,035 |
| Net income | 112,010 | 93,736 |
| Other income | (321) | 269 |

## Cash flow

Free cash flow in FY2025 was $98.8 billion, down from $108.8 billion in FY2024 (10-K filed 2025-10-31).
"""
SOURCES = Sources({"f1.md": F1})


def verdicts(text, **terms):
    return [finding.verdict for finding in SOURCES.check(text, **terms).findings]


@pytest.mark.parametrize(
    ("claim", "verdict", "reason"),
    [
        ("FY2025 revenue was US$416,161m", "tied", "F1.2 gives revenue for FY2025 as 416,161"),
        ("other income was −$321 million in FY2025", "tied", "(321)"),
        ("revenue grew 6.4% in FY2025", "derived", "416,161 (F1.2) ÷ 391,035 (F1.2) − 1 = 6.43%"),
        ("FY2025 net margin was 26.9%", "derived", "112,010 (F1.3) ÷ 416,161 (F1.2) = 26.92%"),
        (
            "FY2025 revenue was $461.2 billion",
            "unsupported",
            "as 416,161 (In millions of dollars), not $461.2",
        ),
        ("FY2025 revenue was $416.2 million", "unsupported", "the scale differs"),
        ("FY2025 revenue was €416.2 billion", "unsupported", "not in EUR"),
        ("FY2025 revenue was $391.0 billion", "unsupported", "for FY2024, not for FY2025"),
        ("Revenue is $391.0 billion", "unsupported", "it means the latest"),
        ("FY2025 net income was $416.2 billion", "unsupported", "for revenue, not for net income"),
        ("Microsoft's revenue was $416.2 billion", "unsupported", "not for Microsoft"),
        ("revenue fell 6.4% in FY2025", "unsupported", "not a fall of 6.4%"),
        ("This could cost $5B in brand value", "unsupported", "describe it without a figure"),
        ("we propose a $5 billion buyback", "proposed", "action recommended"),
    ],
)
def test_a_verdict_comes_with_its_reason(claim, verdict, reason):
    [finding] = SOURCES.check(claim).findings
    assert finding.verdict == verdict
    assert reason in finding.reason


def test_the_report_has_the_documented_fields():
    report = tieout.check("FY2025 revenue was $461.2 billion", {"f1.md": F1}).model_dump(mode="json")
    [finding] = report["findings"]
    assert report["ok"] is False
    assert {"kind": "figure", "text": "$461.2 billion", "start": 19, "end": 33}.items() <= finding.items()
    assert {"id": "F1.2", "source": "f1.md", "section": "Revenue", "page": None}.items() <= finding[
        "passages"
    ][0].items()


def test_the_score_counts_proposals_apart():
    report = SOURCES.check("Use $10B of the $99B free cash flow. Revenue is $5B.")
    assert report.score == "1 of 2 figures tie, 1 proposed"
    assert SOURCES.check("Nothing to count.").score == "no figures to tie"


def test_a_share_of_a_right_figure_is_recomputed():
    assert verdicts("Spend $500M, or 0.45% of net income.") == ["proposed", "derived"]
    assert verdicts("Spend $500M, or 1.3% of net income.") == ["proposed", "unsupported"]


def test_without_proposals_every_figure_must_tie():
    assert verdicts("Launch a $5B buyback", proposals=False) == ["unsupported"]


def test_a_repair_cannot_turn_a_wrong_fact_into_a_proposal():
    draft = SOURCES.check("Apple holds $80 billion of cash.")
    assert verdicts("Apple should deploy $80B.") == ["proposed"]
    assert verdicts("Apple should deploy $80B.", refuted=draft.findings) == ["unsupported"]


def test_an_amount_proposed_in_the_title_may_be_repeated():
    title, text = SOURCES.check("Launch a $5B Buyback"), "The $5B buyback is small."
    assert verdicts(text) == ["unsupported"]
    assert verdicts(text, proposed=title.findings) == ["proposed"]
    assert verdicts("Net income was $5B.", proposed=title.findings) == ["unsupported"]


def test_a_citation_excuses_nothing():
    assert verdicts("Net income was $416.2 billion (F1.2).", cited=["F1.2"]) == ["unsupported"]


def test_marking_twice_marks_once():
    text = "Revenue is **$5B** and net income is $112B."
    marked = mark_unverified(text, SOURCES.check(text))
    assert marked == "Revenue is **$5B [unverified]** and net income is $112B."
    assert mark_unverified(marked, SOURCES.check(marked)) == marked


def test_a_table_in_the_document_is_checked_cell_by_cell():
    table = "| $ billion | FY2025 | FY2024 |\n|---|---|---|\n"
    table += "| Revenue | **416.2** | 391.0 |\n| Net income | 93.7 | 93.7 |"
    report = SOURCES.check(table)
    assert [each.verdict for each in report.findings] == ["tied", "tied", "unsupported", "tied"]
    assert report.unsupported[0].start == table.index("93.7")


def test_the_reason_notes_a_source_that_disagrees():
    sources = {"F1": "The share price is $208.60.", "F2": "The share price is $218.66."}
    assert "F1.1 gives $208.60" in tieout.check("The stock trades at $218.66.", sources).findings[0].reason


def test_threads_get_the_same_report():
    sources, text = Sources({"f1.md": F1}), "Revenue grew 6.4% to $416B."
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(sources.check, [text] * 8)) == {SOURCES.check(text)}


@pytest.mark.parametrize(("text", "sources"), [("x", ["a text"]), ("x", {"a": b"bytes"}), (None, {"a": "b"})])
def test_bad_input_is_named(text, sources):
    with pytest.raises(InputError, match="must"):
        tieout.check(text, sources)


def test_it_imports_no_model_flow_or_reader():
    code = "import sys, tieout.evidence; print({'prefect', 'litellm', 'tieout.documents'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@given(texts, texts)
def test_any_text_can_be_checked_against_any_source(text, source):
    report = tieout.check(text, {"F1": F1, "F2": source, "F3": text})
    assert all(text[each.start : each.end] == each.text and each.reason for each in report.findings)
    assert mark_unverified(text, report).replace(" [unverified]", "") == text


def test_a_footnote_letter_is_no_scale():
    assert tieout.check(
        "Accruals are $128,097.", {"a": "| | 2025 |\n|---|---|\n| Accruals (B) | 128,097 |"}
    ).ok


def test_a_loss_is_compared_with_a_loss():
    source = "| | 2025 | 2024 |\n|---|---|---|\n| Net income | $(5,100) | $(4,200) |"
    assert tieout.check("The net loss was $5,100 in 2025, compared with $4,200 in 2024.", {"a": source}).ok


@pytest.mark.parametrize(("latest", "other"), [(2025, 2024), (2024, 2025)])
def test_the_source_tells_how_a_year_that_ends_in_january_is_named(latest, other):
    table = "| | Year ended Jan 26, 2025 |\n|---|---|\n| Revenue | $130.5B |"
    sources = {"a": f"Net income in fiscal {latest} was $72.9B.\n\n## Sales\n\n{table}"}
    assert tieout.check(f"Revenue in fiscal {latest} was $130.5B.", sources).ok
    assert not tieout.check(f"Revenue in fiscal {other} was $130.5B.", sources).ok
