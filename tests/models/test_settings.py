import pytest

from tests.model_server import ModelServer
from tieout.errors import InputError
from tieout.models import ModelSettings, hint_for_stronger_model
from tieout.models.embedded.catalogue import DEFAULT


def test_no_name_means_the_embedded_model_under_its_true_name():
    assert ModelSettings(name=" ") == ModelSettings()
    assert (ModelSettings().embedded, ModelSettings().provider) == (True, "local")
    assert ModelSettings().identity == ModelSettings(name=f"local/{DEFAULT}").identity
    assert ModelSettings(name="local/granite").label == "ibm-granite/granite-3.3-2b-instruct"
    assert ModelSettings().seconds > 10 * ModelSettings(name="gpt-4o").seconds
    assert not ModelSettings(name="localai/phi").embedded


@pytest.mark.parametrize(
    ("settings", "provider"),
    [
        ({"name": "gpt-4o"}, "openai"),
        ({"name": "claude-sonnet-4-5"}, "anthropic"),
        ({"name": "groq/openai/gpt-oss-120b"}, "groq"),
        ({"name": "mine", "api_base": "https://ana:pw@llm.example:8443/v1"}, "llm.example:8443"),
    ],
)
def test_the_provider_is_whoever_serves_the_calls(settings, provider):
    assert ModelSettings(**settings).provider == provider


def test_identity_changes_with_what_shapes_a_reply_and_nothing_else(monkeypatch):
    plain = ModelSettings(name="gpt-4o").identity
    assert ModelSettings(name="gpt-4o", api_key="k", timeout=5, retries=0).identity == plain
    for change in ({"temperature": 0}, {"context_window": 9}, {"api_base": "http://a.example"}):
        assert ModelSettings(name="gpt-4o", **change).identity != plain
    monkeypatch.setenv("OPENAI_BASE_URL", "http://b.example")
    assert ModelSettings(name="gpt-4o").identity != plain


def test_identity_follows_a_replaced_file(tmp_path):
    file = tmp_path / "mine.gguf"
    file.write_bytes(b"GGUF")
    before = ModelSettings(name=f"local/{file}").identity
    file.write_bytes(b"GGUF, but newer")
    assert ModelSettings(name=f"local/{file}").identity != before


def test_no_view_of_a_model_holds_a_secret():
    model = ModelSettings(
        name="mine", api_key="SECRET", api_base="https://ana:SECRET@llm.example/v1?key=SECRET"
    )
    assert "SECRET" not in f"{model} {model!r} {model.identity} {model.model_dump_json()} {model.provider}"


@pytest.mark.parametrize(
    "base", ["localhost:8000", "ftp://a.example", "http://", "http://a:SECRET/b@c", "http://["]
)
def test_an_address_that_is_not_one_is_bad_input(base):
    with pytest.raises(InputError, match="--api-base") as caught:
        ModelSettings(name="mine", api_base=base)
    assert "SECRET" not in str(caught.value)


def test_a_provider_key_earns_a_hint_and_nothing_more(monkeypatch):
    assert "name a hosted model" in hint_for_stronger_model()
    monkeypatch.setenv("OPENAI_API_KEY", "SECRET")
    assert "--model openai/" in hint_for_stronger_model()
    assert "SECRET" not in hint_for_stronger_model()
    assert ModelSettings().embedded


def test_an_ollama_server_at_hand_earns_the_flag_for_its_largest_model(monkeypatch):
    with ModelServer(lambda body: "") as server:
        server.pages["/api/tags"] = {"models": [{"name": "tiny", "size": 1}, {"name": "big:70b", "size": 40}]}
        monkeypatch.setenv("OLLAMA_API_BASE", server.url.removesuffix("/v1"))
        assert "--model ollama/big:70b" in hint_for_stronger_model()
