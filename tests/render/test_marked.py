import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from tieout.render.marked import render_marked


def rendered(text, *stretches):
    spans = [(text.index(each), text.index(each) + len(each)) for each in stretches]
    return render_marked(text, spans, lambda piece, _: Markup("<mark>{}</mark>").format(piece))


@pytest.mark.parametrize(
    ("text", "stretch", "expected"),
    [
        ("**$5m** up", "$5m", "<strong><mark>$5m</mark></strong>"),
        ("**Sales:** 5", "**Sales:** 5", "<strong><mark>Sales:</mark></strong><mark> 5</mark>"),
        ("cost \\$5", "$5", "cost <mark>$5</mark>"),
        ("`5 < 6`", "5", "<code><mark>5</mark> &lt; 6</code>"),
        ("| a | b |\n|---|---|\n| x | y |", "| x | y |", "<td><mark>x</mark></td><td><mark>y</mark></td>"),
        ("one\n\n\f\n\n# Two", "Two", "page 2</span></p><h1><mark>Two</mark></h1>"),
    ],
)
def test_a_stretch_is_marked_without_breaking_the_markdown_around_it(text, stretch, expected):
    assert expected in rendered(text, stretch)


def test_html_links_and_images_come_out_as_words():
    text = "<img src=x onerror=alert(1)> [site](http://localhost/) ![chart](http://localhost/a.png)"
    assert rendered(text) == "<p>&lt;img src=x onerror=alert(1)&gt; site chart</p>"


def test_a_cell_past_its_tables_header_is_still_shown():
    assert "<mark>$7m</mark>" in rendered("| a | b |\n|---|---|\n| x | y | $7m |", "$7m")


@given(st.text("ab5 *_`|#<>[]()!&;-\\\n\f\ue000\ue001", max_size=60), st.integers(0, 60), st.integers(0, 60))
def test_no_text_brings_in_an_element_or_attribute_of_its_own(text, one, other):
    span = tuple(sorted(min(edge, len(text)) for edge in (one, other)))
    page = lxml.html.fromstring(f"<div>{render_marked(text, [span], lambda piece, _: piece)}</div>")
    assert not page.xpath("//a | //b | //img | //@*[name() != 'class' and name() != 'start']")
    assert "\ue000" not in page.text_content()
