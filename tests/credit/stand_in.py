"""A model that answers each of the credit desk's prompts soundly, on any deal: `ModelServer(respond)`."""

from tests.credit import chat_stand_in, reader_stand_in
from tests.model_server import Body, prompt_of

_PROMPTS = {**chat_stand_in.PROMPTS, **reader_stand_in.PROMPTS}


def kind_of(body: Body) -> str:
    return next((kind for kind, words in _PROMPTS.items() if words in prompt_of(body)), "")


def respond(body: Body) -> str:
    kind = kind_of(body)
    return (chat_stand_in if kind in chat_stand_in.PROMPTS else reader_stand_in).respond(
        kind, prompt_of(body)
    )
