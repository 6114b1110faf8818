import pytest

from tieout.text.ranking import Ranker
from tieout.text.stems import language_of, stems


@pytest.mark.parametrize(
    ("query", "texts"),
    [
        ("guaranteed loans", ["The fee is due on signing.", "The parent guarantees the loan."]),
        ("R&D", ["Schedule D lists part R.", "R&D rose by a tenth."]),
        ("Sicherheit", ["Die Gebühr ist bei der Bank fällig.", "Die Sicherheiten sind mit dem Kredit frei."]),
        ("garantías", ["La comisión se paga por el banco.", "El préstamo es con la garantia del socio."]),
        ("кредиты", ["Комиссия за выдачу.", "Срок по кредиту и залог."]),
        ("库存", ["营业收入增长", "公司库存增加"]),
        ("매출", ["부채는 줄었다", "매출은 늘었다"]),
        ("ऋण राशि", ["शुल्क देय है", "ऋण की राशि"]),
    ],
)
def test_a_word_is_found_in_another_form_in_the_language_of_the_texts(query, texts):
    assert Ranker(texts).best(query) == [1]


def test_words_in_the_order_of_the_query_rank_first():
    assert Ranker(["income tax, net", "tax, net income", "fees"]).best("net income") == [1, 0]


def test_nothing_is_found_in_no_texts_or_for_no_words():
    assert Ranker([]).best("debt") == Ranker(["debt"]).best("") == []


def test_a_text_without_stop_words_is_taken_for_english():
    assert language_of("Revenue 2024") == language_of() == "english"


def test_ligatures_and_footnote_marks_do_not_change_a_stem():
    assert stems("Proﬁts¹ under 4.2.1") == stems("profit under 4.2.1")
