import pytest

from tests.replies import QUOTE_F2, RIGHT, WRONG
from tests.strategy.stored_runs import BRIEFS, PLAN
from tieout.strategy.checking import Checker
from tieout.strategy.questions.statement import tie_out
from tieout.strategy.stored_run import sources_of

SOURCES = sources_of(BRIEFS)
RULES = Checker(SOURCES)
[NEWS] = SOURCES.find_quote(QUOTE_F2)


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (RIGHT, "Revenue was $840 million in FY2025 (F1: Revenue)."),
        (
            f"Revenue was $840 million in FY2025 ({NEWS.id}).",
            "Revenue was $840 million in FY2025 (F1: Revenue).",
        ),
        (
            "Revenue was $480 million in FY2025 (F1: Revenue).",
            "Revenue was $480 million [unverified] in FY2025.",
        ),
        (f"Buyers are in a hurry [{NEWS.id}].", "Buyers are in a hurry (F2: News)."),
        ("Buyers are in a hurry (F2.99).", "Buyers are in a hurry."),
        ("Buyers are in a hurry (F2: Surveys).", "Buyers are in a hurry."),
        (f"See {NEWS.id} on this.", "See F2 on this (F2: News)."),
    ],
)
def test_a_citation_stands_only_where_code_can_put_it(said, shown):
    assert tie_out(said, RULES).text == shown


def test_an_amount_that_a_move_proposed_may_be_recalled():
    recalled = "The $40 million buys a second line."
    assert tie_out(recalled, RULES).score.unsupported == 1
    assert tie_out(recalled, RULES, SOURCES.check(PLAN).findings).score.proposed == 1


def test_a_refuted_figure_does_not_come_back_as_a_proposal():
    again = tie_out("We propose to spend $480 million on it.", RULES, SOURCES.check(WRONG).findings)
    assert "$480 million [unverified]" in again.text


def test_a_chosen_fact_that_no_sentence_cites_is_quoted_by_code():
    assert tie_out("Demand is strong.", RULES, rests_on=[NEWS]).paragraphs == (
        "Demand is strong.",
        f"From the briefs: {QUOTE_F2} (F2: News)",
    )


def test_the_answer_for_the_bus_is_escaped():
    assert (
        tie_out("# Done\n\n![x](http://a) <b>", RULES).as_answer().text
        == "\\# Done\n\n![x]\\(http://a) \\<b>"
    )
