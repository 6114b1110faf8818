"""What tieout's blocks share: each has one document, which every deployment reads."""

from typing import Any, TypeVar, cast

from prefect.blocks.core import Block
from prefect.exceptions import ObjectNotFound
from pydantic import BaseModel, ValidationError, model_validator

from tieout.errors import InputError

BLOCK_NAME = "default"
CREDIT_BLOCK_NAME = "credit"
"""The credit desk has a model block of its own."""

B = TypeVar("B", bound=Block)


class Clearable(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_cleared(cls, fields: Any) -> Any:
        """The dashboard saves a field that was emptied as null."""
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if value not in (None, "", {})}


def saved_block(kind: type[B], name: str = BLOCK_NAME) -> B:
    """The block as it is on the server now. If there is none, a blank one."""
    return find_block(kind, name) or kind()


def find_block(kind: type[B], name: str = BLOCK_NAME) -> B | None:
    try:
        return cast(B, kind.load(name))
    except RuntimeError as error:
        if not isinstance(error.__cause__, ValidationError):
            raise
        fault = error.__cause__.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        problem = f"In the block {kind.get_block_type_slug()}/{name}, {field} is wrong: {fault['msg']}."
        raise InputError(problem, "Correct it under Blocks in the dashboard.") from None
    except ValueError as error:
        if not isinstance(error.__cause__, ObjectNotFound):
            raise
        return None
