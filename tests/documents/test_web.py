import pytest

from tests.documents.samples import html, table_rows
from tieout.documents import parse_document, read_document

BODY = "<p>Sales rose in every region during the year, and costs were held where they stood before it.</p>"


def test_headings_lists_and_paragraphs_become_markdown():
    page = "<title>x</title><h2>Results</h2><p>Sales\n  rose <b>5</b>%.</p><ol start=3><li>One<li><p>Two</ol>"
    assert html(page) == "## Results\n\nSales rose 5%.\n\n3. One\n\n4. Two\n"


@pytest.mark.parametrize(
    "unseen",
    [
        "<ix:header><ix:hidden>999</ix:hidden></ix:header>",
        '<div style="DISPLAY: none"><table><tr><td>a<td>999</table></div>',
        "<script>999</script><style>a{top:999px}</style><!-- 999 -->",
        "<span hidden>999</span><del>999</del>",
        "<a class=msocomanchor>[JS9]</a><div style='mso-element:comment-list'><p>Was 999</div>",
        '<div title="footer"><p>Page 999</div>',
        "<style>p{margin:0}.c1{text-decoration:line-through}</style><span class='c0 c1'>999</span>",
    ],
)
def test_what_a_reader_cannot_see_is_left_out(unseen):
    assert html(f"<body>{unseen}Sales were 5.") == "Sales were 5.\n"


def test_a_footnote_mark_is_not_a_digit_of_its_figure():
    assert html("<p>Sales were 1,234<sup>1</sup>.") == "Sales were 1,234¹.\n"


def test_a_class_can_raise_a_footnote_mark():
    assert html("<style>.c2{vertical-align:super}</style><p>1,234<span class=c2>1</span>") == "1,234¹\n"


def test_words_web_page_is_read_in_its_code_page_and_fonts():
    page = '<meta content="text/html; charset=windows-1250"><p>Łódź <span style="font-family:Symbol">&#163;</span> 6'
    assert parse_document(page.encode("cp1250"), "a.htm") == "Łódź ≤ 6\n"


def test_text_after_an_early_end_tag_is_kept():
    assert "Second" in html("<html><body>First</body></html><p>Second")


def test_text_that_looks_like_markdown_stays_text():
    assert html("<p># of stores<p>&gt;5% growth") == "\\# of stores\n\n\\>5% growth\n"


def test_bold_lines_are_headings_under_their_item():
    page = f"<b>Item 1A. Risk Factors</b><p><b>Markets</b>{BODY}<p><b><i>Demand may fall.</i></b>{BODY}"
    headings = [line for line in html(f"{page}<p><b>Item 2. Properties</b>").split("\n") if "#" in line]
    assert headings == [
        "# Item 1A. Risk Factors",
        "## Markets",
        "### Demand may fall.",
        "# Item 2. Properties",
    ]


def test_a_sentence_is_whole_again_across_a_printed_page():
    pages = ["Sales rose by", "five percent.", "Costs were 7.", "Costs were 8."]
    foot = '<p>Acme | Form 10-K | {}</p><hr style="page-break-after:always">'
    text = html("".join(f"<p>{words}</p>{foot.format(n)}" for n, words in enumerate(pages, 7)))
    assert text == "Sales rose by five percent.\n\nCosts were 7.\n\nCosts were 8.\n"


def test_a_real_filing_has_its_items_and_statements(corpus):
    text = read_document(next(corpus.glob("sec/Archives/**/aapl-20250628.htm")))
    header = next(row for row in table_rows(text) if "Three Months" in row[1])
    assert "\n## Item 1A. Risk Factors\n" in text
    assert header[1::3] == ["Three Months Ended June 28, 2025", "Nine Months Ended June 29, 2024"]
    assert not any(cell in ("$", ")", "%") for row in table_rows(text) for cell in row)
    assert "Form 10-Q | 1" not in text
    assert "us-gaap" not in text
