"""What the embedded model is shown, the grammar that it writes under, and how its reply is cited."""

from pathlib import Path

import pytest

from tests.conftest import SMALL
from tests.replies import F1, F2
from tests.strategy.conftest import BRIEFS, PERSONA
from tieout.evidence import Sources, split_passages
from tieout.flows.strategy import _forecast
from tieout.models import Gateway, Model, ModelSettings, Reply
from tieout.prompts import DEFAULT_PERSONAS, PROMPTS
from tieout.strategy.focus import Focus, Topic
from tieout.strategy.guided import GuidedPrompter, GuidedQuestion
from tieout.strategy.memory.recall import Recall
from tieout.strategy.personas import Persona, load_personas
from tieout.strategy.review import review

EXAMPLE = Path(__file__).parents[2] / "examples/AAPL"
SOURCES = Sources({"F1": F1, "F2": F2})
REPLY = """Plan: Kestrel should {plan}. This works because revenue was $840 million in FY2025.
This is low risk because a U.S. maker loses little.
Downside: Cash runs short.
Mitigation: Keep a credit line."""


def read(plan="repay $50 million of it", facts=("F1.3", "F2.1"), sources=SOURCES, cut_off=False):
    topic = Topic(tuple(map(sources.get, facts)))
    question = GuidedQuestion(None, ["low"], topic, "Kestrel", sources)
    return question.read(Reply(text=REPLY.format(plan=plan), cut_off=cut_off)).get("low")


def example_focus():
    texts = {name.upper(): (EXAMPLE / f"{name}.md").read_text("utf-8") for name in ("f1", "f2")}
    return Focus(Sources(texts).passages)


def leads(focus, persona):
    return [topic.facts[0].quote for topic in focus.deal([persona])[persona.name].values()]


def test_each_move_of_each_persona_starts_from_a_fact_of_its_own():
    dealt = [leads(example_focus(), persona) for persona in load_personas(DEFAULT_PERSONAS)]
    assert len({quote for quotes in dealt for quote in quotes}) == 15
    assert "debt" in dealt[0][0]
    assert "fined" in dealt[4][1]


def test_a_persona_without_themes_is_dealt_facts_by_its_prompt():
    lawyer = Persona(name="Counsel", system_prompt="You follow every court case and fine.")
    assert any("court" in quote or "case" in quote for quote in leads(example_focus(), lawyer))


def test_a_brief_of_one_sentence_still_gives_three_topics():
    focus = Focus(split_passages("F1", "Orders doubled."))
    assert leads(focus, load_personas(DEFAULT_PERSONAS)[0]) == ["Orders doubled."] * 3


def test_the_overview_fits_its_room_and_draws_on_both_briefs():
    overview = example_focus().overview(400, lambda passage: len(passage.reading) // 3)
    assert sum(len(passage.reading) // 3 for passage in overview) <= 400
    assert len({(passage.source, passage.section) for passage in overview}) >= 6
    assert {passage.source for passage in overview} == {"F1", "F2"}


def test_code_quotes_the_fact_and_cites_what_the_move_used_and_nothing_else():
    draft = read()
    assert draft.paragraphs == (
        f"“{SOURCES.get('F1.3').quote[:-1]}” (F1.3).",
        "Kestrel should repay $50 million of it. This works because revenue was $840 million in FY2025 (F1.1).",
        "This is low risk because a U.S. maker loses little.",
    )
    assert draft.evidence == ("F1.3", "F1.1")
    assert review(draft, SOURCES).status == "ok"


def test_a_second_fact_is_evidence_once_the_move_takes_up_its_words():
    assert "F2.1" in read("serve the water utilities that bring replacements forward").evidence


@pytest.mark.parametrize(
    ("f1", "opening"),
    [
        (
            "| | FY2025 | FY2024 |\n|---|---|---|\n| Debt | $9M | $8M |",
            "Debt: FY2025 $9M; FY2024 $8M (F1.1).",
        ),
        ("营收为946亿美元。", "“营收为946亿美元。” (F1.1)."),
    ],
)
def test_a_table_row_or_another_language_opens_a_move_and_ties_out(f1, opening):
    sources = Sources({"F1": f1, "F2": "Revenue was $840 million in FY2025."})
    draft = read(facts=["F1.1"], sources=sources)
    assert draft.paragraphs[0].startswith(opening)
    assert not review(draft, sources).unsupported


@pytest.mark.parametrize(
    ("plan", "title"),
    [
        ("bundle Mac with iPhone", "Bundle Mac with iPhone"),
        ("move iPhone, iPad and Mac production to India", "Move iPhone, iPad and Mac production to India"),
        (
            "first, sell the old plant in Ohio, which has stood idle since the new one was opened",
            "First, sell the old plant in Ohio",
        ),
    ],
)
def test_the_title_is_the_plans_own_words(plan, title):
    assert read(plan).title == title


def test_a_move_that_was_cut_off_is_dropped():
    assert read(cut_off=True) is None


def test_even_the_smallest_real_model_writes_a_whole_move_under_the_grammar(
    small_weights, monkeypatch, tmp_path
):
    monkeypatch.setenv("TIEOUT_ENGINE_DIR", str(tmp_path / "engine"))
    monkeypatch.setenv("TIEOUT_THREADS", "1")
    with Gateway(ModelSettings(name=SMALL)) as gateway:
        prompter = GuidedPrompter(BRIEFS, SOURCES, Model(gateway, PROMPTS), [PERSONA])
        [question] = prompter.propose(PERSONA, ["medium"], Recall())
        draft = question.read(gateway.complete(question.request))["medium"]
    assert len(draft.paragraphs) == 3
    assert draft.paragraphs[1].startswith("KSTL should ")
    assert draft.title
    assert draft.downsides[0].mitigation


def test_no_two_of_the_default_moves_share_a_lever():
    levers = [
        lever
        for persona in load_personas(DEFAULT_PERSONAS)
        for lever in ", ".join(persona.levers).split(", ")
    ]
    assert len(levers) == len(set(levers)) > 45


def test_personas_with_the_same_themes_are_dealt_different_facts():
    twins = [
        Persona(name=name, system_prompt="You count.", themes=("revenue",) * 3) for name in ("Ann", "Bob")
    ]
    hands = example_focus().deal(twins).values()
    assert len({topic.facts[0].id for hand in hands for topic in hand.values()}) == 6


def test_levers_go_only_with_a_fact_on_their_theme():
    miner = Persona(
        name="Miner", system_prompt="You dig.", themes=("debt", "ore"), levers=("repay, set aside", "dig")
    )
    assert [topic.levers for topic in example_focus().deal([miner])["Miner"].values()] == [
        ("repay", "set aside"),
        (),
        (),
    ]


def test_a_providers_key_earns_a_hint_beside_the_forecast(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-value")
    told = _forecast(1).text
    assert "minutes" in told
    assert "OPENAI_API_KEY is set: add --model" in told
    assert "secret" not in told
