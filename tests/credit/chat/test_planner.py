"""What the model that reads a message may do with the analyst's figures."""

import json
from datetime import UTC, datetime

import pytest

from tests.model_server import ModelServer, in_turn
from tieout.credit.chat.actions import Enter
from tieout.credit.chat.planner import plan
from tieout.credit.context import Context
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS


def entering(value):
    return json.dumps({"actions": [{"do": "enter_value", "label": "profit", "value": value}]})


@pytest.mark.parametrize(("typed", "clipped"), [("12 million", "12"), ("12m", "12"), ("-5%", "5%")])
def test_a_value_that_has_lost_its_scale_or_its_sign_is_sent_back(typed, clipped):
    deal = Context(id="", created=datetime.now(UTC))
    with (
        ModelServer(in_turn(entering(clipped), entering(typed))) as server,
        Gateway(ModelSettings(name="stand-in", api_base=server.url)) as gateway,
    ):
        planned = plan(f"They made {typed} in the end", deal, {}, Model(gateway, PROMPTS))
    assert planned.actions == [Enter(label="profit", value=typed)]
