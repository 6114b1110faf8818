"""The reader on the strategy desk: what it marks, what goes to repair, and what is stored and remembered."""

import json

import pytest

from tests.model_server import Response, in_turn, prompt_of
from tests.replies import LEVELS, RIGHT, WRONG, is_repair, levels_asked, move, reply
from tests.strategy.days import F1, F2, PERSONAS, a_move, fact, run_day, scripted
from tests.strategy.reader import INVENTED, is_chair, is_reader, reading
from tests.strategy.test_memory import COLLAPSE, HEADLINE, deciding, with_news
from tieout.cli.main import main
from tieout.documents import read_document
from tieout.errors import InputError
from tieout.models import ModelSettings
from tieout.options import reader_of, resolve_options
from tieout.store import Folder


def with_medium(sentence):
    return reply(move("low"), move("medium", fact=sentence), move("high"))


@pytest.fixture
def day(model, tmp_path):
    model.respond = reading(scripted())
    settings = ModelSettings(name="stand-in", api_base=model.url)

    def run(number, **changes):
        model.requests.clear()
        return run_day(
            Folder(tmp_path), settings, number, **{"personas": PERSONAS[3:4], "read": True} | changes
        )

    return run


def test_an_invented_statement_goes_to_repair_alone_and_is_marked_if_it_stays(analyst, model):
    model.respond = reading(in_turn(with_medium(f"{RIGHT[:-1]} (F1.1). {INVENTED}")))
    work = analyst(read=True).work()
    [repair] = filter(is_repair, model.requests)
    assert (levels_asked(repair), f'"{INVENTED}" does not tie out' in prompt_of(repair)) == (["medium"], True)
    assert [work.reviews[level].status for level in LEVELS] == ["ok", "needs_review", "ok"]
    assert (
        f"in FY2025 (F1: Revenue). {INVENTED} [unverified] Demand"
        in work.reviews["medium"].marked.paragraphs[0]
    )


def test_when_the_reader_fails_the_rules_mark_the_text_and_send_nothing_to_repair(analyst, model):
    model.respond = lambda body: Response(status=401) if is_reader(body) else with_medium(WRONG)
    medium = analyst(read=True).work().reviews["medium"]
    assert "$480 million [unverified]" in medium.marked.paragraphs[0]
    assert not any(map(is_repair, model.requests))


def test_the_pages_say_when_only_the_rules_checked(day, model):
    model.respond = lambda body: Response(status=401) if is_reader(body) else reading(scripted())(body)
    run, page = day(2)
    assert "m1, m2, m3: Only the rules checked this text" in page
    assert "Only the rules checked this text" in run.move_suggestions[0].content


def test_stored_proofs_verify_offline_on_a_later_day_too_and_not_once_a_figure_is_changed(
    day, model, tmp_path, capsys
):
    first, _ = day(2)
    model.respond = reading(in_turn(deciding()))
    day(3, f1=F1.replace("## ", f"## Aside\n\n{HEADLINE}\n\n## ", 1))
    assert not any(is_reader(body) or is_chair(body) for body in model.requests)
    for folder in (tmp_path / "AAPL/2026-03-02", tmp_path / "AAPL/2026-03-03"):
        text, *files = (str(folder / name) for name in ("checked.txt", "f1.md", "f2.md", "proofs.json"))
        command = ["check", text, "--source", *files[:2], "--proofs", files[2], "--json"]
        assert main(command) == 0
        assert len(json.loads(capsys.readouterr().out)["findings"]) == first.tie_out.tied > 0
    (folder / "checked.txt").write_text((folder / "checked.txt").read_text().replace("$44.6", "$46.4"))
    assert main(command) == 3


def test_a_day_with_nothing_new_makes_no_call_and_keeps_the_verdicts_and_the_ruling(day, model):
    first, _ = day(2)
    second, _ = day(3)
    assert not model.requests
    assert second.move_suggestions == first.move_suggestions
    assert (second.committee.chaired, second.committee.short_list[0].reasons) == (True, ["It matters most."])


