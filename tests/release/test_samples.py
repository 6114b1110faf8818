"""What each release stored opens whole, through the readers that users meet."""

import json
import shutil
from datetime import UTC, date, datetime
from importlib import import_module
from pathlib import Path

import httpx
import pytest

from tests.model_server import prompt_of
from tests.ui.running import running_app
from tieout.cli.main import main
from tieout.credit.chat.actions import AddLimit
from tieout.documents import parse_document
from tieout.errors import TieoutError
from tieout.flows import credit_chat
from tieout.store import Folder

RELEASES = sorted(Path(__file__).with_name("samples").iterdir())
DAY = "KSTL/2025-03-05"
MOVES = ["moves", "KSTL", "--f2", "typed/news.md", "--personas", "typed/personas.yaml"]
PACK = ["pack", "typed/teaser.md", "typed/terms.csv", "--guidelines", "typed/policy.pdf"]
first_release = pytest.mark.parametrize("upgraded", RELEASES[:1], indirect=True, ids=["0.1.0"])
since_0_2 = pytest.mark.parametrize("upgraded", RELEASES[1:], indirect=True, ids=lambda release: release.name)


@pytest.fixture(autouse=True, params=RELEASES, ids=lambda release: release.name)
def upgraded(request, model, tmp_path):
    """The folder of someone who used that release. `TIEOUT_HOME` is its `home`."""
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def app(model, tmp_path):
    with (
        running_app(model.url, tmp_path / "artifacts") as url,
        httpx.Client(base_url=url, trust_env=False, timeout=120) as client,
    ):
        yield client


def only(pattern):
    [path] = Path().glob(pattern)
    return path


def stored(path):
    return json.loads(Path(path).read_text("utf-8"))


def lost(was, now, place=""):
    """The places at which `now` lacks or changes something. It may add fields, and have a higher format."""
    if isinstance(was, dict) and isinstance(now, dict):
        names = sorted(was.keys() - {"format"})
        return [each for name in names for each in lost(was[name], now.get(name, ...), f"{place}.{name}")]
    if isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        return [each for pair in zip(was, now, strict=True) for each in lost(*pair, place)]
    return [] if was == now else [place]


def test_only_an_added_field_is_no_loss():
    was = {"moves": [{"id": "m1", "note": None}]}
    assert lost(was, {"moves": [{"id": "m1", "note": None, "new": 1}]}) == []
    assert lost(was, {"moves": [{"move_id": "m1"}]}) == [".moves.id", ".moves.note"]
    assert lost(was, {"moves": []}) == [".moves"]


def test_every_record_has_a_format():
    # proofs.json is the plain list that `tieout check --proofs` takes. Its run's format covers it.
    found = [*Path("artifacts").rglob("*.json"), *Path("home").rglob("*.json")]
    records = [path for path in found if path.name != "proofs.json"]
    assert len(records) >= 10
    assert [path for path in records if not isinstance(stored(path).get("format"), int)] == []


@pytest.mark.parametrize("day", [date(2025, 3, 4), date(2025, 3, 5)], ids=str)
def test_a_run_and_its_workpapers_lose_nothing(day, tmp_path):
    from tieout.strategy.archive import Day

    kept, folder = Day(Folder(tmp_path / "artifacts"), "KSTL", day), only(f"artifacts/KSTL/{day}/runs/*")
    stored_run = kept.stored_run(kept.current())
    assert lost(stored(folder / "run.json"), stored_run.run.model_dump(mode="json")) == []
    assert lost(stored(folder / "workpapers.json"), stored_run.papers.model_dump(mode="json")) == []
    assert stored_run.briefs.files() == {
        name: (folder / name).read_bytes() for name in ("f1.md", "f2.md", "f1.png")
    }


def test_the_next_days_analysts_remember_their_moves(prefect_server, model, printed):
    earlier = stored(f"artifacts/{DAY}/run.json")["move_suggestions"]

    run = printed(*MOVES, "--f1", only(f"artifacts/{DAY}/runs/*/f1.md"), "--as-of", "2025-03-06")

    changes = run["committee"]["changes"]
    assert (changes["since"], changes["figures"], changes["events"]) == ("2025-03-05", [], [])
    assert run["warnings"] == []
    shown = "".join(map(prompt_of, model.requests))
    assert [move["title"] for move in earlier if move["title"] not in shown] == []


def test_an_analyst_answers_from_the_stored_briefs_and_moves(prefect_server, model, printed):
    answer = printed("ask", "KSTL", "m5", "What is it resting on?")

    assert (answer["as_of"], answer["persona"], answer["unverified"]) == ("2025-03-05", "Activist", [])
    assert "$840.0 million" in answer["sources"][0]["text"]
    prompt = prompt_of(model.requests[0])
    assert "You press boards to return idle cash." in prompt
    assert "The company should increase share buybacks." in prompt


