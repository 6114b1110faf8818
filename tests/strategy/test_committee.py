"""Like and opposed moves, the short list, and the page."""

from datetime import date

import pytest
from markdown_it import MarkdownIt

from tests.replies import LEVELS
from tests.strategy.days import F1, F2, PERSONAS, SCRIPT, fact
from tieout.briefs import Briefs
from tieout.evidence import Sources
from tieout.models import ModelSettings, Usage
from tieout.strategy import pages
from tieout.strategy.committee.ideas import Idea, groups_of, likeness, opposition
from tieout.strategy.committee.records import Debate, Rubric
from tieout.strategy.committee.size import revenue_in
from tieout.strategy.dossier import sources_of
from tieout.strategy.draft import Downside, Draft
from tieout.strategy.reduce import draw_up, with_debates
from tieout.strategy.review import review
from tieout.strategy.work import Work

BRIEFS = Briefs(ticker="AAPL", company="Apple Inc.", as_of=date(2026, 3, 2), f1=F1, f2=F2)
SOURCES = sources_of(BRIEFS)
HTML = MarkdownIt("commonmark").enable("table")


def draft(title, *openings, plan="", level="low", says=""):
    facts = tuple(map(fact, openings))
    paragraphs = (says or " ".join(facts), plan or f"Apple should {title.lower()}.")
    return Draft(
        level=level, title=title, paragraphs=paragraphs, evidence=facts, downsides=(Downside(risk="Delay"),)
    )


def idea(title):
    return Idea.of(draft(title), company="Apple")


def committee_of(*drafts):
    """One analyst for each, so that they are m1, m4, m7 and so on."""
    works = [
        Work(persona=p, reviews={"low": review(d, SOURCES)}) for p, d in zip(PERSONAS, drafts, strict=False)
    ]
    return draw_up(works, BRIEFS, ModelSettings(name="stand-in"), Usage()).run.committee


@pytest.fixture(scope="module")
def dossier():
    def work(persona):
        drafts = (draft(*SCRIPT[persona.name, level], level=level) for level in LEVELS)
        return Work(persona=persona, reviews={each.level: review(each, SOURCES) for each in drafts})

    return draw_up(list(map(work, PERSONAS)), BRIEFS, ModelSettings(name="stand-in"), Usage())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Repay $5 billion of term debt", "Debt Reduction"),
        ("Pause buybacks and dividends", "Redirect share repurchases to research"),
        ("Divest Wearables", "Sell the wearables business to a partner"),
        ("Dual-source critical chips", "Diversify Component Suppliers"),
        ("Build a cash reserve", "Set aside a liquidity buffer for tariffs"),
        ("Rückkauf eigener Aktien aussetzen", "Den Rückkauf eigener Aktien aussetzen"),
    ],
)
def test_moves_that_say_the_same_are_alike(one, other):
    assert likeness(idea(one), idea(other))
    assert not opposition(idea(one), idea(other))


@pytest.mark.parametrize(
    ("one", "other", "about"),
    [
        ("Accelerate share buybacks", "Halt share buybacks", "share buybacks"),
        ("Raise the dividend", "Dividend Cut", "the dividend"),
        ("Issue bonds to fund an acquisition", "Pay down debt", "debt"),
        ("Cut the dividend to fund buybacks", "Cap buybacks", "share buybacks"),
        ("Raise iPhone prices", "Discount the iPhone", "prices"),
        ("Stockpile inventory", "Run down inventory", "inventory"),
        ("Exit Greater China", "Expand in Greater China", "whether to back the business or leave it"),
    ],
)
def test_opposite_pulls_on_one_lever_conflict_and_are_never_alike(one, other, about):
    assert (opposition(idea(one), idea(other)), likeness(idea(one), idea(other))) == (about, "")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Launch a cheaper iPad in India", "Launch a foldable Mac"),
        ("Raise iPhone prices", "Discount Wearables"),
        ("Exit Greater China", "Expand in India"),
        ("Repay debt", "Refinance debt"),
        ("Repay debt instead of buying back shares", "Accelerate buybacks"),
        ("Acquire a battery maker", "Acquire a film studio"),
    ],
)
def test_moves_on_other_things_are_neither(one, other):
    assert (opposition(idea(one), idea(other)), likeness(idea(one), idea(other))) == ("", "")


