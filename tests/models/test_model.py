import json

import pytest
from pydantic import BaseModel, Field

from tests.model_server import Response, prompt_of
from tieout.errors import InputError
from tieout.models import ContextExceeded, Model, Request, UnfitReply
from tieout.models.schema import strict_schema
from tieout.prompts import PROMPTS


class Part(BaseModel):
    title: str = Field("", max_length=9)


class Whole(BaseModel):
    amount: int
    first: Part = Field(description="The first.")
    others: list[Part | None] = []


FITTING = json.dumps({"amount": 5, "first": {"title": "a"}})


def ask(gateway, **options):
    return Model(gateway, PROMPTS).ask("ping", Whole, max_tokens=50, **options)


def test_a_shape_is_sent_as_a_strict_schema_and_comes_back_as_a_record(scripted):
    gateway, server = scripted(f"Here it is:\n```json\n{FITTING}\n```")
    assert ask(gateway) == Whole(amount=5, first=Part(title="a"))
    sent = server.requests[0]["response_format"]["json_schema"]
    assert sent["strict"]
    assert sent["schema"]["required"] == ["amount", "first", "others"]
    assert sent["schema"]["properties"]["first"] == {"$ref": "#/$defs/Part"}
    assert sent["schema"]["$defs"]["Part"] == {
        "type": "object",
        "properties": {"title": {"type": "string"}},
        "required": ["title"],
        "additionalProperties": False,
    }


def test_a_shape_with_free_keys_is_a_programming_error():
    class Free(BaseModel):
        inputs: dict[str, Part]

    with pytest.raises(TypeError, match="list of objects"):
        strict_schema(Free)


@pytest.mark.parametrize(
    ("first", "told"),
    [
        ("I cannot help with that.", "no JSON object"),
        ('{"amount": 5, "first": {', "Expecting"),
        ('{"amount": "five", "first": {}}', "amount: Input should be a valid integer"),
        (Response(FITTING, finish_reason="length"), "cut off"),
    ],
)
def test_a_reply_that_does_not_fit_is_sent_back_once_with_the_reason(scripted, first, told):
    gateway, server = scripted(first, FITTING)
    assert ask(gateway).amount == 5
    assert told in prompt_of(server.requests[1])


def test_a_second_reply_that_fails_its_check_is_an_error(scripted):
    def refuse(record):
        raise ValueError("There is no such passage.")

    gateway, server = scripted(FITTING)
    with pytest.raises(UnfitReply):
        ask(gateway, check=refuse)
    assert ["no such passage" in prompt_of(body) for body in server.requests] == [False, True]


def test_a_long_source_is_split_with_nothing_cut_or_left_out(scripted):
    model = Model(scripted(context_window=1_000)[0], PROMPTS)
    items = [f"Passage {number}. " * 20 for number in range(50)]
    pieces = model.pieces(items, str, beside=400)
    assert [item for piece in pieces for item in piece] == items
    assert all(model.count_tokens("".join(piece)) <= 600 for piece in pieces)
    with pytest.raises(InputError, match="no room"):
        model.pieces(["word " * 700], str, beside=400)


@pytest.mark.parametrize(("read", "whole"), [(2_050, False), (4_096, False), (5_800, True), (9_000, True)])
def test_a_reply_to_a_prompt_that_the_server_cut_short_is_refused(scripted, read, whole):
    request = Request(system="", user="Revenue rose to 840 million in the year. " * 600, max_tokens=50)
    gateway, _ = scripted(Response("fine", usage=(read, 1)))
    if whole:
        assert gateway.complete(request).text == "fine"
    else:
        with pytest.raises(ContextExceeded, match=f"read only {read:,} tokens"):
            gateway.complete(request)
