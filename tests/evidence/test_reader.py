import json
import re

import pytest

import tieout
from tests.model_server import ModelServer, Response, in_turn, prompt_of
from tieout.evidence import Proof, Sources, mark_unverified
from tieout.evidence.proofs.standing import still_stands
from tieout.evidence.reader.read import read_text
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS

SOURCES = {"f1.md": "Revenue was $8.4 billion, and growth accelerated.\n\nProfit was $2.1 billion."}
TEXT = "Revenue was $8.4B, at a margin of 25%. Growth slowed. We should invest."


def stated(number, passage, quote):
    return {"stated": number, "passage": passage, "quote": quote}


def judged(number, verdict, quote=None):
    return {verdict: number, "evidence": [{"passage": "F1.1", "quote": quote}] if quote else []}


def reply(figures=(), sentences=(), search=()):
    return json.dumps({"figures": figures, "sentences": sentences, "search": search})


REVENUE = stated(1, "F1.1", "$8.4 billion")
MARGIN = {
    "computed": 2,
    "formula": "a / b",
    "inputs": [{"passage": "F1.2", "quote": "$2.1 billion"}, {"figure": 1}],
}
SENTENCES = [judged(1, "supported"), judged(2, "contradicted", "growth accelerated"), judged(3, "opinion")]
ANSWER = reply([REVENUE, MARGIN], SENTENCES)


def read(respond, text=TEXT, sources=SOURCES, **settings):
    with ModelServer(respond) as server:
        settings = {"context_window": 100_000, "retries": 0, **settings}
        report = tieout.check(text, sources, model="openai/scripted", api_base=server.url, **settings)
    return report, [prompt_of(body) for body in server.requests]


def test_figures_are_proved_and_words_are_judged_in_one_call():
    report, (prompt,) = read(in_turn(ANSWER))
    assert [(each.verdict, each.checked_by) for each in report.findings] == [
        ("tied", "reader"),
        ("derived", "reader"),
    ]
    assert [each.verdict for each in report.claims] == ["supported", "contradicted", "opinion"]
    assert (report.ok, report.score) == (False, "2 of 2 figures tie, 1 statement contradicted")
    assert "Growth slowed. [unverified] We" in mark_unverified(TEXT, report)
    assert prompt.index("[F1.2] Profit") < prompt.index("⟦S1⟧ Revenue was ⟦1: $8.4B⟧")
    assert tieout.check(TEXT, SOURCES, proofs=[each.proof.model_dump() for each in report.findings]).ok


def test_a_reader_that_agrees_with_everything_gets_nothing_wrong_through():
    text = 'Revenue was $9.4B, at a margin of 30%. It said "sales have never been better".'
    sentences = [judged(1, "supported"), judged(2, "supported", "never been better")]
    second = reply([{"assumed": 1}], sentences)
    report, _ = read(in_turn(reply([stated(1, "F1.1", "$9.4 billion"), MARGIN], sentences), second), text)
    assert [each.verdict for each in report.findings] == ["unsupported"] * 3
    assert report.claims[1].verdict == "unchecked"


def test_only_what_was_skipped_or_misquoted_is_asked_again():
    first = reply([stated(1, "F1.2", "$8.4 billion"), MARGIN], SENTENCES[:2])
    report, prompts = read(in_turn(first, ANSWER))
    assert "F1.2 does not have the words" in prompts[1]
    assert "these figures: 1.\nAnswer for these sentences: 3." in prompts[1]
    assert not report.unsupported


def test_a_figure_that_the_reader_rejects_keeps_its_reason_and_nearest_passage():
    rejected = {"unsupported": 1, "reason": "That is the budget.", "nearest": "F1.1"}
    report, _ = read(in_turn(reply([rejected, MARGIN], SENTENCES)))
    first, second = report.findings
    assert (first.reason, first.passages[0].id) == ("That is the budget.", "F1.1")
    assert second.verdict == "unsupported"


