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
        ("“€5m” – café £3", "cp1252"),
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


def test_a_real_korean_report_is_recognised(corpus):
    path = corpus / "reports/GOOGL/f1.md"
    assert decode(path.read_bytes(), "f1.md") == path.read_text("cp949")


def test_a_windows_byte_pasted_into_utf8_spoils_nothing():
    assert decode("€5m and €6m, ".encode() + b"\xa37m", "a.txt") == "€5m and €6m, £7m"


@pytest.mark.parametrize("encoding", ["mac_roman", "cp850"])
def test_excels_older_csv_kinds_keep_their_currency(encoding):
    text = "Café,€5m,–3%" if encoding == "mac_roman" else "Café,£5m"
    assert decode(text.encode(encoding), "a.csv") == text


def test_signs_that_excel_misread_and_saved_are_restored():
    text = "€5m, −3%, £2m, ≤ 65% – it’s São Paulo"
    assert decode(text.encode().decode("cp1252").replace("Ã£", "ã").encode(), "a.csv") == text


@pytest.mark.parametrize(("first", "then"), [("utf-8", "utf-16-le"), ("utf-16", "ascii")])
def test_a_line_that_another_shell_appended_is_read(first, then):
    assert decode("A=é\r\n".encode(first) + "B=2\r\n".encode(then), ".env") == "A=é\nB=2\n"


def test_line_ends_are_normalised_and_form_feeds_kept():
    assert decode(b"a\r\nb\rc\n\fd", "a.txt") == "a\nb\nc\n\fd"


@pytest.mark.parametrize("data", [bytes(range(256)) * 8, b"\0" * 64, b"\x7fELF\x02\x01\x01" + b"\0" * 9])
def test_binary_data_is_refused(data):
    with pytest.raises(InputError, match=r"a\.txt is not text"):
        decode(data, "a.txt")


@given(st.text(st.characters(exclude_categories=["C"])))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "a.txt") == text


def test_a_terminals_colour_codes_are_no_part_of_the_text():
    assert decode(b"\x1b[1;32mLoan\x1b[0m: 5m", "a.txt") == "Loan: 5m"
