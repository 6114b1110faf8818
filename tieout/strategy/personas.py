"""Personas, and the file that lists them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import ConfigDict, Field, StringConstraints, ValidationError, field_validator

from tieout.documents.files import as_text, read_bytes
from tieout.documents.structured import named_fields, parse_structured
from tieout.errors import InputError
from tieout.markdown import printable
from tieout.record import Record

MOST_BYTES = 1_000_000
_SHAPE = "Write a YAML or JSON list in which each persona has a name and a system_prompt."


class Persona(Record):
    """A way of looking at a company."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: Annotated[str, StringConstraints(strip_whitespace=True, max_length=80)] = Field(
        "", title="Id", description="Left blank, it is analyst_1, analyst_2 and so on."
    )
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)] = Field(
        title="Name"
    )
    system_prompt: Annotated[str, StringConstraints(pattern=r"\S")] = Field(
        title="Prompt", description="Who this analyst is and what they look at. The model gets it verbatim."
    )
    themes: tuple[str, ...] = Field(
        (),
        max_length=3,
        title="Themes",
        description="Optional: words that find a small model the facts for its low-, medium- and high-risk move.",
    )
    levers: tuple[str, ...] = Field(
        (),
        max_length=3,
        title="Levers",
        description="Optional: for each theme, the actions to suggest to a small model, between commas.",
    )

    @property
    def outlook(self) -> dict[str, object]:
        """What makes it the same analyst from day to day."""
        return self.model_dump(exclude={"id", "levers"})

    @field_validator("id", "name")
    @classmethod
    def _on_one_line(cls, text: str) -> str:
        return printable(text)


def seat(personas: Sequence[Persona], origin: str) -> tuple[Persona, ...]:
    """Give each persona an id, and make sure that no two can be mistaken for each other."""
    if not personas:
        raise InputError(f"{origin} lists no personas.", _SHAPE)
    seated = tuple(
        persona.model_copy(update={"id": persona.id or f"analyst_{position}"})
        for position, persona in enumerate(personas, 1)
    )
    for field in ("id", "name"):
        [(value, count)] = Counter(getattr(persona, field) for persona in seated).most_common(1)
        if count > 1:
            raise InputError(
                f"{origin} has {count} personas with the {field} {value!r}.", "Give each its own."
            )
    return seated


def load_personas(path: Path) -> tuple[Persona, ...]:
    data = read_bytes(path, MOST_BYTES)
    if len(data) > MOST_BYTES:
        raise InputError(f"{path} is over 1 MB, the limit for a personas file.", _SHAPE)
    listed = parse_structured(as_text(data, str(path)), str(path), _SHAPE)
    if isinstance(listed, dict) and set(named_fields(listed)) == {"personas"}:
        listed = named_fields(listed)["personas"]
    if not isinstance(listed, list | None):
        raise InputError(f"{path} is not a list of personas.", _SHAPE)
    return seat([_persona(item, n, path) for n, item in enumerate(listed or [], 1)], str(path))


def _persona(item: object, position: int, path: Path) -> Persona:
    if not isinstance(item, dict):
        raise InputError(f"{path}: persona {position} has no fields.", _SHAPE)
    try:
        fields = named_fields(item)
        return Persona.model_validate({key: value for key, value in fields.items() if value is not None})
    except ValidationError as error:
        faults = "; ".join(
            f"{''.join(map(str, fault['loc'][:1])) or 'a name'} {_plainly(fault['type'], fault['msg'])}"
            for fault in error.errors()
        )
        raise InputError(f"{path}: in persona {position}, {faults}.", _SHAPE) from error


def _plainly(kind: str, message: str) -> str:
    known = {
        "missing": "is missing",
        "extra_forbidden": "is not a field of a persona",
        "string_too_short": "is blank",
        "string_pattern_mismatch": "is blank",
        "string_type": "must be text",
        "tuple_type": "must be a list",
    }
    return known.get(kind, f"is wrong ({message})")
