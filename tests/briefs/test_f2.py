from datetime import date

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tieout.briefs import Briefs
from tieout.briefs.f2 import with_f2
from tieout.briefs.feeds.base import FeedResult, Item
from tieout.briefs.feeds.results import unavailable
from tieout.briefs.markup import link, plain
from tieout.briefs.supplied import Note
from tieout.briefs.web import SourceError

APPLE = Briefs(ticker="AAPL", company="Apple Inc.", as_of=date(2026, 3, 2), f1="", f2="")
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def reading(name, *titles, **fields):
    items = [
        Item(
            day=date(2026, 3, 2),
            title=title,
            source="wire.example",
            url=f"https://{name}.example/{n}",
            **fields,
        )
        for n, title in enumerate(titles)
    ]
    return {name: FeedResult(items=items)}


def test_each_item_has_its_date_source_and_link():
    text = with_f2(APPLE, reading("gdelt", "Apple shares rise"), []).f2
    assert "\n- 2026-03-02, [wire.example](https://gdelt.example/0): Apple shares rise\n" in text


def test_a_story_is_told_once_across_feeds_but_another_figure_is_another_story():
    news = reading("gdelt", "Apple to invest $500 billion - The Wire", "Apple to invest $600 billion")
    brief = with_f2(APPLE, news | reading("rss", "Apple to Invest $500 Billion"), [])
    assert [feed.items for feed in brief.feeds] == [2, 0]


def test_two_filings_with_one_title_are_both_kept():
    filings = reading("sec", *["The company reported another event."] * 2, is_record=True)
    assert with_f2(APPLE, filings, []).feeds[0].items == 2


def test_user_names_are_taken_out():
    said = ("Thanks /u/bob-1, @carol and https://reddit.com/user/dave.",)
    text = with_f2(APPLE, reading("reddit", "u/alice_9 on AAPL", passages=said), []).f2
    assert not any(name in text for name in ("alice", "bob", "carol", "dave"))


def test_with_no_item_the_brief_says_so_and_names_the_feed_that_is_down():
    brief = with_f2(APPLE, {"gdelt": unavailable(SourceError("GDELT answered HTTP 503."))}, [])
    assert "cite F1 alone" in brief.f2
    assert "- gdelt: unavailable. GDELT answered HTTP 503." in brief.f2
    assert "gdelt" in brief.warnings[0]


def test_a_note_is_a_section_with_its_headings_beneath_it():
    text = with_f2(APPLE, {}, [Note(name="thesis.md", text="# Price\n\nThe shares closed at $250.")]).f2
    assert text.endswith("## Note: thesis.md\n\n### Price\n\nThe shares closed at $250.\n")
    assert "cite F1 alone" not in text


@given(
    st.lists(st.sampled_from([*"\\`*_[]()<>|~#!&;=+-.1a \n", "amp", "<img src=x>", "](x)", "1. "])).map(
        "".join
    )
)
def test_any_text_renders_as_itself(text):
    tokens = MARKDOWN.parse(plain(text))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    assert {child.type for child in inline} <= {"text"}
    assert "".join(child.content for child in inline) == " ".join(text.split())


def test_only_web_addresses_become_links_and_none_ends_early():
    assert link("a", "javascript:alert(1)") == "a"
    assert link("a", "https://a.example/x) ![](y") == "[a](https://a.example/x%29%20!%5B%5D%28y)"
