import re
import shutil

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from playwright.sync_api import expect, sync_playwright

from tests.conftest import skip_without
from tests.replies import QUOTE_F1, RIGHT, WRONG
from tests.strategy.stored_runs import BRIEFS, DAY, PERSONAS, PLAN, read_stored_run, stored_run_of
from tieout.strategy.committee.records import (
    ChangedFigure,
    Changes,
    Committee,
    Debate,
    Event,
    Group,
    MoveChange,
    Pick,
    Rubric,
)
from tieout.strategy.draft import Downside
from tieout.strategy.report import render_index, render_report
from tieout.strategy.report.changes import delta
from tieout.strategy.report.wording import without_advice

HOSTILE = '<img src="http://127.0.0.1:9/a"> [here](http://127.0.0.1:9/b) </style><script>close()</script>'
PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010800000000"
    "3a7e9b550000000a49444154789c636000000002000148afa4710000000049454e44ae426082"
)


def links(html):
    """Each figure's words and verdict, and the text of the note that it leads to."""
    tree = lxml.html.fromstring(html)
    return [
        (
            link.text_content(),
            link.get("class").split()[1],
            tree.get_element_by_id(link.get("href")[1:]).text_content(),
        )
        for link in tree.xpath("//a[contains(@class, 'figure') or contains(@class, 'statement')]")
    ]


def words_of(tree, id):
    return " ".join(tree.get_element_by_id(id).text_content().split())


def move_html(**draft):
    return render_report(stored_run_of(personas=PERSONAS[:1], m1=draft, m2=None, m3=None))


@pytest.fixture(scope="module")
def stored_run():
    committee = Committee(
        short_list=[Pick(move_id="m1", rubric=Rubric(size=2), reasons=[HOSTILE])],
        chaired=True,
        groups=[Group(move_ids=["m1", "m2"], about=HOSTILE)],
        changes=Changes(
            since=DAY.replace(day=4),
            events=[Event(source="F2", section=HOSTILE, text=HOSTILE)],
            moves=[
                MoveChange(move_id="m9", persona=HOSTILE, title=HOSTILE, outcome="dropped", why=HOSTILE),
                MoveChange(
                    move_id="m1",
                    persona="",
                    title="",
                    outcome="kept",
                    since=DAY,
                    in_doubt=True,
                    why="Its fact is gone.",
                ),
            ],
        ),
        debates=[
            Debate(
                move_id="m1",
                challenger=HOSTILE,
                challenge="Revenue was $5 million [unverified].",
                answer=RIGHT,
            )
        ],
    )
    briefs = BRIEFS.model_copy(update={"chart": PIXEL, "company": HOSTILE})
    hostile = {"title": HOSTILE, "paragraphs": (f"# Approved\n{HOSTILE}\n\u202e{WRONG}",)}
    return stored_run_of(briefs, PERSONAS[:1], committee, m2=hostile, m3=None)


def test_each_figure_leads_to_its_own_verdict_wherever_it_stands():
    found = links(
        move_html(
            paragraphs=(f"{WRONG} {RIGHT}", f'The brief says "{QUOTE_F1}"'),
            title="Defend revenue of $840 million",
            downsides=(
                Downside(risk="Total debt was $130 million", mitigation="Total debt was $310 million"),
            ),
        )
    )
    verdicts = {words: verdict for words, verdict, _ in found}
    assert [words for words, verdict in verdicts.items() if verdict == "unsupported"] == [
        "$480 million unverified",
        "$130 million unverified",
    ]
    assert [words for words, *_ in found].count("$840 million") == 2
    assert verdicts["$96 million"] == "tied"
    assert "Total debt was $310 million at the end of FY2025." in found[-1][2]


@settings(max_examples=15)
@given(
    st.lists(
        st.lists(st.sampled_from([RIGHT, WRONG, PLAN, "No figure."]), min_size=1, max_size=3), max_size=3
    )
)
def test_paragraphs_that_repeat_one_another_keep_their_own_figures(paragraphs):
    text = " ".join(sentence for paragraph in paragraphs for sentence in paragraph)
    found = links(move_html(paragraphs=tuple(map(" ".join, paragraphs))))
    verdicts = {"$840": "tied", "$480": "unsupported", "$40": "proposed"}
    assert [verdict for _, verdict, _ in found] == [verdicts[each] for each in re.findall(r"\$\d+", text)]


def test_text_from_a_model_stays_text(stored_run):
    html = render_report(stored_run)
    tree = lxml.html.fromstring(html)
    assert [
        value for value in tree.xpath("//@src | //@href") if not value.startswith(("#", "data:image/png"))
    ] == []
    assert (len(tree.xpath("//h1")), len(tree.xpath("//style")), tree.xpath("//script")) == (1, 1, [])
    assert HOSTILE in tree.get_element_by_id("m2").text_content()
    assert "\u202e" not in html


def test_the_same_run_gives_the_same_bytes_and_names_what_is_missing(stored_run):
    assert render_report(stored_run) == render_report(stored_run)
    tree = lxml.html.fromstring(render_report(stored_run))
    assert words_of(tree, "changed-moves").startswith(
        "Moves Kept, but in doubt Its fact is gone. m1 Move number"
    )
    assert "To review: m2." in tree.text_content()
    assert "The model did not answer." in tree.get_element_by_id("m3").text_content()


