"""The stored samples, clicked through with no model."""

import httpx
import lxml.html
import pytest

from tests.manual.pages import ROOT
from tests.model_server import ModelServer
from tests.ui.running import running_app
from tieout.settings import home


@pytest.fixture
def client(tmp_path):
    with (
        ModelServer(lambda body: "Never asked.") as model,
        running_app(model.url, tmp_path / "out") as url,
        httpx.Client(base_url=url, trust_env=False, timeout=120) as client,
    ):
        yield client
    assert model.requests == []
    assert [path for folder in (home(), tmp_path / "out") for path in folder.rglob("*.json")] == []


def visit(client, address):
    return lxml.html.fromstring(client.get(address).raise_for_status().text)


@pytest.mark.parametrize(("desk", "words"), [("/", "Veldmark"), ("/strategy", "Apple")])
def test_each_desk_offers_a_labelled_sample_whose_tabs_sources_and_files_open(client, desk, words):
    [offered] = visit(client, desk).xpath("//a[starts-with(., 'Open the sample')]/@href")
    here, first = offered.removesuffix("/drafts"), visit(client, offered)
    for tab in first.xpath("//nav[@class='tabs']/a/@href"):
        page = visit(client, tab)
        assert "A stored sample" in page.get_element_by_id("sample").text_content()
        assert not page.xpath("//*[@id='content']//form[not(ancestor::fieldset[@disabled])]")
        links = page.xpath("//*[@id='content']//a[starts-with(@href, '/')]/@href")
        assert [each for each in links if not each.startswith(here)] == []
        for source in [each for each in links if "/source/" in each][:3]:
            assert visit(client, source).text_content().strip()
    assert words in first.text_content()
    files = first.xpath("//header//a[contains(@href, '/download/') or contains(@href, '/file/')]/@href")
    assert files
    assert all(client.get(each).raise_for_status().content for each in files)


def test_the_sample_deal_cannot_be_changed_or_deleted(client):
    for action in ("message", "limit", "delete"):
        assert client.post(f"/deals/sample/{action}", data={"text": "Proceed"}).is_client_error


def test_the_samples_name_no_machine():
    files = [path for path in (ROOT / "examples").glob("*/output/*") if path.suffix not in (".docx", ".xlsx")]
    assert len(files) > 20
    assert [path for path in files for words in (b"/tmp/", b"127.0.0.1") if words in path.read_bytes()] == []
