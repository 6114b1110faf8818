"""From one day to the next."""

import json
import shutil
from datetime import date
from functools import partial
from types import SimpleNamespace

import pytest

from tests.model_server import ModelServer, Response, in_turn, prompt_of
from tests.replies import LEVELS, NAMES, levels_asked, persona_in
from tests.strategy.days import F1, F2, PERSONAS, a_move, fact, run_day, scripted
from tieout.briefs import Briefs
from tieout.evidence import Sources
from tieout.evidence.proofs.records import as_proofs
from tieout.models import Model, ModelError, ModelSettings, Reply, Usage
from tieout.prompts import PROMPTS
from tieout.store import Folder
from tieout.strategy.analyst import Analyst, Assignment
from tieout.strategy.archive import latest_before
from tieout.strategy.checking import Checked
from tieout.strategy.draft import Draft
from tieout.strategy.memory.difference import Difference
from tieout.strategy.memory.earlier_move import recheck
from tieout.strategy.review import review_of
from tieout.strategy.stored_run import Workpaper

HEADLINE = "Norway wins the biathlon relay in record time."
RULING = "A court ordered Apple to pay creditors of its term debt early."
COLLAPSE = F1.replace("iPhone revenue rose 13% to $44.6 billion", "iPhone revenue fell 45% to $21.6 billion")
CONTRARIAN, CONSERVATIVE = PERSONAS[3:4], PERSONAS[:1]


def with_news(text):
    """At the top, so that every id after it shifts."""
    return F2.replace("## Trade", f"## News\n\n- {text}\n\n## Trade")


