import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.documents.encoding import decode
from tieout.errors import InputError

MIXED = "Revenue was €5m — “up” 4%\n营业收入 5亿\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((MIXED, each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        ("The café’s loan is “€5m” – or £3m", "cp1252"),
        ("Item,2025\nLoan,£5\nValue,£9\n", "cp1252"),
        ("Τα έσοδα αυξήθηκαν κατά 5%", "cp1253"),
        ("As ações não são caras", "cp1252"),
        ("매출은 5억 원입니다", "cp949"),
        ("营业收入为5亿元", "gbk"),
        ("本季營業收入為5億元，較去年同期增加。", "big5"),
        ("当期の売上高は1,234億円となり、前年より増加しました。", "shift_jis"),
        ("Выручка составила 5 млрд рублей", "cp1251"),
        ("", "utf-8"),
    ],
)
def test_text_comes_back_from_any_common_encoding(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    "text",
    [
        "Item,2025 (£m),2024 (£m)\nRevenue,12.5,11.0\nEBITDA,3.1,2.9\n",
        "Item,£bn,£k\nRent,1,2\n",
        "Item,Amount\n" + "Revenue (£m),12.5\n" * 30,
        "Funds,778,—,—,778,778,—,—\n",
        "Main-d'œuvre,5\nœil,3\n",
    ],
)
def test_windows_signs_are_not_taken_for_the_letters_of_another_code_page(text):
    assert decode(text.replace("\n", "\r\n").encode("cp1252"), "a.csv") == text


def test_excels_csv_for_macintosh_is_read():
    text = "Term,Value\nBorrower,Müller Logistik\nLoan,€42m\nValue,£60m\nResult,–5\n"
    assert decode(text.replace("\n", "\r").encode("mac-roman"), "a.csv") == text


@pytest.mark.parametrize(
    ("row", "encoding", "sign"),
    [
        ("Loan,£5", "cp437", "£"),
        ("Revenue (£m),5", "cp850", "£"),
        ("Miete;900 €", "cp858", "€"),
        ("Loan,€5m", "mac-roman", "€"),
        ("Result,–5", "mac-roman", "–"),
    ],
)
def test_a_sign_that_depends_on_a_guess_between_code_pages_is_refused(row, encoding, sign):
    with pytest.raises(InputError, match=f"Macintosh or MS-DOS, in which {sign} cannot be told"):
        decode(f"Item,2025\r\n{row}\r\n".encode(encoding), "a.csv")


def test_a_real_korean_report_is_recognised(corpus):
    path = corpus / "reports/GOOGL/f1.md"
    assert decode(path.read_bytes(), "f1.md") == path.read_text("cp949")


def test_a_sign_at_the_end_of_a_long_file_decides_its_encoding():
    text = "Loan,5\n" * 50_000 + "Value,€9"
    assert decode(text.encode(), "a.csv") == decode(text.encode("cp1252"), "a.csv") == text


def test_line_ends_are_normalised_and_form_feeds_kept():
    assert decode(b"a\r\nb\rc\n\fd", "a.txt") == "a\nb\nc\n\fd"


@pytest.mark.parametrize("data", [bytes(range(256)) * 8, b"\0" * 64, b"\x7fELF\x02\x01\x01" + b"\0" * 9])
def test_binary_data_is_refused(data):
    with pytest.raises(InputError, match=r"a\.txt is not text"):
        decode(data, "a.txt")


@given(st.text(st.characters(exclude_categories=["C"])))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "a.txt") == text
