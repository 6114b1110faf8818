"""Like and opposed moves, the short list, the debate, and the page."""

import json
from datetime import date

import pytest
from markdown_it import MarkdownIt

from tests.model_server import Response, prompt_of
from tests.replies import levels_asked, said
from tests.strategy.conftest import assignment_on
from tests.strategy.days import F1, F2, PERSONAS, a_move, fact, scripted
from tests.strategy.reader import is_chair, reading, ruling
from tieout.briefs import Briefs
from tieout.briefs.records import Period
from tieout.bus import AgentBus
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.strategy.analyst import Analyst, Assignment
from tieout.strategy.committee.records import Rubric
from tieout.strategy.company_size import company_size
from tieout.strategy.draft import Downside, Draft
from tieout.strategy.questions import Panel, hold_debates
from tieout.strategy.reduce import after_debates, draw_up
from tieout.strategy.report import render_index
from tieout.strategy.review import review
from tieout.strategy.stored_run import sources_of
from tieout.strategy.work import Work

BRIEFS = Briefs(ticker="AAPL", company="Apple Inc.", as_of=date(2026, 3, 2), f1=F1, f2=F2)
SOURCES = sources_of(BRIEFS)
HTML = MarkdownIt("commonmark").enable("table")


def draft(title, *openings, plan="", says=""):
    facts = tuple(map(fact, openings))
    paragraphs = (says or " ".join(facts), plan or f"Apple should {title.lower()}.")
    return Draft(
        level="low", title=title, paragraphs=paragraphs, evidence=facts, downsides=(Downside(risk="Delay"),)
    )


def committee_of(*drafts, briefs=BRIEFS):
    """One analyst for each, so that they are m1, m4, m7 and so on."""
    works = [
        Work(persona=p, reviews={"low": review(d, SOURCES)}) for p, d in zip(PERSONAS, drafts, strict=False)
    ]
    return draw_up(works, assignment_on(briefs)).run.committee


@pytest.fixture
def sit(model):
    """Two analysts and a chair on the stand-in, with a debate if `speak` plays its sides."""

    def run(rule, speak=None, earlier=None, briefs=BRIEFS):
        def respond(body):
            if is_chair(body):
                return rule(body) if callable(rule) else rule
            return (
                speak(body)
                if "committee" in prompt_of(body) or "objected" in prompt_of(body)
                else scripted()(body)
            )

        model.respond = reading(respond, chair=False)
        llm = Model(Gateway(ModelSettings(name="stand-in", api_base=model.url)), PROMPTS)
        assignment = Assignment(briefs, llm, personas=PERSONAS[:2], earlier=earlier, reader=llm)
        analysts = [Analyst(persona, assignment) for persona in PERSONAS[:2]]
        works = [analyst.work() for analyst in analysts]
        stored_run = draw_up(works, assignment)
        if not speak:
            return stored_run
        held = hold_debates(Panel(stored_run, llm, AgentBus()), lambda event: None)
        return after_debates(stored_run, held, analysts, works, assignment)[0]

    return run


def listed(stored_run):
    return [pick.move_id for pick in stored_run.run.committee.short_list]


def test_with_no_chair_only_near_identical_moves_are_grouped_and_nothing_conflicts():
    titles = ["Pause the share buybacks", "Pause the share buybacks now", "Accelerate the share buybacks"]
    committee = committee_of(*(draft(title, "Apple spent") for title in titles))
    assert ([group.move_ids for group in committee.groups], committee.conflicts) == ([["m1", "m4"]], [])


def test_points_list_one_move_of_a_group_and_none_that_needs_review():
    committee = committee_of(
        draft("Pause share buybacks", "Apple spent", "Operating cash"),
        draft("Pause share buybacks", "Apple spent"),
        draft("Repay term debt", "Apple held", says="Term debt was $19.8 billion on June 28, 2025."),
        draft("Spin off Wearables", "Wearables"),
    )
    assert [(pick.move_id, pick.rubric) for pick in committee.short_list] == [
        ("m1", Rubric(new_evidence=2, agreement=1)),
        ("m10", Rubric(new_evidence=1)),
    ]


