import json

import pytest

from tests.briefs.conftest import services  # noqa: F401
from tieout.cli.main import main


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_ticker_is_enough_and_the_next_day_fetches_no_filing_again(
    prefect_server,
    services,  # noqa: F811
    corpus,
    tmp_path,
    capsys,
):
    services.mirror = corpus / "sec"
    assert main(["brief", "aapl", "--as-of", "2025-11-01", "--feeds", "sec,polymarket", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["company"], printed["cik"], printed["currency"]) == ("Apple Inc.", 320193, "USD")
    assert [period["kind"] for period in printed["periods"]] == ["year"] * 5 + ["quarter"] * 8
    assert printed["periods"][0]["values"]["revenue"] == 416_161_000_000
    assert [(feed["name"], feed["status"]) for feed in printed["feeds"]] == [
        ("sec", "ok"),
        ("polymarket", "skipped"),
    ]

    first, second = (tmp_path / "artifacts" / "AAPL" / day for day in ("2025-11-01", "2025-11-02"))
    second.mkdir()
    (second / "run.json").write_text("{}")
    assert main(["brief", "AAPL", "--as-of", "2025-11-02", "--feeds", "sec,polymarket"]) == 0
    assert str(second / "briefs") in capsys.readouterr().out
    for name in ("f1.md", "f2.md", "f1.png"):
        assert (first / name).read_bytes() == (second / "briefs" / name).read_bytes()
    assert len(services.asked("aapl-20240928.htm")) == 1


@pytest.mark.parametrize(
    ("words", "fix"),
    [
        (["APPL"], "Did you mean AAPL"),
        (["0700.HK"], "--f1"),
        (["AAPL", "--as-of", "2999-01-01"], "today or an earlier day"),
        (["AAPL", "--as-of", "5 March"], "YYYY-MM-DD"),
        (["AAPL", "--feeds", "sec,twitter"], "Choose among"),
        (["AAPL", "--notes", "thesis.md"], "Check the path"),
    ],
)
def test_bad_input_exits_2_with_the_fix(corpus, monkeypatch, capsys, tmp_path, words, fix):
    monkeypatch.setenv("TIEOUT_SEC_URL", str(corpus / "sec"))
    assert main(["brief", *words]) == 2
    assert fix in capsys.readouterr().err
    assert not (tmp_path / "artifacts").exists()


def test_peers_are_compared_and_one_with_no_figures_is_named(
    prefect_server, corpus, monkeypatch, tmp_path, capsys
):
    monkeypatch.setenv("TIEOUT_SEC_URL", str(corpus / "sec"))
    assert (
        main(["brief", "SNOW", "--as-of", "2025-09-01", "--feeds", "none", "--peers", "googl,MSFT", "snow"])
        == 0
    )
    table = (
        (tmp_path / "artifacts/SNOW/2025-09-01/f1.md").read_text().partition("## Peers")[2].partition("##")[0]
    )
    assert (table.count("(SNOW)"), table.count("(GOOGL) | 2025-06-30")) == (1, 1)
    assert "The peer MSFT is left out" in capsys.readouterr().err
    assert main(["brief", "SNOW", "--peers", "GOOOGL"]) == 2
    assert "Did you mean GOOGL" in capsys.readouterr().err


def test_the_live_sec_is_not_asked_without_a_contact(capsys):
    assert main(["brief", "AAPL"]) == 2
    assert "TIEOUT_SEC_CONTACT" in capsys.readouterr().err
