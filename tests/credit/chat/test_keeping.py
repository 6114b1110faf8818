"""Whatever goes wrong, the conversation and its drafts are kept."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.credit.chat.conftest import inline
from tests.credit.stand_in import kind_of, respond
from tests.model_server import Response
from tieout.credit.chat.actions import RemoveFile, Reply
from tieout.credit.chat.orchestrator import Orchestrator
from tieout.credit.deals import DealFolder, saved_deals
from tieout.credit.uploads import Upload
from tieout.errors import InputError, StorageError, TieoutError
from tieout.example import example_uploads
from tieout.settings import home

TEASER = example_uploads()[0]
RECIPE = "# Soup\n\nChop two onions, and simmer them until soft.\n"


def test_a_deal_survives_a_restart_and_shares_nothing_with_another(drafted, open_chat):
    other = open_chat()
    other.process_message("hello")

    assert open_chat(drafted.id).state == drafted.state
    assert open_chat(drafted.id).original(drafted.state.paper("teaser")) == TEASER.data
    assert (other.context["teaser_text"], other.context["drafts"]) == (None, {})
    assert {each.title for each in saved_deals()} == {"Veldmark Logistics Park B.V.", "New deal"}


def test_two_orchestrators_on_one_deal_lose_none_of_each_others_turns(chat, open_chat):
    open_chat(chat.id).process_message("hello")
    chat.process_message("thanks")
    assert [turn.text for turn in open_chat(chat.id).state.turns] == ["", "hello", "thanks"]


def test_an_unreadable_upload_is_explained_and_the_rest_is_kept(drafted):
    drafts = drafted.context["drafts"]
    result = drafted.process_message("go on", {"../scan.pdf": b"%PDF-1.7 broken", "empty.txt": b""})
    assert "scan.pdf" in result["response"]
    assert "empty.txt is empty" in result["response"]
    assert (result["outcome"], result["action"], drafted.context["drafts"]) == ("failed", None, drafts)


def test_a_document_that_is_no_teaser_is_refused_unless_a_teaser_comes_with_it(open_chat, model):
    chat = open_chat()
    assert "teaser" in chat.process_message("Analyze this", {"soup.md": RECIPE})["response"]
    assert (chat.state.papers, model.requests) == ((), [])
    chat.process_message("", {"soup.md": RECIPE, "deal 7.md": TEASER.data})
    assert {paper.name: paper.role for paper in chat.state.papers} == {
        "soup.md": "deal",
        "deal 7.md": "teaser",
    }


def test_a_document_with_figures_and_no_loan_is_refused_by_the_reader(open_chat):
    result = open_chat().process_message("Analyze this", {"soup.md": f"{RECIPE}It feeds 20,000.\n"})
    assert (result["outcome"], "not a loan teaser" in result["response"]) == ("failed", True)


def test_a_model_failure_in_mid_pack_keeps_the_finished_sections(drafted, model, open_chat):
    def fail_on_the_third(body):
        third = kind_of(body) == "draft" and "pack: Financial analysis" in body["messages"][-1]["content"]
        return Response(status=500) if third else respond(body)

    model.respond = fail_on_the_third
    failed = drafted.process_message("Draft all the remaining sections")
    assert (failed["outcome"], failed["next_suggestion"]) == ("failed", "Draft “Financial analysis”?")
    assert len(open_chat(drafted.id).context["drafts"]) == 2

    model.respond, approvals = respond, drafted.context["approvals"]
    assert drafted.process_message("Draft all the remaining sections")["outcome"] == "done"
    assert drafted.context["approvals"] == approvals, "to try again approves nothing"
    assert len(drafted.context["drafts"]) == 6


def test_a_step_under_way_is_saved_refuses_a_second_and_can_be_cancelled(chat, model, open_chat):
    called = threading.Event()
    model.respond = lambda body: called.set() or Response("{}", stall=600)
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(chat.process_message, "Analyze the deal")
        assert called.wait(300)
        assert "⏳ Running ProcessAnalyst" in chat.under_way.thinking
        assert "interrupted" in open_chat(chat.id).state.turns[-1].response
        with pytest.raises(InputError, match="under way"):
            open_chat(chat.id).process_message("hello")
        chat.cancel()
        assert turn.result(300)["outcome"] == "cancelled"

    model.respond = respond
    assert chat.process_message("yes")["action"] == "analysis_complete"


def test_a_turn_that_ends_with_the_words_of_an_interrupted_one_has_still_ended(chat):
    words = chat.state.turns[-1].model_copy(update={"linked": "", "ended": False}).response
    chat.request("Say it", [Reply(text=words)])
    assert (chat.state.turns[-1].response, chat.state.turns[-1].outcome) == (words, "done")


def test_what_another_process_did_is_seen_and_exported(drafted, open_chat):
    open_chat(drafted.id).process_message("The value is EUR 50 million")
    assert "compliance" in drafted.context["out_of_date"]
    assert b"EUR 50 million" in drafted.pack_files()["pack.md"]


def test_a_message_that_cannot_be_saved_is_refused_before_it_is_acknowledged(chat, disk):
    heard = []
    disk.room = 0
    with pytest.raises(StorageError):
        chat.process_message("The base rate is 3%", on_thinking=heard.append)
    assert (heard, len(chat.state.turns)) == ([], 1)


@pytest.mark.parametrize("writes", range(1, 6))
def test_a_disk_that_fills_as_a_file_is_replaced_leaves_its_text_and_its_original_alike(chat, disk, writes):
    disk.room = writes
    with suppress(StorageError):
        chat.process_message("", {"teaser.md": TEASER.data.replace(b"42.0", b"47.0")})
    teaser = chat.state.paper("teaser")
    assert ("47.0" in teaser.text) == (b"47.0" in chat.original(teaser))
    assert chat.state.turns[-1].outcome != "done" or "47.0" in teaser.text


def test_a_replaced_or_removed_file_leaves_no_copy(chat):
    chat.process_message("", {"teaser.md": TEASER.data + b"\nMore.\n"})
    chat.edit("Remove it", RemoveFile(name="policy.md"))
    assert len(list((home() / "deals" / chat.id / "files").iterdir())) == len(chat.state.papers) == 5


def test_a_new_deal_whose_first_turn_broke_off_keeps_its_files(open_chat):
    def interrupt(step):
        if "Running" in step:
            raise KeyboardInterrupt

    chat = open_chat()
    with pytest.raises(KeyboardInterrupt):
        chat.process_message("Analyze this", [TEASER], interrupt)
    assert chat.process_message("yes")["action"] == "analysis_complete"
    assert [turn.outcome for turn in chat.state.turns] == ["cancelled", "done"]


def test_an_edit_is_saved_whole_in_one_write(drafted, disk):
    disk.room = 1
    drafted.edit_draft("Executive summary", "We like it.")
    assert (drafted.state.turns[-1].outcome, drafted.state.drafts["Executive summary"].edited) == (
        "done",
        True,
    )


@pytest.mark.parametrize(("played", "outcome"), [(False, "failed"), (True, "done")])
def test_a_prefect_server_that_goes_away_fails_only_a_turn_that_had_not_ended(chat, desk, played, outcome):
    def answer(deal_id):
        if played:
            inline(desk, deal_id)
        raise TieoutError("The Prefect server stopped answering.")

    result = Orchestrator(answer, chat.id).process_message("Analyze the deal")
    assert (result["outcome"], chat.state.analysis is not None) == (outcome, played)
    assert "stopped answering" in result["response"]


def test_a_deleted_deal_does_not_come_back(chat):
    DealFolder(chat.id).delete()
    with pytest.raises(InputError, match="no saved deal"):
        chat.process_message("hello")
    assert list((home() / "deals").iterdir()) == []


@pytest.mark.parametrize(
    ("saved", "problem"), [("{", "is damaged"), (json.dumps({"format": 99}), "later tieout")]
)
def test_a_saved_deal_that_cannot_be_opened_says_why(chat, open_chat, saved, problem):
    (home() / "deals" / chat.id / "context.json").write_text(saved)
    with pytest.raises(InputError, match=problem):
        open_chat(chat.id)


def test_an_id_is_never_a_path(open_chat):
    with pytest.raises(InputError, match="not a deal's id"):
        open_chat("../policies")


def test_two_files_of_one_name_in_one_message_are_both_kept(open_chat):
    chat, rule = open_chat(), "# Lending policy\n\nFor every property loan, the LTV must not exceed {}%.\n"
    chat.process_message("", [Upload("policy.md", rule.format(limit).encode()) for limit in (65, 80)])
    assert [paper.name for paper in chat.state.papers] == ["policy.md", "policy.md (2)"]


def test_a_later_file_replaces_only_an_earlier_edition_of_itself_and_says_so(chat):
    other = chat.process_message(
        "", {"policy.md": "# Shipping policy\n\nNo vessel may be over 15 years old.\n"}
    )
    assert "both are kept" in other["response"]
    edition = chat.process_message("", {"teaser.md": TEASER.data.replace(b"42.0", b"47.0")})
    assert "in place of its earlier edition" in edition["response"]
    assert len(chat.state.papers) == 7
