import pytest

from tieout.documents import read_document
from tieout.evidence import Sources
from tieout.strategy.memory.difference import Difference
from tieout.strategy.reply import read_decisions

TABLE = "| In millions | {} | {} |\n|---|---|---|\n| Revenue | {} | {} |\n"


def difference(earlier, today, source="F1"):
    return Difference(Sources({source: earlier}).passages, Sources({source: today}).passages)


def changed(found):
    return [(figure.was, figure.now) for figure in found.figures(set())]


@pytest.mark.parametrize(
    ("earlier", "today", "shown"),
    [
        ("Debt was $310 million.", "Debt was $130 million.", None),
        ("Revenue rose 6% in Q2 FY2025.", "Revenue fell 6.5% in Q3 FY2025.", None),
        (
            TABLE.format("FY25", "FY24", 840, 700),
            TABLE.format("FY25", "FY24", 480, 700),
            ("FY25 840", "FY25 480"),
        ),
        (
            TABLE.format("FY25", "FY24", 840, 700),
            TABLE.format("FY26", "FY25", 420, 840),
            ("FY25 840", "FY26 420"),
        ),
        (
            "| Metric | Value |\n|---|---|\n| Market capitalization | $5.3B |",
            "- Market cap: $5.1B",
            ("$5.3B", "$5.1B"),
        ),
    ],
    ids=["a sentence", "its direction and period too", "a cell", "a new column", "written anew"],
)
def test_a_changed_figure_is_shown_with_what_it_was(earlier, today, shown):
    found = difference(earlier, today)
    assert (changed(found), found.events(set(), "")) == ([shown or (earlier, today)], [])


@pytest.mark.parametrize(
    "today",
    [
        "- Cash: $96 million\r\n- Revenue:  **$26.97 billion**\r\n",
        "- Total revenue: $27.0 billion\n- Cash: $96 million",
    ],
    ids=["order and spacing", "rounding"],
)
def test_the_same_figures_in_another_form_are_no_news(today):
    found = difference("- Revenue: $26.97 billion\n- Cash: $96 million", today)
    assert (changed(found), found.news) == ([], [])


def test_a_headline_is_news_even_if_its_figure_was_there_before():
    found = difference("Orders rose 10% in May.", "Shares of the company fell 10% after a recall.", "F2")
    assert (changed(found), len(found.events(set(), ""))) == ([], 1)


def test_two_days_of_real_reports_give_the_figures_that_moved_and_not_the_renamed_quarters(corpus):
    reports = corpus / "reports"
    found = difference(*(read_document(reports / name / "f1.md") for name in ("NVDA-day-before", "NVDA")))
    subjects = [figure.subject for figure in found.figures(set())]
    assert {"Market Cap", "Forward P/E", "Forward EPS"} <= set(subjects)
    assert not any("Revenue" in subject or "Q1" in subject for subject in subjects)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ('{"decisions": [{"level": "low", "decision": "Kept", "why": "it holds."}], "moves": []}', "keep"),
        ('{"moves": [{"level": "low", "decision": "revise", "reason": "it holds."}]}', "revise"),
        ('{"low": {"decision": "replace", "why": "it holds."}}', "replace"),
        ("Low-risk move: keep, because it holds.", "keep"),
        ("## [LOW RISK] **KEEP**: It holds.\r\n", "keep"),
        ("## [LOW RISK] Move: Keep prices flat", None),
    ],
)
def test_a_decision_is_read_as_models_write_it(text, action):
    decisions = {level: (each.action, each.why) for level, each in read_decisions(text).items()}
    assert decisions == ({"low": (action, "It holds.")} if action else {})