def test_the_digest_tells_of_both_days(prefect_server, printed):
    [first], [second] = (printed("digest", "KSTL", "--as-of", f"2025-03-0{day}")["tickers"] for day in "45")

    assert (first["trouble"], first["news"], first["to_review"]) == ("partial", "first", 1)
    assert (second["trouble"], second["news"], second["company"]) == (None, "changed", "Kestrel Pumps Inc.")
    assert "$72.0 million" in " ".join(second["highlights"])
    assert len(second["top"]) == 3


def test_the_app_shows_a_run_and_the_answers_given_on_it(app):
    run = stored(f"artifacts/{DAY}/run.json")
    pages = {view: app.get(f"/strategy/{DAY}/{view}").text for view in ("committee", "moves", "ask")}

    assert all(move["title"] in pages["moves"] for move in run["move_suggestions"])
    assert "A rival has closed its foundry" in pages["committee"]
    assert "How large is the company?" in pages["ask"]
    assert "$840.0 million" in pages["ask"]
    for name in run["files"]:
        assert (
            app.get(f"/strategy/{DAY}/file/{name}").content
            == only(f"artifacts/{DAY}/runs/*/{name}").read_bytes()
        )


@since_0_2
def test_a_runs_proofs_still_verify_offline(printed):
    run = only(f"artifacts/{DAY}/runs/*")
    sources = ["--source", run / "f1.md", run / "f2.md"]

    report = printed("check", run / "checked.txt", *sources, "--proofs", run / "proofs.json", exits=3)

    assert {each["text"] for each in report["findings"] if each["verdict"] == "unsupported"} == {
        "$480.0 million"
    }
    assert sum(each["verdict"] == "tied" for each in report["findings"]) >= 6


@since_0_2
def test_the_app_shows_a_thesis_a_payoff_and_a_run_to_retry(app):
    assert "Water utilities keep replacing their pumps." in app.get(f"/strategy/{DAY}/committee").text
    assert "$1.9 million" in app.get(f"/strategy/{DAY}/moves").text
    assert "Retry" in app.get("/strategy/WREN/2025-03-05").text


@since_0_2
def test_a_thesis_loses_nothing():
    from tieout.strategy.signposts.thesis import Thesis

    kept = Thesis(Folder(Path("artifacts").absolute()), "KSTL")
    assert kept.sentences() == ["Water utilities keep replacing their pumps."]


def said(terms):
    """What an entry overruled is now kept apart from the terms that stand."""
    return {(each["name"], each["value"], each["number"], each["citation"]["quote"]) for each in terms}


@first_release
def test_a_deal_of_the_first_format_loses_nothing():
    path = only("home/deals/*/context.json")
    was, now = stored(path), credit_chat(path.parent.name).state.model_dump(mode="json")
    assert lost(was | {"analysis": {}}, now) == []
    assert said(was["analysis"]["terms"]) == said(
        now["analysis"]["terms"] + now["analysis"]["as_read"]["terms"]
    )
    assert lost(was["analysis"] | {"terms": []}, now["analysis"] | {"terms": [], "replaced": []}) == []


@since_0_2
def test_a_deal_loses_nothing():
    path = only("home/deals/*/context.json")
    assert lost(stored(path), credit_chat(path.parent.name).state.model_dump(mode="json")) == []


def test_the_app_shows_a_deal_with_its_uploads_and_exports_its_pack(app):
    deal = f"/deals/{only('home/deals/*').name}"
    assert "Alder Quay Ltd" in app.get("/").text
    for view, words in {
        "conversation": "Ask ProcessAnalyst who the largest tenant is",
        "terms": "EUR 14 million",
        "requirements": "5% fixed",
        "compliance": "70.0%",
        "limits": "60%",
        "structure": "Recommendation",
        "drafts": "69%",
        "log": "Who is the largest tenant?",
    }.items():
        assert words in app.get(f"{deal}/{view}").text, view
    for name in ("teaser.md", "terms.csv", "policy.pdf"):
        original = app.get(f"{deal}/source/now", params={"source": name, "view": "original"})
        assert original.content == Path("typed", name).read_bytes()

    pack = app.get(f"{deal}/download/pack.json").json()
    sections = [(each["name"], each["status"], each["edited"]) for each in pack["sections"]]
    assert sections == [
        ("Summary", "approved", False),
        ("Tenants", "draft", True),
        ("Recommendation", "missing", False),
    ]
    assert "69% [unverified]" in parse_document(app.get(f"{deal}/download/pack.docx").content, "pack.docx")


