"""Signposts from day to day, and the user's own thesis."""

import json
from datetime import date

import pytest

from tests.model_server import Response, prompt_of
from tests.strategy.days import PERSONAS, run_day, scripted
from tests.strategy.reader import reading
from tests.strategy.test_memory import HEADLINE, deciding, with_news
from tieout.briefs import Briefs
from tieout.briefs.records import Period
from tieout.errors import InputError, StorageError
from tieout.models import ModelSettings
from tieout.store import Folder
from tieout.strategy.digest import as_message, gather_digest
from tieout.strategy.signposts.records import Signpost, TrackRecord
from tieout.strategy.signposts.thesis import Thesis, read_thesis
from tieout.strategy.signposts.watch import Watch
from tieout.strategy.stored_run import sources_of
from tieout.watchlist import gather

MARGIN, NO_BAN = "Gross margin stays above 70%", "No new export ban"
BAN = "The government banned exports of the iPhone on Monday."
QUARTERS = [(date(2025, 1, 26), 73), (date(2025, 4, 27), 60.5), (date(2025, 7, 27), 72.4)]


def on(day, reported, earlier=None, moves=None):
    """A day on which so many quarters are known. Gives what is watched, and the analysts' records."""
    periods = tuple(
        Period(
            kind="quarter",
            start=end,
            end=end,
            values={"revenue": 100, "gross_profit": profit},
            label=f"Q{n}",
            filing="10-Q",
        )
        for n, (end, profit) in enumerate(QUARTERS[:reported])
    )
    briefs = Briefs(ticker="X", as_of=day, f1="A brief.", f2="News.", periods=periods, currency="USD")
    watch = Watch(briefs, sources_of(briefs))
    watch.test(*(earlier or ((), ())), [MARGIN, NO_BAN], ())
    return watch.follow(moves or {}), watch.track_records


def margin_above(threshold):
    return Signpost(text="", metric="gross_margin", stays="above", threshold=threshold, by=date(2025, 8, 30))


def test_code_tests_a_figure_when_it_is_filed_and_keeps_each_analysts_record():
    moves = {"m1": ("Bull", "Grow", margin_above("70%")), "m4": ("Bear", "Save", margin_above("55%"))}
    march = on(date(2025, 3, 1), 1, moves=moves)
    assert [each.status for each in march[0]] == ["holding", "unwatched", "open", "open"]

    june = on(date(2025, 6, 1), 2, march, {"m1": moves["m1"]})
    assert [each.status for each in june[0]] == ["broken", "unwatched", "broken", "holding"]
    assert str(june[0][0]) == f"Your thesis: “{MARGIN}” Gross margin in Q1: 60.5% (10-Q)."

    september = on(date(2025, 9, 1), 3, june, {"m1": moves["m1"]})
    assert [each.status for each in september[0]] == ["holding", "unwatched", "broken", "held"]
    records = [TrackRecord(persona="Bear", held=1), TrackRecord(persona="Bull", broken=1)]
    assert september[1] == on(date(2025, 9, 2), 3, september)[1] == records


def test_a_signpost_dated_at_a_quarters_end_waits_for_that_quarter_to_be_filed():
    moves = {"m1": ("Bull", "Grow", margin_above("70%").model_copy(update={"by": date(2025, 4, 30)}))}
    unfiled = on(date(2025, 5, 2), 1, on(date(2025, 3, 1), 1, moves=moves), moves)
    assert unfiled[0][-1].status == "open"
    assert on(date(2025, 6, 1), 2, unfiled, moves)[0][-1].status == "broken"


@pytest.fixture
def watched(model, tmp_path):
    """Runs a day on which the first move's signpost, and the user's, is that there is no ban."""
    settings = ModelSettings(name="stand-in", api_base=model.url)

    def run(number, observations=(), signpost=None, **changes):
        def respond(body):
            if "An investor wrote" in prompt_of(body):
                return json.dumps({"signposts": [signpost or {"text": NO_BAN}]})
            if "Which of them" in prompt_of(body):
                return (
                    observations
                    if isinstance(observations, Response)
                    else json.dumps({"observations": observations})
                )
            if "Keep, revise" in prompt_of(body):
                return deciding()
            first, *others = json.loads(scripted()(body))["moves"]
            return json.dumps(
                {"moves": [first | {"signpost": {"text": NO_BAN, "by": "2026-12-31"}}, *others]}
            )

        model.requests.clear()
        model.respond = reading(respond, watch=False)
        changes = {"personas": PERSONAS[:1], "read": True, "thesis": [NO_BAN]} | changes
        return run_day(Folder(tmp_path), settings, number, **changes)

    return run


