import re
import shutil

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright

from tests.conftest import skip_without
from tests.replies import QUOTE_F1, RIGHT, WRONG
from tests.strategy.dossiers import BRIEFS, DAY, PERSONAS, PLAN, dossier_of
from tieout.strategy.committee.records import Changes, Committee, Debate, Event, Fate, Group, Pick, Rubric
from tieout.strategy.draft import Downside
from tieout.strategy.report import render_move, render_report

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
        for link in tree.xpath("//a[contains(@class, 'figure')]")
    ]


def move_html(**draft):
    return render_move(dossier_of(personas=PERSONAS[:1], m1=draft, m2=None, m3=None), "m1")


@pytest.fixture(scope="module")
def dossier():
    committee = Committee(
        short_list=[Pick(move_id="m1", rubric=Rubric(size=2), reasons=[HOSTILE])],
        groups=[Group(move_ids=["m1", "m2"], about=HOSTILE)],
        changes=Changes(
            since=DAY.replace(day=4),
            events=[Event(source="F2", section=HOSTILE, text=HOSTILE)],
            moves=[
                Fate(move_id="m9", persona=HOSTILE, title=HOSTILE, outcome="dropped", why=HOSTILE),
                Fate(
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
    return dossier_of(briefs, PERSONAS[:1], committee, m2=hostile, m3=None)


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
        "$480 million [unverified]",
        "$130 million [unverified]",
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


def test_text_from_a_model_stays_text(dossier):
    html = render_report(dossier)
    tree = lxml.html.fromstring(html)
    assert [
        value for value in tree.xpath("//@src | //@href") if not value.startswith(("#", "data:image/png"))
    ] == []
    assert (len(tree.xpath("//h1")), len(tree.xpath("//style")), tree.xpath("//script")) == (1, 1, [])
    assert HOSTILE in tree.get_element_by_id("m2").text_content()
    assert "\u202e" not in html


def test_the_same_run_gives_the_same_bytes_and_names_what_is_missing(dossier):
    assert render_report(dossier) == render_report(dossier)
    tree = lxml.html.fromstring(render_report(dossier))
    assert "in doubt: m1 Move number m1Its fact is gone." in tree.text_content()
    assert "To review: m2." in tree.text_content()
    assert "The model did not answer." in tree.get_element_by_id("m3").text_content()


def test_a_debates_figures_are_links_too(dossier):
    assert [link[:2] for link in links(render_report(dossier))[:2]] == [
        ("$5 million [unverified]", "unsupported"),
        ("$840 million", "tied"),
    ]


def test_a_run_with_no_moves_and_no_committee_still_has_a_page():
    assert "0 of 3 moves" in render_report(dossier_of(personas=PERSONAS[:1], m1=None, m2=None, m3=None))


@pytest.mark.slow
def test_in_a_browser_a_click_shows_the_passage_and_paper_shows_them_all(dossier, tmp_path):
    if not (chromium := shutil.which("chromium")):
        skip_without("Chromium")
    (path := tmp_path / "report.html").write_text(render_report(dossier), "utf-8")
    with sync_playwright() as playwright:
        page, events = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.goto(path.as_uri())
        figure, shown = page.locator("#m1 a.tied"), page.locator(".note:visible")
        expect(shown).to_have_count(0)
        figure.click()
        expect(shown).to_contain_text("up from $700 million in FY2024")
        expect(shown).to_be_in_viewport()
        shown.get_by_label("Close").click()
        expect(shown).to_have_count(0)
        expect(figure).to_be_in_viewport()
        assert page.locator("img").evaluate("image => image.naturalWidth") == 1
        page.emulate_media(media="print")
        expect(shown).to_have_count(page.locator(".note").count())
    assert events == [path.as_uri()]