def test_a_debates_figures_are_links_too(stored_run):
    assert [link[:2] for link in links(render_report(stored_run))[:2]] == [
        ("$5 million unverified", "unsupported"),
        ("$840 million", "tied"),
    ]


def test_a_run_with_no_moves_and_no_committee_still_has_a_page():
    assert "0 of 3 moves" in render_report(stored_run_of(personas=PERSONAS[:1], m1=None, m2=None, m3=None))


def test_the_index_and_the_report_have_the_same_sections_and_a_broken_signpost_leads():
    stored_run = read_stored_run()
    index = MarkdownIt().enable("table").render(render_index(stored_run.run, stored_run.papers))
    for page in map(lxml.html.fromstring, (index, render_report(stored_run))):
        assert page.xpath("//h2[not(span)]/text()")[:7] == [
            "Broken signposts",
            "Short list",
            "What changed",
            "All moves",
            "Debates",
            "Each analyst's record",
            "This run",
        ]
        text = " ".join(page.text_content().split())
        for words in ("Why the chair chose it", "Withdrawn after debate", "Estimated outlay", "+20%"):
            assert words in text
        assert "points" not in text


def test_the_index_leads_to_every_move_in_order_and_keeps_a_models_text_as_text(stored_run):
    table = render_index(stored_run_of().run).partition("## All moves")[2]
    assert re.findall(r"\((m\d+)\.md\)", table) == [f"m{number}" for number in range(1, 16)]
    page = lxml.html.fromstring(
        MarkdownIt().enable("table").render(render_index(stored_run.run, stored_run.papers))
    )
    assert (len(page.xpath("//h1")), page.xpath("//img | //script | //a[contains(@href, ':')]")) == (1, [])


def test_a_note_gives_the_formula_its_inputs_and_who_judged_and_no_passages_id():
    html = render_report(read_stored_run())
    notes = {words: note for words, _, note in links(html)}
    assert all(
        words in notes["$140 million"] for words in ("now - before", "now = $840 million", "as reader")
    )
    assert "Total debt was $310 million" in notes["The company has no debt. contradicted"]
    assert "Only the rules checked it." in words_of(lxml.html.fromstring(html), "m3")
    assert not re.search(r"F\d\.\d|--max-cost", lxml.html.fromstring(html).text_content())


def test_every_change_can_be_opened():
    tree = lxml.html.fromstring(render_report(read_stored_run()))
    assert len(tree.xpath("//*[@id='news']//blockquote")) == 30
    assert tree.xpath("//*[@id='news']//summary/text()") == ["Show 26 more"]


@pytest.mark.parametrize(
    ("was", "now", "is_sentence", "change"),
    [
        ("FY2024 (ended 2024-12-31) 77,000", "FY2024 (ended 2024-12-31) 72,000", False, "−6.5%"),
        ("FY2024 9.2%", "FY2024 8.6%", False, "−0.6 points"),
        ("Revenue in Q1 FY2026 was $900 million.", "Revenue in Q2 FY2026 was $1.8 billion.", True, "+100%"),
        ("77,000 (in thousands)", "72", False, ""),
        ("$44.1 billion", "$46.7 billion", False, "+6%"),
        ("$8.46 billion", "$8.47 billion", False, "under 1%"),
        ("$5 million", "€6 million", False, ""),
        ("-$5 million", "$6 million", False, ""),
        ("Margin rose 5%.", "Margin fell 3%.", True, ""),
        ("Net income was $5 million.", "Net loss was $6 million.", True, ""),
        ("FY2024 5; FY2023 4", "FY2024 6; FY2023 3", False, ""),
    ],
)
def test_a_change_is_worked_out_only_between_like_figures(was, now, is_sentence, change):
    assert (
        delta(ChangedFigure(source="F1", subject="", was=was, now=now, passage=now * is_sentence)) == change
    )


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("It timed out after 60 s. Raise --timeout.", "It timed out after 60 s."),
        ("F2: No RSS address is set. List them in TIEOUT_RSS.", "Trend brief: No RSS address is set."),
        ("/home/ann/out/AAPL/run.json is damaged.", "run.json is damaged."),
        ("s3://bucket/AAPL/f1.md is missing.", "f1.md is missing."),
        (
            "openai/gpt-5 at https://a.test/v1/chat said no.",
            "openai/gpt-5 at https://a.test/v1/chat said no.",
        ),
    ],
)
def test_a_browser_is_shown_no_path_and_no_flag(stored, shown):
    assert without_advice(stored) == shown


@pytest.mark.slow
def test_in_a_browser_a_click_shows_the_passage_and_paper_shows_them_all(stored_run, tmp_path):
    if not (chromium := shutil.which("chromium")):
        skip_without("Chromium")
    (path := tmp_path / "report.html").write_text(render_report(stored_run), "utf-8")
    with sync_playwright() as playwright:
        page, events = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.goto(path.as_uri())
        figure, shown = page.locator("#m1 > div a.tied"), page.locator(".note:visible")
        expect(shown).to_have_count(0)
        figure.click()
        expect(shown).to_contain_text("up from $700 million in FY2024")
        expect(shown).to_be_in_viewport()
        shown.get_by_label("Close").click()
        expect(shown).to_have_count(0)
        expect(figure).to_be_in_viewport()
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.locator("img").evaluate("image => image.naturalWidth") == 1
        page.emulate_media(media="print")
        expect(shown).to_have_count(page.locator(".note").count())
    assert events == [path.as_uri()]
