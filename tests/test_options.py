import pytest

from tieout.errors import InputError
from tieout.options import resolve_options
from tieout.ticker import normal_ticker


def test_a_setting_comes_from_the_first_place_that_gives_it(monkeypatch):
    for name, value in {"MODEL": "environment", "RETRIES": "7", "TIMEOUT": "9", "OUT": " "}.items():
        monkeypatch.setenv(f"TIEOUT_{name}", value)
    options = resolve_options({"model": "", "retries": 0}, {"model": "block", "retries": 5, "timeout": None})
    assert (options.model, options.retries, options.timeout, options.out) == ("block", 0, 9, "artifacts")


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("TIEOUT_MAX_COST", "lots")
    with pytest.raises(InputError, match="TIEOUT_MAX_COST cannot be 'lots'"):
        resolve_options({})


@pytest.mark.parametrize("tokens", ["200000", "200,000", "200.000", "200 000"])
def test_caps_are_read_as_people_type_them(tokens):
    options = resolve_options({"max_cost": "$1.50", "token_budget": tokens})
    assert (options.max_cost, options.token_budget) == (1.5, 200_000)


@pytest.mark.parametrize(
    ("typed", "ticker"),
    [(" aapl", "AAPL"), ("brk/b", "BRK.B"), ("BRK-B", "BRK.B"), ("$nvda", "NVDA"), ("0700.hk", "0700.HK")],
)
def test_a_ticker_has_one_spelling(typed, ticker):
    assert normal_ticker(typed) == ticker


@pytest.mark.parametrize("typed", ["", "..", "../x", "A/../B", "A\\B", "AAPL\nX", "A" * 40, "Apple Inc"])
def test_what_is_no_ticker_is_refused(typed):
    with pytest.raises(InputError):
        normal_ticker(typed)