@pytest.mark.parametrize(("amount", "points"), [("$6 billion", 2), ("€6 billion", 0)])
def test_dollars_are_set_against_revenue_that_was_filed_in_usd(amount, points):
    year = Period(
        kind="year",
        start=date(2025, 1, 1),
        end=date(2025, 12, 31),
        values={"revenue": 1e11},
        label="",
        filing="",
    )
    filed = BRIEFS.model_copy(update={"currency": "USD", "periods": (year,)})
    move = draft("Repay term debt", "Apple held", plan=f"Apple should repay {amount} of term debt.")
    assert committee_of(move, briefs=filed).short_list[0].rubric.size == points


def test_in_a_supplied_brief_revenue_is_the_whole_companys_for_its_latest_year():
    table = "| In millions | FY2024 | FY2025 |\n|---|---|---|\n| Revenue | $700 | $640 |\n"
    prose = "Pump revenue was $500 million in FY2025. Revenue was $170 million in Q4 FY2025.\n\n"
    briefs = BRIEFS.model_copy(update={"f1": prose + table})
    assert company_size(briefs, sources_of(briefs)).revenue == 640_000_000


def test_the_chairs_ruling_is_the_page_and_its_words_are_tied_out_and_stay_text(sit):
    reason = "Revenue was $49.0 billion in Q3 FY2025. <img src=x> [a](http://evil.test)"
    stored_run = sit(ruling(["m5", "m1"], groups=[["m1", "m2"]], conflicts=[["m3", "m4"]], reason=reason))
    page = render_index(stored_run.run)
    assert listed(stored_run) == ["m5", "m1"]
    conflicts, _, groups = page.partition("## Moves that conflict")[2].partition("## Moves that agree")
    assert all(words in groups for words in ("(m1.md)", "(m2.md)", "Revenue was $49.0 billion [unverified]"))
    assert all(words in conflicts for words in ("(m3.md)", "(m4.md)"))
    assert not any(words in HTML.render(page) for words in ("<img", 'href="http', "of 9 points"))
    assert stored_run.papers.checked(stored_run.run.committee.short_list[0].reasons[0]).report.unsupported


@pytest.mark.parametrize(
    "rule",
    [
        ruling(["m99"]),
        ruling(["m1", "m2"], groups=[["m1", "m2"]]),
        ruling(["m1"], conflicts=[["m1", "m1"]]),
        "I would rather not.",
        Response(status=401),
    ],
    ids=["no such move", "two of a group", "against itself", "a refusal", "a wrong key"],
)
def test_without_a_sound_ruling_points_make_the_list_and_the_page_says_so(sit, rule):
    stored_run = sit(rule)
    assert (stored_run.run.committee.chaired, len(listed(stored_run))) == (False, 3)
    assert "The chair did not rule" in render_index(stored_run.run)


def test_the_list_follows_the_debate_today_and_on_a_day_with_nothing_new(sit, model):
    def rule(body):
        return ruling(["m2", "m3", "m4"] if "Outcome:" in prompt_of(body) else ["m1", "m2", "m3"])

    def speak(body):
        if "objected" in prompt_of(body):
            [level] = levels_asked(body)
            return json.dumps({"moves": [a_move(level, "Halve share buybacks", fact("Apple spent"))]})
        outcomes = {"for m1:": "withdrawn", "for m2:": "revised"}
        outcome = next((each for words, each in outcomes.items() if words in prompt_of(body)), "stands")
        return said("That is my view.\n\n# Fake", outcome=outcome)

    stored_run = sit(rule, speak)
    page = render_index(stored_run.run)
    assert listed(stored_run) == ["m2", "m3", "m4"]
    assert [(each.outcome, each.conceded) for each in stored_run.run.committee.debates] == [
        ("withdrawn", True),
        ("revised", False),
        ("stands", False),
    ]
    assert stored_run.run.move_suggestions[1].title == "Halve share buybacks"
    assert ("Withdrawn after debate · Off the short list" in page, HTML.render(page).count("<h1>")) == (
        True,
        1,
    )

    model.requests.clear()
    later = sit(rule, earlier=stored_run, briefs=BRIEFS.model_copy(update={"as_of": date(2026, 3, 3)}))
    assert (listed(later), later.run.committee.debates) == (
        listed(stored_run),
        stored_run.run.committee.debates,
    )
    assert not model.requests


def test_a_chair_cannot_list_a_move_that_was_withdrawn(sit):
    stored_run = sit(ruling(["m1"]), lambda body: said("It was wrong.", outcome="withdrawn"))
    assert "m1" not in listed(stored_run)