@pytest.mark.parametrize(
    ("answer", "settings"), [(Response(status=500), {}), ("no JSON", {}), (ANSWER, {"token_budget": 10})]
)
def test_the_rules_check_the_text_when_the_reader_cannot(answer, settings):
    report, _ = read(in_turn(answer), "Revenue was $9.4B.", **settings)
    assert [(each.verdict, each.checked_by) for each in report.findings] == [("unsupported", "rules")]
    assert report.fallback.startswith("Only the rules")
    assert report.score.endswith("1 statement unchecked")


def test_a_passing_fault_is_retried():
    report, prompts = read(in_turn(Response(status=503), ANSWER), retries=1)
    assert (len(prompts), report.fallback) == (2, "")


def test_the_embedded_model_is_never_a_reader():
    report = tieout.check("Revenue was $8.4B.", SOURCES, model="local")
    assert report.findings[0].checked_by == "rules"
    assert "embedded" in report.fallback


def asked(prompt, what):
    return [int(number) for number in re.findall(r"\d+", re.search(f"these {what}: (.*)", prompt)[1])]


def test_a_long_text_is_read_in_pieces_to_its_end():
    def respond(body):
        prompt = prompt_of(body)
        figures = [stated(number, "F1.1", "$8.4 billion") for number in asked(prompt, "figures")]
        return reply(figures, [judged(number, "supported") for number in asked(prompt, "sentences")])

    report, prompts = read(respond, "Revenue was $8.4B. " * 150 + "Revenue was $9.9B.")
    assert len(prompts) > 2
    assert [each.text for each in report.unsupported] == ["$9.9B"]
    assert [each.verdict for each in report.claims] == ["supported"] * 151


def test_sources_that_do_not_fit_are_searched_again_before_a_figure_is_unsupported():
    filler = "The top line was much discussed at the meeting of the board that day.\n\n" * 2000
    sources = {"f1.md": f"{filler}Revenue was $8.4 billion.\n\n{filler}"}

    def respond(body):
        if found := re.search(r"\[(F1.\d+)\] Revenue", prompt_of(body)):
            return reply([stated(1, found[1], "$8.4 billion")], [judged(1, "supported")])
        return reply([{"unsupported": 1}], [judged(1, "unsupported")], ["revenue"])

    report, prompts = read(
        respond, "The top line at the board meeting was $8,400M.", sources, context_window=16_000
    )
    assert (report.ok, len(prompts)) == (True, 2)


def test_texts_on_the_same_long_sources_share_a_cached_opening_and_get_their_own_passages():
    plants = "".join(f"Plant {n} was discussed at the meeting of the board.\n\n" for n in range(2000))
    sources = Sources({"f1.md": f"{plants}Exports doubled.\n\n{plants}Wages fell."})
    with ModelServer(in_turn(reply(sentences=[{"opinion": 1}]))) as server:
        model = Model(Gateway(ModelSettings(name="openai/gpt-5.6", api_base=server.url)), PROMPTS)
        for text in ("Exports matter.", "Wages matter."):
            read_text(text, sources, model, room=500, opening=5_000)
    (opening, exports), (same, wages) = (body["messages"][-1]["content"] for body in server.requests)
    assert opening == same
    assert "[F1.1] Plant 0" in opening["text"]
    assert ["Exports doubled" in each["text"] for each in (exports, wages)] == [True, False]
    assert "Wages fell" in wages["text"]


@pytest.mark.parametrize(
    ("today", "stands"),
    [
        ("Sales rose.\n\nInventory has reached $25.80B.", True),
        ("| $ millions | Q1 |\n|---|---|\n| Inventories | 25,797 |", True),
        ("Inventory is $26.4B.", False),
        ("Inventory is $26B.", False),
        ("Inventory is €25.8B.", False),
        ("Inventory is $26.4B.\n\nDebt is $25.8B.", False),
    ],
)
def test_a_proof_stands_while_its_number_is_stated_of_the_same_thing(today, stands):
    proof = Proof(text="$25.8B", start=9, basis="stated", passage="F1.1", quote="$25.8B")
    (finding,) = Sources({"f1.md": "Inventory is $25.8B."}).verify("Stock is $25.8B.", [proof]).findings
    assert still_stands(finding, Sources({"f1.md": today})) is stands
