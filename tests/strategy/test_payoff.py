import json

import pytest

from tests.model_server import in_turn, prompt_of
from tests.replies import QUOTE_F1, RIGHT
from tests.strategy.conftest import assignment_on
from tests.strategy.days import a_move
from tieout.strategy.reduce import draw_up

REVENUE = {"name": "revenue", "sentence": RIGHT, "figure": "$840 million"}


def assumed(name, low, base, high):
    return {"name": name, "what": "A guess", "low": low, "base": base, "high": high}


GAIN, UPKEEP = assumed("gain", "0%", "5%", "10%"), assumed("upkeep", "$1 million", "$2 million", "$4 million")


@pytest.fixture
def sized(analyst, model):
    def work(**changes):
        sizing = {"facts": [REVENUE], "assumptions": [GAIN, UPKEEP], "cost": "upkeep * 4"}
        sizing |= {
            "yearly_effect": "revenue * gain - upkeep",
            "effect_on": "revenue",
            "why_not": "",
        } | changes
        moves = [a_move(level, "Expand", QUOTE_F1) for level in ("low", "medium", "high")]
        model.respond = in_turn(json.dumps({"moves": [moves[0] | {"sizing": sizing}, *moves[1:]]}))
        return draw_up([analyst(context_window=50_000).work()], assignment_on()).run.move_suggestions[0]

    return work


def test_code_computes_the_worst_and_the_best_case_and_sets_them_against_revenue(sized, model):
    move = sized()
    effect = move.payoff.yearly_effect
    assert (effect.low, effect.base, effect.high) == (-4_000_000, 40_000_000, 83_000_000)
    assert (move.payoff.cost.base, move.status, len(model.requests)) == (8_000_000, "ok", 1)
    assert (
        "on revenue, a year: $40 million (from −$4 million to $83 million), or 4.8% of revenue"
        in move.content
    )


def test_a_gain_that_comes_once_is_not_shown_as_yearly(sized):
    move = sized(only_once=True, yearly_effect="revenue * 4 * (1 - gain)")
    assert "on revenue, once: $3.2 billion (from $3 billion to $3.4 billion)" in move.content


def test_a_case_in_which_two_rates_cancel_is_zero(sized):
    rates = [GAIN, assumed("loss", "0%", "5%", "5%")]
    effect = sized(
        assumptions=rates, cost="", yearly_effect="revenue * 4 * (gain - loss)"
    ).payoff.yearly_effect
    assert (effect.low, effect.base, effect.high) == (-168_000_000, 0, 336_000_000)


def test_the_worst_case_of_a_margin_that_may_be_negative_is_at_the_largest_volume(sized):
    volume = assumed("volume", "$100 million", "$200 million", "$500 million")
    rates = [volume, assumed("margin", "-4%", "5%", "10%")]
    effect = sized(assumptions=rates, cost="", yearly_effect="volume * margin").payoff.yearly_effect
    assert (effect.low, effect.base, effect.high) == (-20_000_000, 10_000_000, 50_000_000)


def test_a_move_that_cannot_be_sized_says_why(sized, model):
    move = sized(facts=[], assumptions=[], cost="", yearly_effect="", why_not="Its gain is goodwill.")
    assert ("Not sized: Its gain is goodwill." in move.content, len(model.requests)) == (True, 1)


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"yearly_effect": "revenue + gain"}, "units do not work out"),
        ({"yearly_effect": "revenue * gain / 100"}, "as a fraction already"),
        ({"facts": [REVENUE | {"figure": "€840 million"}]}, "does not give that fact's figure"),
        ({"yearly_effect": "gain"}, "no amount of money"),
        ({"yearly_effect": "revenue * share"}, "not among its inputs"),
        ({"yearly_effect": "__import__('os')"}, "A formula has only"),
        ({"facts": [REVENUE | {"figure": "$840 billion"}]}, "does not give that fact's figure"),
        (
            {"facts": [REVENUE | {"sentence": RIGHT.replace("84", "48"), "figure": "$480 million"}]},
            "does not tie out",
        ),
        ({"assumptions": [GAIN, assumed("upkeep", "$1 million", "$9 million", "$4 million")]}, "not between"),
        ({"assumptions": [GAIN, assumed("upkeep", "1", "$2 million", "$4 million")]}, "not in one unit"),
    ],
)
def test_a_sizing_that_does_not_hold_goes_to_repair_and_shows_no_estimate(sized, model, changes, why):
    payoff = sized(**changes).payoff
    assert (payoff.cost, payoff.yearly_effect, why in payoff.why_not) == (None, None, True)
    assert why in prompt_of(model.requests[1])