def observation(number, quote, verdict="broken"):
    return {"number": number, "passage": "F2.2", "quote": quote, "verdict": verdict}


def test_news_that_breaks_a_signpost_leads_the_page_and_the_digest_and_reopens_the_move(
    watched, model, tmp_path
):
    watched(2)
    watched(3)
    assert not model.requests

    run, page = watched(
        4, [observation(1, "banned exports"), observation(2, "banned exports")], f2=with_news(BAN)
    )
    assert [(each.move_id, each.quote) for each in run.just_broken] == [("", BAN), ("m1", BAN)]
    assert page.split("\n## ")[1].startswith("Broken signposts")
    assert "Its signpost broke" in prompt_of(model.requests[1])
    assert "m1" not in [pick.move_id for pick in run.committee.short_list]
    message = as_message(gather_digest(Folder(tmp_path), {"AAPL": run.as_of}, {}))
    assert message.splitlines()[1].startswith(f"AAPL, broken. Your thesis: “{NO_BAN}”")

    later, _ = watched(5, f2=with_news(BAN))
    assert (len(later.committee.broken), later.just_broken, model.requests) == (2, [], [])


@pytest.mark.parametrize(
    "reply", [[observation(1, "banned exports")], Response(status=401)], ids=["invented", "down"]
)
def test_nothing_breaks_without_a_true_quote_and_the_page_says_that_the_news_was_not_read(watched, reply):
    watched(2)
    run, page = watched(3, reply, f2=with_news(HEADLINE))
    assert (run.committee.broken, "was not held against the signposts" in page) == ([], True)


def test_code_and_not_the_reader_compares_a_figure_in_the_news(watched):
    sentence = "Store sales stay above $5 billion"
    own = {"thesis": [sentence], "signpost": {"text": "", "stays": "above", "threshold": "$5 billion"}}
    watched(2, **own)
    run, _ = watched(
        3, [observation(1, "$4.2 billion", "holds")], f2=with_news("Store sales were $4.2 billion."), **own
    )
    assert [each.signpost.text for each in run.just_broken] == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        f"# My thesis\n\n- {MARGIN}\n- {NO_BAN}\n",
        f"{MARGIN}\r\n{NO_BAN}\r\n{NO_BAN.lower()}.",
        f"I watch these:\n\n1. Gross margin stays\n   above 70%\n2. **{NO_BAN}**",
    ],
)
def test_a_thesis_file_gives_its_sentences(tmp_path, text):
    (tmp_path / "X.txt").write_text(text, "utf-8-sig")
    assert read_thesis([str(tmp_path / "{ticker}.txt")], "X") == [MARGIN, NO_BAN]


def test_a_watchlist_names_a_file_or_gives_the_sentences(tmp_path):
    (tmp_path / "my thesis.md").write_text(MARGIN)
    (tmp_path / "list.yaml").write_text(
        f"- {{ticker: A, thesis: my thesis.md}}\n- {{ticker: B, thesis: [{NO_BAN}]}}"
    )
    entries = gather([], tmp_path / "list.yaml").entries
    assert [read_thesis(each.parameters()["thesis"], "X") for each in entries] == [[MARGIN], [NO_BAN]]
    with pytest.raises(InputError, match="does not exist"):
        read_thesis(["thesis.md"], "X")
    with pytest.raises(InputError, match="limit of 40"):
        read_thesis([f"Plant {n} stays open" for n in range(41)], "X")


def test_what_the_app_added_outlasts_a_new_file_and_a_damaged_thesis_is_never_overwritten(tmp_path):
    thesis = Thesis(Folder(tmp_path), "X")
    thesis.replace_given(["Debt stays low"])
    thesis.add(NO_BAN)
    thesis.replace_given([MARGIN])
    assert thesis.sentences() == [MARGIN, NO_BAN]
    thesis.remove(MARGIN.lower())
    assert thesis.sentences() == [NO_BAN]
    (tmp_path / "X/thesis.json").write_text("{")
    with pytest.raises(StorageError):
        thesis.add(MARGIN)
