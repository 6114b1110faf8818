import json

import pytest

from tests.model_server import ModelServer
from tests.release.stand_ins import respond, sec_mirror
from tieout.cli.main import main


@pytest.fixture
def model(tmp_path, monkeypatch):
    """Both desks on the stand-in and the SEC on a mirror, in a new folder."""
    monkeypatch.chdir(tmp_path)
    with ModelServer(respond) as server:
        for name, value in {
            "MODEL": "stand-in",
            "CREDIT_MODEL": "stand-in",
            "API_BASE": server.url,
            "CREDIT_API_BASE": server.url,
            "RETRIES": "0",
            "FEEDS": "none",
            "SEC_URL": sec_mirror(tmp_path / "sec", "KSTL", "AAPL", "MSFT"),
        }.items():
            monkeypatch.setenv(f"TIEOUT_{name}", value)
        yield server


@pytest.fixture
def printed(capsys):
    """`printed("digest")` is what `tieout digest --json` prints on its first line."""

    def run(*words, exits=0):
        capsys.readouterr()
        code, (out, err) = main([*map(str, words), "--json"]), capsys.readouterr()
        assert code == exits, err
        return json.loads(out.splitlines()[0])

    return run


@pytest.fixture
def client(bare_server):
    return bare_server
