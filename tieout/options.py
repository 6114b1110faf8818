"""The settings of a job that calls a model, each taken from the first place that gives it."""

from collections.abc import Mapping

from pydantic import ConfigDict, Field, SecretStr, ValidationError

from tieout.caps import Dollars, Tokens
from tieout.errors import InputError
from tieout.models import ModelSettings
from tieout.models.providers import provider_of
from tieout.record import Record
from tieout.settings import setting

RULES = "rules"
"""The reader that is no model."""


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
    reader: str = ""
    reader_api_base: str | None = Field(None, repr=False)
    reader_api_key: SecretStr | None = None
    reader_context_window: Tokens | None = Field(None, gt=0)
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


def reader_of(options: Options) -> ModelSettings | None:
    """The model that checks the strategy desk's texts: by default the one that writes them. None is the rules."""
    writer = model_of(options)
    if options.reader.lower() == RULES or (writer.embedded and not options.reader):
        return None
    name = options.reader or writer.name
    if ModelSettings(name=name).embedded:
        raise InputError(
            "The embedded model is too small to be a reader.", "Give --reader a hosted one, or rules."
        )
    fields, named = ("api_base", "api_key", "context_window"), setting("reader") or RULES
    is_its_own = options.reader and (named.lower() == RULES or provider_of(named) == provider_of(name))
    own = {field: getattr(options, f"reader_{field}") if is_its_own else None for field in fields}
    if not own["api_base"] and _served_alike(name, writer):
        own = {field: value or getattr(writer, field) for field, value in own.items()}
    temperature = writer.temperature if name == writer.name else None
    return ModelSettings(
        name=name, timeout=writer.timeout, retries=writer.retries, temperature=temperature, **own
    )


def _served_alike(reader: str, writer: ModelSettings) -> bool:
    """Whether the general endpoint and key can be meant for the reader."""
    meant_for = ModelSettings(name=setting("model") or "local") if writer.embedded else writer
    provider = provider_of(reader)
    # A name that says nothing of its provider is sent to the endpoint. Without one, LiteLLM would guess.
    at_the_endpoint = provider == reader and bool(writer.api_base)
    return at_the_endpoint or meant_for.embedded or provider == provider_of(meant_for.name)
