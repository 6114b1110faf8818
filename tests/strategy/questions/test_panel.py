from dataclasses import replace

import pytest

from tests.model_server import Response, prompt_of
from tests.replies import F2, QUOTE_F2, RIGHT, WRONG
from tests.replies import said as reply
from tests.strategy.reader import reading
from tests.strategy.stored_runs import BRIEFS, PERSONAS, stored_run_of
from tieout.briefs import FilingText
from tieout.bus import AgentBus
from tieout.events import Caution
from tieout.models import Gateway, Model, ModelSettings, UnfitReply
from tieout.prompts import PROMPTS
from tieout.strategy.committee.records import Committee, Conflict, Group, Pick, Rubric
from tieout.strategy.questions import Panel, Statement, hold_debates
from tieout.strategy.questions.debate import pairings

CONTRARIAN = PERSONAS[3]


class SmallModel(Model):
    """Gives the stand-in the embedded model's prompts."""

    small = True


@pytest.fixture(scope="module")
def stored_run():
    committee = Committee(
        short_list=[Pick(move_id=id, rubric=Rubric(), reasons=[]) for id in ("m1", "m2", "m13")],
        groups=[Group(move_ids=["m2", "m4"], about="the foundry")],
        conflicts=[Conflict(move_ids=("m1", "m10"), about="debt")],
    )
    return stored_run_of(committee=committee)


@pytest.fixture
def panel(stored_run, model, tmp_path):
    def seat(stored_run=stored_run, kind=Model, bus=None, read=False, **settings):
        gateway = Gateway(ModelSettings(name="stand-in", api_base=model.url, **settings))
        llm = kind(gateway, PROMPTS)
        return Panel(stored_run, llm, bus or AgentBus(), llm if read else None)

    return seat


def said(message):
    return Statement.model_validate(message.data)


def test_an_analyst_reads_the_briefs_and_its_own_moves_alone(panel, model):
    model.respond = lambda body: reply(f"{RIGHT} {WRONG}")
    message = panel().ask("User", CONTRARIAN, "Why?", "m12")
    prompt = prompt_of(model.requests[0])
    assert [id for id in ("m9", "m10", "m11", "m12", "m13") if f"Move number {id}" in prompt] == [
        "m10",
        "m11",
        "m12",
    ]
    assert all(text in prompt for text in (QUOTE_F2, CONTRARIAN.system_prompt, "Question about m12: Why?"))
    assert message.response.endswith("(F1: Revenue). Revenue was $480 million [unverified] in FY2025.")
    assert message.sources == (
        "Revenue was $840 million in FY2025, up from $700 million in FY2024. (F1: Revenue)",
    )


@pytest.mark.parametrize(
    "text",
    ["I cannot help with that.", '{"paragraphs": ["Revenue', reply("I cannot help.", "refused"), reply(" ")],
)
def test_a_refusal_or_broken_json_is_never_an_answer_or_a_side_of_a_debate(panel, model, text):
    model.respond = lambda body: text
    with pytest.raises(UnfitReply):
        panel().ask("User", CONTRARIAN, "Why?")
    assert hold_debates(panel(), lambda event: None) == []


def test_a_question_searches_the_kept_filings_and_the_answer_ties_to_them(panel, model):
    fact = "Sales to Peru were $12 million in FY2025."
    text = f"# Regions\n\n{fact}\n\n# Staff\n\nWe like golf.\n\n# Sites\n\nOur offices are leased."
    filing = FilingText(form="10-K", filed=BRIEFS.as_of, url="https://example.test/10-k", text=text)
    model.respond = lambda body: reply(fact)
    kept = stored_run_of(BRIEFS.model_copy(update={"filings": (filing,)}), PERSONAS[:1])
    statement = said(panel(kept).ask("User", PERSONAS[0], "How big is Peru?"))
    assert statement.text == "Sales to Peru were $12 million in FY2025 (F3: Regions)."
    assert statement.passages[0].source == "F3. 10-K filed 2026-03-05"
    assert (fact in prompt_of(model.requests[0]), "leased" in prompt_of(model.requests[0])) == (True, False)


