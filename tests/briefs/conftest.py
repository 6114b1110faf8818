import pytest

from tests.briefs.services import serving
from tieout.briefs.feeds import gdelt, reddit, rss, wikipedia
from tieout.briefs.sec.edgar import Edgar
from tieout.briefs.sources import Sources
from tieout.store import Folder


@pytest.fixture
def services(monkeypatch):
    """With the settings pointing at it, and no waiting between requests."""
    for feed in (gdelt, reddit, rss, wikipedia):
        monkeypatch.setattr(feed, "INTERVAL", 0)
    with serving() as server:
        for name, value in server.settings().items():
            monkeypatch.setenv(f"TIEOUT_{name.upper()}", value)
        yield server


@pytest.fixture
def cache(tmp_path):
    return Folder(tmp_path / "cache")


@pytest.fixture(scope="session")
def mirror(corpus, tmp_path_factory):
    return Edgar(Sources(sec_url=str(corpus / "sec")), Folder(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def awkward(corpus, cache):
    """Real companies whose tags mislead."""
    return Edgar(Sources(sec_url=str(corpus.parent / "faults" / "sec")), cache)