def test_a_conversation_goes_on_and_keeps_its_past(prefect_server, encoder_weights):
    path = only("home/deals/*/context.json")
    before = stored(path)

    result = credit_chat(path.parent.name).process_message("Proceed")

    assert result["action"] == "section_drafted"
    after = stored(path)
    assert list(after["drafts"]) == ["Summary", "Tenants", "Recommendation"]
    # Approving the user's own text has the reader judge it, where only the rules had.
    if (own := before["drafts"]["Tenants"]).get("checked_by") == "rules":
        before["drafts"]["Tenants"] = {name: own[name] for name in ("words", "edited")}
    past = {name: before[name] for name in ("papers", "entries", "compliance", "drafts", "turns")}
    assert said(before["analysis"]["terms"]) >= said(after["analysis"]["terms"])
    assert lost(past, after | {"turns": after["turns"][:-1]}) == []


def test_corrections_hold_for_a_new_deal_once_the_policy_is_read_anew(prefect_server):
    as_read = [*Path().glob("home/policies/*/limits.json"), *Path().glob("home/policies/*/rules.json")]
    assert as_read
    for path in as_read:
        path.unlink()
    chat = credit_chat()

    chat.process_message("Analyze this deal and check compliance", ["typed/teaser.md", "typed/policy.pdf"])

    limits = {each["criterion"]: each["limit"] for each in chat.context["compliance_checks"]}
    assert "60%" in limits["Loan to value"]
    assert "9%" in limits["Debt yield"]
    assert "Tenor" not in limits


def test_a_pack_loses_nothing():
    from tieout.credit.writing.pack import Pack

    pack = stored("artifacts/teaser/pack.json")
    assert lost(pack, Pack.model_validate(pack).model_dump(mode="json")) == []


def todays_count():
    return only("home/cache/spending/*").rename(f"home/cache/spending/{datetime.now(UTC).date()}.json")


def reserve(tokens, cap):
    from tieout.models import Budget, Usage

    Budget(None, cap, store=Folder(Path("home/cache").absolute()), call_seconds=1).reserve(
        Usage(input_tokens=tokens)
    )


def test_what_was_spent_today_still_counts():
    spent = stored(todays_count())["spent"]
    tokens = spent["input_tokens"] + spent["output_tokens"]
    with pytest.raises(TieoutError, match=f"{tokens:,} of the daily cap"):
        reserve(1, cap=tokens)


def test_saved_blocks_and_deployments_still_load():
    from prefect.blocks.core import Block
    from prefect.flows import load_flow_from_entrypoint

    # Prefect knows a block's class once its module is loaded.
    import_module("tieout.blocks")
    saved = stored("prefect.json")
    for name, fields in saved["blocks"].items():
        block = Block.get_block_class_from_key(name.partition("/")[0]).model_validate(fields)
        assert lost(fields, block.model_dump(mode="json", context={"include_secrets": True})) == [], name
    for name, deployment in saved["deployments"].items():
        flow, parameters = load_flow_from_entrypoint(deployment["entrypoint"]), deployment["parameters"]
        assert not parameters or lost(parameters, flow.validate_parameters(parameters)) == [], name


def from_the_future(path):
    Path(path).write_text(json.dumps(stored(path) | {"format": 999}))
    return Path(path).read_bytes()


@pytest.mark.parametrize(
    ("path", "command"),
    [(f"artifacts/{DAY}/run.json", [*MOVES, "--as-of", "2025-03-05"]), ("artifacts/teaser/pack.json", PACK)],
    ids=["run", "pack"],
)
def test_a_newer_output_is_refused_before_any_call(path, command, prefect_server, model, capsys):
    newer = from_the_future(path)
    assert main(command) in (1, 2)
    assert "Upgrade" in "".join(capsys.readouterr())
    assert (Path(path).read_bytes(), model.requests) == (newer, [])


@pytest.mark.parametrize(
    ("path", "use"),
    [
        (lambda: only("home/deals/*/context.json"), lambda: credit_chat(only("home/deals/*").name)),
        (
            lambda: only("home/policies/**/corrections.json"),
            lambda: credit_chat(only("home/deals/*").name).edit(
                "Add it", AddLimit(words="The LTC must not exceed 70%.")
            ),
        ),
        (todays_count, lambda: reserve(1, cap=10**9)),
    ],
    ids=["deal", "corrections", "spending"],
)
def test_newer_private_state_is_refused_and_left_alone(path, use):
    newer = from_the_future(path := path())
    with pytest.raises(TieoutError, match="Upgrade"):
        use()
    assert path.read_bytes() == newer
