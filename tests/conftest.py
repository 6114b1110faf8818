import atexit
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tieout.processes import collect_seldom
from tieout.settings import forbid_calls_home

# Before Prefect or boto3 is imported: no test may see the developer's server, profile or account.
for variable in [name for name in os.environ if name.startswith(("PREFECT_", "AWS_"))]:
    del os.environ[variable]
os.environ |= {
    "PREFECT_HOME": tempfile.mkdtemp(prefix="tieout-prefect-"),
    "OLLAMA_API_BASE": "http://127.0.0.1:0",
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}
# For fixtures of a wider scope. Each test has a home of its own.
os.environ["TIEOUT_HOME"] = f"{os.environ['PREFECT_HOME']}/tieout"
atexit.register(shutil.rmtree, os.environ["PREFECT_HOME"], ignore_errors=True)
forbid_calls_home()
collect_seldom()
# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

TESTS = Path(__file__).parent
CORPUS = TESTS.resolve().parents[1] / "shared" / "corpus"
# The folders and modules of `make test-slow`. So is any test that runs the embedded model's real weights.
SLOW = (
    "deployment/",
    "faults/",
    "manual/test_blocks.py",
    "render/test_page.py",
    "ui/test_browser.py",
    "ui/test_command.py",
    "ui/test_proxy.py",
)
SMALL = "local/smollm2-135m"
# In a process of its own, because the tests themselves may reach nothing but loopback.
_FETCH = f"""
from tieout.models.embedded import catalogue, weights
entry = catalogue.choose({SMALL!r})
weights.fetch_tokenizer(entry)
print(weights.fetch_weights(entry, lambda line: None))
"""

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws constants from the modules loaded so far, so its examples would vary with the tests before.
providers._get_local_constants = lambda: providers._local_constants


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the slow tier. Its one test that takes minutes goes first, so that the others run beside it."""
    for item in items:
        place = item.path.relative_to(TESTS).as_posix()
        if place.startswith(SLOW) or {"small_weights", "prefect_server"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.path.name != "test_day.py")


def skip_without(what):
    """Skip on a developer's machine. In CI everything is installed, so a lack is a failure."""
    if os.environ.get("CI"):
        pytest.fail(f"CI lacks {what}")
    pytest.skip(f"needs {what}")


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        skip_without("the corpus of real documents in ../shared/corpus")
    return CORPUS


@pytest.fixture(autouse=True)
def private_settings(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith("TIEOUT_") or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / "home"))
    # Most stand-ins play only an analyst. A test of the reader names one.
    monkeypatch.setenv("TIEOUT_READER", "rules")


@pytest.fixture(scope="session")
def prefect_server():
    """One real server, for flows that run in this process and in its children."""
    from tieout.flows.local_server import signed_in, temporary_server

    with temporary_server() as login, signed_in(login), pytest.MonkeyPatch.context() as patch:
        patch.setenv("PREFECT_API_URL", login.url)
        patch.setenv("PREFECT_API_AUTH_STRING", login.password)
        yield login.url


@pytest.fixture
def bare_server(prefect_server, monkeypatch):
    """A client of the server, for `tieout up`. It has no deployment and no block, whichever tests share it."""
    from prefect.client.orchestration import get_client

    def clear():
        for deployment in client.read_deployments():
            client.delete_deployment(deployment.id)
        for block in client.read_block_documents():
            client.delete_block_document(block.id)

    monkeypatch.setattr(signal, "signal", lambda number, handler: None)
    with get_client(sync_client=True) as client:
        clear()
        yield client
        clear()


@pytest.fixture(scope="session")
def s3_endpoint():
    from moto.server import DomainDispatcherApplication, create_backend_app
    from werkzeug.serving import make_server

    moto, turn = DomainDispatcherApplication(create_backend_app), threading.Lock()

    def one_at_a_time(environ, start_response):
        # moto checks a write's condition and makes it in two steps, where S3 takes one.
        with turn:
            return list(moto(environ, start_response))

    server = make_server("127.0.0.1", 0, one_at_a_time, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()


@pytest.fixture
def bucket(s3_endpoint, monkeypatch):
    """The s3:// address of a new bucket in moto's server."""
    import boto3

    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_endpoint)
    name = f"bucket-{os.urandom(4).hex()}"
    boto3.Session().client("s3").create_bucket(Bucket=name)
    return f"s3://{name}"


@pytest.fixture(scope="session")
def small_weights():
    fetched = subprocess.run([sys.executable, "-c", _FETCH], capture_output=True, text=True)
    if fetched.returncode:
        skip_without(f"the weights of {SMALL}: {fetched.stderr[-300:]}")
    return fetched.stdout.strip()


@pytest.fixture(scope="session")
def encoder_weights():
    fetch = "from tieout.models.encoder import fetch; print(fetch(lambda line: None))"
    fetched = subprocess.run([sys.executable, "-c", fetch], capture_output=True, text=True)
    if fetched.returncode:
        skip_without(f"the embedding model: {fetched.stderr[-300:]}")
    return fetched.stdout.strip()
