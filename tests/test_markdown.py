import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tieout.markdown import for_dashboard, inline

PIECES = ["!", "[a]", "(b.png)", ": b.png", "<", "img src=b>", "\\", "`", "```", "~~~", "mermaid", *"\n\r >-"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_nothing_for_the_dashboard_is_an_image_a_tag_or_a_diagram(text):
    for block in MarkdownIt().parse(for_dashboard(text)):
        assert block.info.split()[:1] != ["mermaid"]
        assert not {"image", "html_inline", "html_block"} & {
            each.type for each in [block, *(block.children or ())]
        }


@pytest.mark.parametrize("text", ["![a](b.png)", "<img src=b.png>", "a\\<b", "x < 5, and ~$5B to ~$6B"])
def test_escaped_text_reads_as_it_was_written(text):
    [_, shown, _] = MarkdownIt().parse(for_dashboard(inline(text)))
    assert "".join(each.content for each in shown.children) == text


def test_a_brief_keeps_its_headings_tables_and_links():
    brief = "# Sales\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n[News](https://example.com/a)\n\n```text\nx\n```\n"
    assert for_dashboard(brief) == brief
