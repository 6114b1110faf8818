"""Types for a flow's parameters that make plain fields in the dashboard's run form."""

from datetime import date
from os import PathLike, fspath
from typing import Annotated, Any

from pydantic import BeforeValidator, Field
from pydantic.json_schema import SkipJsonSchema


def titled(title: str) -> Any:
    """Prefect would put the parameter's name in place of a plain `title`."""
    return Field(json_schema_extra={"title": title})


def _as_text(value: Any) -> Any:
    return fspath(value) if isinstance(value, PathLike) else "" if value is None else value


_BlankIsNone = BeforeValidator(lambda value: None if value == "" else value)

Text = Annotated[str, BeforeValidator(_as_text)]
# The form shows `X | None` as a switch between two types.
Date = Annotated[date | SkipJsonSchema[None], _BlankIsNone]
Number = Annotated[float | SkipJsonSchema[None], _BlankIsNone]
Count = Annotated[int | SkipJsonSchema[None], _BlankIsNone]
Switch = Annotated[bool | SkipJsonSchema[None], _BlankIsNone]

# The fields of every flow that calls a model.
ModelName = Annotated[Text, titled("Model")]
ReaderName = Annotated[Text, titled("Reader")]
Endpoint = Annotated[Text, titled("Endpoint")]
TimeOut = Annotated[Number, titled("Time-out")]
Retries = Annotated[Count, titled("Retries")]
CostCap = Annotated[Number, titled("Cost cap")]
TokenCap = Annotated[Count, titled("Token cap")]
Output = Annotated[Text, titled("Output")]
Cache = Annotated[Text, titled("Cache")]
Afresh = Annotated[Switch, titled("Start afresh")]
SharedBudget = Annotated[Text, titled("Shared budget")]
UseBlocks = Annotated[bool, titled("Use the blocks")]