def test_only_a_quote_that_no_longer_stands_changes_a_moves_evidence(day, model):
    day(2)
    model.respond = reading(in_turn(deciding()))
    reworded = (
        "Wearables: " + fact("Wearables").removeprefix("Wearables ").replace("revenue", "sales") + " Sad."
    )
    run, _ = day(3, f1=COLLAPSE.replace(fact("Wearables"), reworded))
    assert [change.in_doubt for change in run.committee.changes.moves] == [True, False, False]
    assert [each.status for each in run.move_suggestions] == ["needs_review", "ok", "ok"]


def test_one_headline_sends_only_itself_and_what_the_moves_rest_on(day, model):
    day(2)
    model.respond = reading(in_turn(deciding()))
    day(3, f2=with_news(HEADLINE))
    [prompt] = map(prompt_of, model.requests)
    assert [words in prompt for words in (HEADLINE, fact("iPhone"), fact("Mac revenue", F1, F2))] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("model", "reader", "shared"),
    [
        ("openai/a", "", True),
        ("openai/a", "openai/b", True),
        ("ours", "ours-large", True),
        ("openai/a", "anthropic/b", False),
        ("gpt-5", "claude-sonnet-5", False),
        ("ours", "openai/b", False),
    ],
)
def test_a_key_and_an_endpoint_go_only_to_their_own_provider(monkeypatch, model, reader, shared):
    monkeypatch.delenv("TIEOUT_READER")
    chosen = reader_of(
        resolve_options({"model": model, "reader": reader, "api_key": "k", "api_base": "http://localhost:1"})
    )
    assert (chosen.name, bool(chosen.api_key), bool(chosen.api_base)) == (reader or model, shared, shared)


def test_a_reader_named_for_one_run_gets_no_key_that_was_set_for_another(monkeypatch):
    monkeypatch.setenv("TIEOUT_READER", "anthropic/b")
    monkeypatch.setenv("TIEOUT_READER_API_KEY", "the reader's")
    options = {"model": "openai/a", "api_key": "the model's"}
    readers = [reader_of(resolve_options(options | {"reader": name})) for name in ("", "groq/c", "command-r")]
    assert [each.api_key and each.api_key.get_secret_value() for each in readers] == [
        "the reader's",
        None,
        None,
    ]


def test_the_embedded_model_is_never_a_reader(monkeypatch):
    monkeypatch.delenv("TIEOUT_READER")
    assert reader_of(resolve_options({})) is None
    assert reader_of(resolve_options({"model": "openai/a", "reader": "Rules"})) is None
    with pytest.raises(InputError, match="too small"):
        reader_of(resolve_options({"model": "openai/a", "reader": "local"}))


@pytest.mark.parametrize("read", [False, True], ids=["rules", "reader"])
def test_a_figure_that_rewritten_reports_still_give_leaves_its_move_steady(corpus, day, model, read):
    before, after = (
        {name: read_document(corpus / "reports" / folder / f"{name}.md") for name in ("f1", "f2")}
        for folder in ("NVDA-day-before", "NVDA")
    )
    quote = "A $25.8B inventory balance (up 128% YoY) could lead to writedowns"
    moves = [
        a_move(level, "Cap inventory", quote) | {"situation": "Inventory is $25.8B."} for level in LEVELS
    ]
    model.respond = reading(in_turn(json.dumps({"moves": moves})))
    assert day(2, read=read, **before)[0].tie_out.tied == 3

    model.respond = reading(in_turn(deciding()))
    run, _ = day(3, read=read, **after)
    assert [(change.outcome, change.in_doubt) for change in run.committee.changes.moves] == [
        ("kept", False)
    ] * 3
    assert (run.tie_out.tied, run.needing_review) == (3, [])