def test_what_a_plan_means_to_protect_is_not_in_conflict():
    plan = "Apple should cut capital spending to ensure that it can pay its dividend."
    assert not opposition(Idea.of(draft("Cut capital spending", plan=plan)), idea("Cut the dividend"))


def test_no_chain_links_two_unlike_moves():
    titles = ["Pause buybacks", "Pause buybacks and dividends", "Cut the dividend"]
    assert [group.move_ids for group in groups_of({title: idea(title) for title in titles})] == [titles[:2]]


def test_the_short_list_takes_one_move_of_a_group_and_none_that_needs_review():
    committee = committee_of(
        draft("Pause share buybacks", "Apple spent", "Operating cash"),
        draft("Cut share repurchases", "Apple spent"),
        draft(
            "Repay term debt",
            "Apple held",
            "Apple spent",
            says="Term debt was $19.8 billion on June 28, 2025.",
        ),
        draft("Spin off Wearables", "Wearables"),
    )
    assert [(pick.move_id, pick.rubric) for pick in committee.short_list] == [
        ("m1", Rubric(new_evidence=2, agreement=1, size=3)),
        ("m10", Rubric(new_evidence=1, size=2)),
    ]
    assert committee.short_list[0].reasons[1:] == [
        "Also proposed by the Growth Hacker (m4).",
        "It acts on $21.0 billion in a quarter, against revenue of $94.0 billion in a quarter (F1: Results).",
    ]


def test_vagueness_scores_nothing_however_much_it_cites_and_however_many_agree():
    vague = draft("Explore innovation to drive growth", "Revenue was", "Net income", "iPhone revenue")
    committee = committee_of(vague, vague, draft("Renegotiate the Google deal", "Google pays"))
    assert [(pick.move_id, pick.rubric.total) for pick in committee.short_list] == [("m7", 1), ("m1", 0)]


@pytest.mark.parametrize(
    ("move", "points"),
    [
        (draft("Repay term debt", "Apple held"), 3),
        (draft("Repay term debt", "Apple held", plan="Apple should repay $5 billion of term debt."), 1),
        (draft("Renegotiate the Google deal", "Google pays", "Revenue was"), 0),
        (draft("Settle with the European Commission", "The European"), 0),
    ],
    ids=["what it acts on", "what it proposes", "revenue quoted for show", "another currency"],
)
def test_size_is_that_of_the_move_itself(move, points):
    assert committee_of(move).short_list[0].rubric.size == points


def test_revenue_is_the_whole_companys_for_its_latest_year():
    table = "| In millions | FY2024 | FY2025 |\n|---|---|---|\n| Revenue | $700 | $640 |\n"
    prose = "Pump revenue was $500 million in FY2025. Revenue was $170 million in Q4 FY2025.\n\n"
    assert revenue_in(Sources({"F1": prose + table}).passages).amount.size == 640_000_000
    assert revenue_in(Sources({"F1": "Orders doubled."}).passages) is None


def test_the_page_has_the_short_list_the_table_the_groups_and_the_conflicts(dossier):
    page = pages.index(dossier.run)
    html = HTML.render(page)
    assert [line for line in page.splitlines() if line.startswith("## ")] == [
        "## Short list",
        "## All moves",
        "## This run",
    ]
    assert (html.count("<ol>"), html.count("of 9 points"), html.count("<table>"), html.count("<td>")) == (
        1,
        3,
        1,
        20,
    )
    assert "- **Alike:** [m2](m2.md), [m15](m15.md). Buy back fewer shares." in page
    assert (
        "over share buybacks: [m2](m2.md) against [m12](m12.md); [m12](m12.md) against [m15](m15.md)." in page
    )
    assert "forecast nothing" in page


def test_a_debate_stands_under_its_move_and_stays_text(dossier):
    hostile = "It fails.\n\n# Fake\n<img src=x> [a](http://evil.test)"
    move_id = dossier.run.committee.short_list[0].move_id
    debate = Debate(move_id=move_id, challenger="Growth Hacker", challenge=hostile, answer="It holds.")
    html = HTML.render(pages.index(with_debates(dossier, [debate], Usage(), ["m9 was not debated."]).run))
    first_item = html.split("</li>")[0]
    assert "The Growth Hacker challenges:" in first_item
    assert "It holds." in first_item
    assert (html.count("<h1>"), "<img" in html, 'href="http' in html) == (1, False, False)
    assert "m9 was not debated." in html