def test_the_reader_marks_an_invented_statement_and_a_move_is_no_source_of_fact(panel, model):
    model.respond = reading(lambda body: reply("The line takes $40 million. A rival has collapsed."))
    statement = said(panel(read=True).ask("User", CONTRARIAN, "Why?", "m12"))
    assert statement.text == "The line takes $40 million. A rival has collapsed. [unverified]"
    assert [(each.verdict, each.passages) for each in statement.findings] == [("proposed", ())]


def test_long_briefs_are_narrowed_to_what_bears_on_the_question(panel, model):
    news = "".join(f"\n\nA trade fair was held in town {number}, as in most years." for number in range(400))
    briefs = BRIEFS.model_copy(update={"f2": f"{F2}{news}\n\nThe union voted for a strike."})
    model.respond = lambda body: reply("It did.")
    message = panel(stored_run_of(briefs, PERSONAS[:1]), context_window=4096).ask(
        "User", PERSONAS[0], "Is a strike likely?"
    )
    assert "The union voted for a strike." in prompt_of(model.requests[0])
    assert "narrowed to fit" in message.response
    assert "town 399" not in prompt_of(model.requests[0])


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who is Kestrel's chairman?", "The briefs do not mention chairman."),
        ("What was revenue in India?", "The briefs do not mention India."),
    ],
)
def test_code_declines_for_a_small_model_what_the_briefs_never_mention(panel, model, question, answer):
    statement = said(panel(kind=SmallModel).ask("User", CONTRARIAN, question))
    assert (statement.text, statement.declined, model.requests) == (answer, True, [])


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("How did sales do?", "Revenue was $840 million"),
        ("Are utilities buying?", "Water utilities"),
        ("Why do you think your high-risk move would work?", "Free cash flow"),
        ("What worries you most?", "Free cash flow"),
    ],
)
def test_a_small_model_chooses_among_a_few_facts_and_code_cites_its_choice(panel, model, question, fact):
    model.respond = lambda body: "Fact: 1\nAnswer: It looks sound."
    statement = said(panel(kind=SmallModel).ask("User", CONTRARIAN, question))
    assert statement.paragraphs[0] == "It looks sound."
    assert statement.paragraphs[1].startswith(f"From the briefs: {fact}")
    assert "Fact 4" not in prompt_of(model.requests[0])


def test_a_small_model_may_find_no_fact(panel, model):
    model.respond = lambda body: "Fact: none"
    assert said(panel(kind=SmallModel).ask("User", CONTRARIAN, "When is the debt due?")).declined


def test_the_challenger_is_an_opponent_before_an_ally(stored_run):
    assert [(pairing.move_id, pairing.challenger.name) for pairing in pairings(stored_run)] == [
        ("m1", "Market Contrarian"),
        ("m2", "Operations Expert"),
        ("m13", "Conservative Strategist"),
    ]


def test_both_sides_of_a_debate_are_tied_out_and_one_failure_spares_the_rest(panel, model):
    def respond(body):
        if "Challenge m2" in prompt_of(body):
            return Response(status=401)
        return reply(RIGHT if "$480 million [unverified]" in prompt_of(body) else WRONG)

    model.respond, bus, told = respond, AgentBus(), []
    first, last = (each.debate for each in hold_debates(panel(bus=bus), told.append))
    assert (first.move_id, last.move_id, str(first.tie_out)) == ("m1", "m13", "1 of 2 figures tie")
    assert (first.challenge, first.answer) == (
        "Revenue was $480 million [unverified] in FY2025.",
        "Revenue was $840 million in FY2025 (F1: Revenue).",
    )
    assert ("Market Contrarian", "Conservative Strategist") in [
        (m.from_agent, m.to_agent) for m in bus.messages
    ]
    assert [event.text[:19] for event in told if isinstance(event, Caution)] == ["m2 was not debated."]


def test_a_lone_analyst_has_no_debate(panel, stored_run):
    alone, told = (
        replace(stored_run, papers=stored_run.papers.model_copy(update={"personas": PERSONAS[:1]})),
        [],
    )
    assert hold_debates(panel(alone), told.append) == []
    assert "two analysts" in told[0].text