@pytest.fixture(scope="module")
def first_day(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    with ModelServer(scripted()) as server:
        model = ModelSettings(name="stand-in", api_base=server.url)
        run, page = run_day(Folder(folder / "out"), model, 2)
        yield SimpleNamespace(server=server, model=model, out=folder / "out", run=run, page=page)


@pytest.fixture
def server(first_day):
    first_day.server.requests.clear()
    first_day.server.respond = scripted()
    return first_day.server


@pytest.fixture
def next_day(first_day, server, tmp_path):
    """Over a copy of the first day's files."""
    out = Folder(shutil.copytree(first_day.out, tmp_path / "out"))
    return partial(run_day, out, first_day.model)


def move_changes(run, *outcomes):
    return {change.move_id: change for change in run.committee.changes.with_outcome(*outcomes)}


def deciding(moves=(), why="Nothing bears on it.", **decisions):
    listed = [{"level": level, "decision": decisions.get(level, "keep"), "why": why} for level in LEVELS]
    return json.dumps({"decisions": listed, "moves": moves})


def test_a_first_run_has_nothing_to_compare_with(first_day):
    assert first_day.run.committee.changes is None
    assert "no earlier day" in first_day.page


def test_the_same_briefs_carry_every_move_forward_with_no_call(first_day, next_day, server):
    run, page = next_day(20)
    assert not server.requests
    assert run.move_suggestions == first_day.run.move_suggestions
    assert "Nothing has changed since 2026-03-02." in page
    assert "## What changed" not in page


def test_an_irrelevant_headline_changes_no_move_even_if_the_model_writes_all_anew(
    first_day, next_day, server
):
    server.respond = scripted(suffix=" now")
    run, page = next_day(3, f2=with_news(HEADLINE))
    assert run.move_suggestions == first_day.run.move_suggestions
    assert sorted(map(persona_in, server.requests)) == sorted(NAMES)
    assert "Repay term debt" in prompt_of(server.requests[0])
    assert "Spin off Wearables" not in prompt_of(server.requests[0])
    assert f"“{HEADLINE}” (F2" in page

    later, _ = next_day(4, f2=with_news(HEADLINE))
    assert {change.since for change in move_changes(later, "kept").values()} == {date(2026, 3, 2)}


def test_a_collapse_changes_the_move_that_leaned_on_it_and_no_other(next_day, server):
    server.respond = scripted(COLLAPSE, suffix=" now")
    run, page = next_day(3, f1=COLLAPSE)
    assert list(move_changes(run, "new", "revised", "dropped")) == ["m10"]
    assert "fell 45% to $21.6 billion" in move_changes(run, "revised")["m10"].why
    assert f"{fact('iPhone')} | {fact('iPhone', COLLAPSE)}" in page
    assert run.committee.short_list[0].move_id == "m10"


def test_an_analyst_replaces_a_move_by_citing_the_news_and_its_reason_is_tied_out(next_day, server):
    why = "The court has ruled (F2.2), and revenue was $49.0 billion in Q3 FY2025."
    server.respond = in_turn(deciding([a_move("low", "Appeal the ruling", RULING)], why, low="replace"))
    run, page = next_day(3, f2=with_news(RULING), personas=CONSERVATIVE)
    new = move_changes(run, "new")["m1"]
    assert (new.earlier_title, list(move_changes(run, "kept")), len(server.requests)) == (
        "Repay term debt",
        ["m2", "m3"],
        1,
    )
    assert new.why.startswith("The court has ruled (F2: News), and revenue was $49.0 billion [unverified]")
    assert "**In place of:** Repay term debt" in page
    papers = latest_before(next_day.args[0], "AAPL", date(2026, 3, 4))[0].papers
    assert papers.checked(new.why).report.unsupported
    assert next_day(3, f2=with_news(RULING), personas=CONSERVATIVE)[0].committee == run.committee
    assert server.requests[1] == server.requests[0], "a rerun finds its reply in the cache"


def test_a_kept_move_whose_figures_no_longer_hold_is_sent_back_and_then_marked(next_day, server):
    server.respond = in_turn(deciding())
    run, page = next_day(3, f1=COLLAPSE, personas=CONTRARIAN)
    assert [levels_asked(body) for body in server.requests[:2]] == [LEVELS, ["low"]]
    assert [move.status for move in run.move_suggestions] == ["needs_review", "ok", "ok"]
    assert "$44.6 billion [unverified]" in run.move_suggestions[0].content
    assert "What no longer ties out: 13% [unverified], $44.6 billion [unverified]." in page

    again, _ = next_day(4, f1=COLLAPSE, personas=CONTRARIAN)
    assert (again.move_suggestions[0].status, len(server.requests)) == ("needs_review", 3)


def test_a_kept_move_whose_evidence_is_gone_says_so(next_day, server):
    server.respond = in_turn(deciding())
    run, page = next_day(3, f2=F2.replace(fact("Apple Intelligence"), HEADLINE), personas=PERSONAS[1:2])
    assert run.move_suggestions[2].status == "needs_review"
    assert "no longer have evidence that it cited (F2: Competition)" in page


def test_a_fact_in_other_words_leaves_its_move_steady(next_day, server):
    reworded = "On June 28, 2025, term debt was $91.8 billion and cash was $36.3 billion."
    run, _ = next_day(3, f1=F1.replace(fact("Apple held"), reworded), personas=CONSERVATIVE)
    assert not server.requests
    assert f'- F1: "{reworded}"' in run.move_suggestions[0].content


def test_a_fresh_start_shows_no_earlier_move_and_a_plain_rerun_does_not_undo_it(next_day, server):
    server.respond = scripted(suffix=" now")
    run, _ = next_day(3, personas=CONSERVATIVE, fresh=True)
    assert "Repay term debt" not in prompt_of(server.requests[0])
    assert [change.why for change in move_changes(run, "revised").values()] == ["The run started afresh."] * 3
    assert next_day(3, personas=CONSERVATIVE)[0].move_suggestions == run.move_suggestions


def test_memory_follows_a_persona_to_another_seat_and_not_through_a_change(next_day, server):
    changed = PERSONAS[0].model_copy(update={"system_prompt": "You fear debt."})
    run, page = next_day(3, personas=(PERSONAS[3], changed))
    assert list(map(persona_in, server.requests)) == ["Conservative Strategist"]
    assert (list(move_changes(run, "kept")), list(move_changes(run, "new"))) == (
        ["m1", "m2", "m3"],
        ["m4", "m5", "m6"],
    )
    assert len(move_changes(run, "dropped")) == 12
    assert "The persona was changed." in page


def test_an_analyst_that_fails_leaves_its_moves_missing_and_not_dropped(next_day, server):
    server.respond = in_turn(Response(status=500))
    run, page = next_day(3, f2=with_news(HEADLINE))
    assert (run.status, run.committee.changes.moves) == ("failed", [])
    assert "**Missing:** [m1](m1.md), [m2](m2.md)" in page
    assert next_day(4)[0].committee.changes.since == date(2026, 3, 2)


@pytest.mark.parametrize("name", ["run.json", "runs/*/workpapers.json", "runs/*/f1.md"])
def test_a_damaged_earlier_run_is_passed_over_with_a_warning(next_day, tmp_path, name):
    [path] = (tmp_path / "out/AAPL/2026-03-02").glob(name)
    path.write_bytes(path.read_bytes()[:200])
    run, page = next_day(3, personas=CONSERVATIVE)
    assert (run.status, run.committee.changes) == ("complete", None)
    assert "The run of 2026-03-02 cannot be read" in page


def test_a_later_day_is_not_remembered(next_day):
    assert next_day(1, personas=CONSERVATIVE)[0].committee.changes is None


def test_another_model_is_shown_the_moves_and_may_change_them(first_day, next_day, server, tmp_path):
    server.respond = scripted(suffix=" now")
    other = first_day.model.model_copy(update={"name": "another"})
    run, _ = run_day(*next_day.args[:1], other, 3, personas=CONSERVATIVE)
    assert "Repay term debt" in prompt_of(server.requests[0])
    assert list(move_changes(run, "revised")) == ["m1", "m2", "m3"]


class SmallModel:
    """The first day's model, taken for the embedded one."""

    context_window = 8192

    def __init__(self, model, reply):
        self.model, self.reply, self.requests = (
            SimpleNamespace(embedded=True, label="small", identity=model.identity),
            reply,
            [],
        )

    def count_tokens(self, text):
        return len(text) // 4

    def complete(self, request, on_text=None):
        self.requests.append(request)
        return Reply(text=self.reply, usage=Usage())


def small_analysts(first_day, tmp_path, gateway, f1=F1, f2=F2):
    briefs = Briefs(ticker="AAPL", company="Apple Inc.", as_of=date(2026, 3, 3), f1=f1, f2=f2)
    earlier, _ = latest_before(Folder(first_day.out), "AAPL", briefs.as_of)
    assignment = Assignment(briefs, Model(gateway, PROMPTS), False, PERSONAS, earlier)
    return [analyst for persona in PERSONAS if (analyst := Analyst(persona, assignment)).missing]


def test_a_small_model_is_asked_only_about_moves_that_the_news_bears_on(first_day, tmp_path):
    gateway = SmallModel(first_day.model, "Keep, because the ruling calls for the same.")
    assert not small_analysts(first_day, tmp_path, gateway, f2=with_news(HEADLINE))

    [analyst] = small_analysts(first_day, tmp_path, gateway, f2=with_news(RULING))
    work = analyst.work()
    [request] = gateway.requests
    assert request.grammar.startswith('root ::= move | "Keep, because" clause\n')
    assert f"Facts:\n{RULING}\n" in request.user
    assert (len(work.reviews), work.decisions["low"].why) == (3, "The ruling calls for the same.")


def test_a_small_model_cannot_keep_a_move_whose_figures_no_longer_hold(first_day, tmp_path):
    gateway = SmallModel(first_day.model, "")
    with pytest.raises(ModelError):
        small_analysts(first_day, tmp_path, gateway, f1=COLLAPSE)[-1].work()
    assert "Keep, because" not in gateway.requests[0].grammar
    assert "$44.6 billion" not in gateway.requests[0].user


def test_a_figure_that_was_computed_from_a_restated_one_lapses_with_it():
    table = "| Item | Q1 | Q2 |\n|---|---|---|\n| Revenue | $70 million | ${} million |\n"
    before, after = (Sources({"F1": table.format(each)}) for each in (80, 95))
    text = "Revenue in Q2 was $80 million. That is $320 million a year."
    stated = {"basis": "stated", "passage": before.passages[-1].id, "quote": "$80 million"}
    computed = {"basis": "computed", "formula": "a * 4", "inputs": {"a": {"start": text.index("$80")}}}
    proofs = [
        {"text": words, "start": text.index(words), **fields}
        for words, fields in (("$80 million", stated), ("$320 million", computed))
    ]
    draft = Draft(level="low", title="Grow", paragraphs=(text,))
    checked = Checked(parts=tuple(draft.parts), report=before.verify(text, as_proofs(proofs, "proofs")))
    paper = Workpaper.of(review_of(draft, checked, before))
    assert [each.verdict for each in paper.findings] == ["tied", "derived"]
    move = recheck("m1", paper, date(2026, 3, 2), after, Difference(before.passages, after.passages))
    assert [each.verdict for each in move.review.findings] == ["unsupported", "unsupported"]
