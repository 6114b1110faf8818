import lxml.html
from hypothesis import given
from hypothesis import strategies as st

from tieout.credit.links import cite, link
from tieout.credit.papers import Citation
from tieout.ui.linked_html import render

PIECES = [
    "<img src=x>",
    "[a](/b)",
    "![a](/b)",
    "<http://a.example>",
    "[a]: /b",
    "[a]",
    "[",
    "](#tie/",
    'x/"/0-1/")',
]
PIECES += [
    "](#tie/tied/a/0-1/%22onclick=)",
    "`",
    "```",
    "\n",
    "\n\n",
    "|",
    "\n|-:|\n",
    "*",
    "# ",
    "1. ",
    "&lt;",
    " ",
]


def test_a_figure_and_its_citation_lead_to_the_passage():
    place = Citation(source="a&b.pdf", page=2, start=5, end=9)
    html = lxml.html.fromstring(
        render(f"{link('9% [unverified]', place, 'unsupported', 'It is 8%.')} {cite(place)}", "/v")
    )
    assert html.text_content() == "9% unverified a&b.pdf, p. 2"
    assert [(each.get("class"), each.get("href")) for each in html.iter("a")] == [
        ("figure unsupported", "/v?verdict=unsupported&source=a%26b.pdf&start=5&end=9&reason=It+is+8%25."),
        ("cite", "/v?verdict=cited&source=a%26b.pdf&start=5&end=9"),
    ]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_markdown_loads_runs_or_links_to_anything_else(markdown):
    for element in lxml.html.fromstring(f"<div>{render(markdown, '/v')}</div>").iter():
        assert element.tag not in ("img", "script")
        assert set(element.attrib) <= {"class", "data-source", "href", "scope", "start", "title"}
        assert element.get("href", "/v?").startswith("/v?")


def test_a_status_is_a_badge_a_marked_statement_a_link_and_the_log_stays_as_it_is():
    mark = link(" [unverified]", None, "unsupported", "It is not.")
    html = lxml.html.fromstring(
        render(f"| A |\n|-|\n| **FAIL** |\n\nAll is met.{mark}\n\n```text\n{mark}\n```", "/v")
    )
    assert html.xpath("//td/span/@class") == ["badge fail"]
    assert html.xpath("//a/span[@class='flag']/text()") == ["unverified"]
    assert not html.xpath("//pre//a")
