"""A Pydantic shape as the JSON schema that providers' strict modes take."""

from functools import cache
from typing import Any

from pydantic import BaseModel

# Strict modes refuse these, or differ on them. Pydantic still enforces them on the reply.
_LEFT_OUT = frozenset(
    {
        "default",
        "title",
        "discriminator",
        "format",
        "pattern",
        "minLength",
        "maxLength",
        "minItems",
        "maxItems",
    }
    | {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
)


@cache
def strict_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """Every field is required, and no other is allowed."""
    return _strict(shape.model_json_schema())


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    if schema.get("additionalProperties"):
        raise TypeError(f"A strict schema has no free keys. Make {schema.get('title')} a list of objects.")
    strict = {key: value for key, value in schema.items() if key not in _LEFT_OUT}
    for key in strict.keys() & {"properties", "$defs"}:
        strict[key] = {name: _strict(each) for name, each in strict[key].items()}
    for key in strict.keys() & {"anyOf", "oneOf"}:
        strict["anyOf"] = [_strict(each) for each in strict.pop(key)]
    if "items" in strict:
        strict["items"] = _strict(strict["items"])
    if "properties" in strict:
        strict |= {"required": list(strict["properties"]), "additionalProperties": False}
    return strict
