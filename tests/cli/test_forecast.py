import pytest

from tests.model_server import ModelServer
from tieout.cli.forecast import forecast
from tieout.models import ModelSettings
from tieout.prompts import DEFAULT_PERSONAS
from tieout.store import Folder
from tieout.strategy.desk import Desk
from tieout.strategy.personas import load_personas


@pytest.fixture
def server():
    with ModelServer(lambda body: "Never asked.") as server:
        yield server


def test_a_long_watchlist_is_priced_with_its_reader(tmp_path, server):

    def told(tickers, name, read=True):
        model, folder = ModelSettings(name=name, api_base=server.url), Folder(tmp_path)
        desk = Desk(model, load_personas(DEFAULT_PERSONAS), folder, folder, reader=model if read else None)
        return forecast(tickers, desk, 4)

    # 500 analysts, at $2.50 for a million tokens in and $15 out.
    assert "$23.50 to $79.75" in told(100, "openai/gpt-5.4", read=False)
    assert "$57.75 to $130.25" in told(100, "openai/gpt-5.4")
    assert "No price is known" in told(100, "openai/unlisted")
    assert "$" not in told(2, "openai/gpt-5.4")
