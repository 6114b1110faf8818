"""Which server is joined, and who is given the password. Every server and proxy here is the test's own."""

import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from prefect import flow
from prefect.settings import get_current_settings, temporary_settings

from tests.replies import F1, F2, NAMES
from tieout.cli.main import main
from tieout.errors import InputError
from tieout.flows import credit_pack, strategy_moves
from tieout.flows.connection import server_settings
from tieout.flows.local_server import dashboard_server, password_file

REMOTE = "http://prefect.invalid/api"
UNSET = {"api.url": None, "api.auth_string": None}


@pytest.fixture
def bystander():
    """A server that answers 404, and lists the address and the credentials of each request."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            heard.append((self.path, self.headers.get("Authorization")))
            self.send_error(404)

        do_GET = do_POST = do_CONNECT = answer  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port, heard
        server.shutdown()


@pytest.mark.parametrize(
    ("url", "named_in", "private", "joined"),
    [
        (REMOTE, "the profile", True, False),
        (REMOTE, "the profile", False, True),
        (REMOTE, "the environment", True, True),
        (REMOTE, ".env", True, True),
        ("http://localhost:4200/api", "the profile", True, True),
        ("http://[::1]:4200/api", "the profile", True, True),
        ("http://localhost.invalid/api", "the profile", True, False),
    ],
)
def test_documents_go_only_to_a_remote_server_that_was_named(
    url, named_in, private, joined, tmp_path, monkeypatch, caplog
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    if named_in == "the environment":
        monkeypatch.setenv("PREFECT_API_URL", url)
    (tmp_path / ".env").write_text(f"PREFECT_API_URL={url}" if named_in == ".env" else "")
    with temporary_settings({"api.url": url, "api.key": "theirs"}), server_settings(private) as is_set:
        api = get_current_settings().api
    assert (is_set, api.url == url, bool(api.key), "a local one is used" not in caplog.text) == (joined,) * 4


@pytest.mark.slow
def test_our_dashboard_has_a_password_that_commands_find_and_give_to_no_other(
    bystander, monkeypatch, tmp_path
):
    other_port, heard = bystander
    monkeypatch.delenv("PREFECT_API_AUTH_STRING", raising=False)
    prune = ["prune", "--older-than", "36500"]
    with temporary_settings({"server.api.port": 0}), dashboard_server() as server:
        url = get_current_settings().api.url
        assert httpx.post(f"{url}/variables/filter", json={}, trust_env=False).status_code == 401
        assert password_file().stat().st_mode & 0o777 == 0o600
        for address in (url, url.replace("127.0.0.1", "localhost")):
            with temporary_settings(UNSET | {"api.url": address}):
                assert main(prune) == 0
        # As if ours had been killed on that port, and its process id used again.
        (tmp_path / f"home/server-{other_port}.pid").write_text(str(server.process.pid))
        with temporary_settings(UNSET | {"api.url": f"http://127.0.0.1:{other_port}/api"}):
            assert main(prune) == 1
    assert {credentials for _, credentials in heard} == {None}


@pytest.mark.slow
@pytest.mark.parametrize("caller", ["command", "Python"])
def test_own_briefs_stay_here_though_the_profile_names_a_remote_server(caller, bystander, model, tmp_path):
    port, heard = bystander
    (tmp_path / "prefect").mkdir()
    (tmp_path / "prefect/profiles.toml").write_text(
        f'active = "team"\n[profiles.team]\nPREFECT_API_URL = "{REMOTE}"\n'
    )
    (tmp_path / "f1.md").write_text(F1, "utf-8")
    (tmp_path / "f2.md").write_text(F2, "utf-8")
    environment = {
        k: v
        for k, v in os.environ.items()
        if not k.upper().startswith("PREFECT_") and "proxy" not in k.lower()
    }
    # Whatever is sent to another machine arrives at the bystander.
    environment |= dict.fromkeys(("http_proxy", "https_proxy"), f"http://127.0.0.1:{port}")
    environment |= {"PREFECT_HOME": "prefect", "TIEOUT_MODEL": "stand-in", "TIEOUT_API_BASE": model.url}
    words = {
        "command": ["-m", "tieout", "moves", "KSTL", "--f1", "f1.md", "--f2", "f2.md"],
        "Python": [
            "-c",
            "from tieout.flows import strategy_moves as run; run('KSTL', None, 'f1.md', 'f2.md')",
        ],
    }[caller]

    done = subprocess.run(
        [sys.executable, *words], cwd=tmp_path, env=environment, capture_output=True, text=True
    )

    assert (done.returncode, heard) == (0, []), done.stderr
    assert done.stderr.count("prefect.invalid") == 1
    with closing(sqlite3.connect(tmp_path / "prefect/prefect.db")) as database:
        assert database.execute("select state_type from flow_run").fetchall() == [("COMPLETED",)]
        assert set(NAMES) <= {name for (name,) in database.execute("select name from task_run")}


def test_a_subflow_of_the_users_own_flow_is_refused_a_remote_server(prefect_server):
    @flow
    def theirs():
        # The parent's own client stays with the test's server.
        with temporary_settings({"api.url": REMOTE}), pytest.raises(InputError, match="PREFECT_API_URL"):
            credit_pack("teaser.md")
        return "refused"

    assert theirs() == "refused"


def test_a_run_with_the_users_thesis_is_private_and_one_on_a_ticker_alone_is_not():
    assert strategy_moves._is_private(("KSTL",), {"thesis": ["Gross margin stays above 70%"]})
    assert not strategy_moves._is_private(("KSTL",), {})
