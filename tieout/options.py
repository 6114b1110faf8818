"""The settings of a job that calls a model, each taken from the first place that gives it."""

from collections.abc import Mapping

from pydantic import ConfigDict, Field, SecretStr, ValidationError

from tieout.caps import Dollars, Tokens
from tieout.errors import InputError
from tieout.models import ModelSettings
from tieout.record import Record
from tieout.settings import setting


class Options(Record):
    model_config = ConfigDict(allow_inf_nan=False, str_strip_whitespace=True)

    model: str = "local"
    api_base: str | None = Field(None, repr=False)
    api_key: SecretStr | None = None
    timeout: float | None = Field(None, gt=0, le=86_400)
    retries: int = Field(3, ge=0)
    temperature: float | None = Field(None, ge=0, le=2)
    context_window: Tokens | None = Field(None, gt=0)
    max_cost: Dollars | None = None
    token_budget: Tokens | None = None
    personas: str = ""
    out: str = "artifacts"
    cache: str = ""
    fresh: bool = False
    debate: bool = False


def resolve_options(*places: Mapping[str, object]) -> Options:
    """The environment comes after all of `places`. None and blank text give nothing."""
    environment = {name: setting(name) for name in Options.model_fields}
    given = {
        name: value
        for place in reversed((*places, environment))
        for name, value in place.items()
        if name in Options.model_fields and value is not None and value != ""
    }
    try:
        return Options.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        where = (
            f"TIEOUT_{name.upper()}" if given[name] == environment[name] else f"--{name.replace('_', '-')}"
        )
        raise InputError(f"{where} cannot be {given[name]!r}.", f"{fault['msg']}.") from None


def model_of(options: Options) -> ModelSettings:
    return ModelSettings(name=options.model, **options.model_dump(include=set(ModelSettings.model_fields)))
