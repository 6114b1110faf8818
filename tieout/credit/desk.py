"""The credit desk's own settings. A model that was chosen for public data never receives a deal."""

from collections.abc import Mapping

from tieout.models import ModelSettings
from tieout.options import Options, resolve_options
from tieout.settings import home, setting
from tieout.store import Folder, Store

_OF_THE_MODEL = ("api_base", "api_key", "context_window")


def credit_options(*places: Mapping[str, object]) -> Options:
    """`resolve_options`, with `TIEOUT_CREDIT_MODEL` in the place of `TIEOUT_MODEL`."""
    own = {name: setting(f"credit_{name}") for name in _OF_THE_MODEL}
    places = (*places, own, {"model": setting("credit_model") or "local"})
    options = resolve_options(*places)
    if _served_alike(options.model, setting("model")):
        return options
    unset = [name for name in _OF_THE_MODEL if not any(place.get(name) for place in places)]
    return options.model_copy(update=dict.fromkeys(unset))


def policy_shelf() -> Store:
    """Where each policy's limits are kept, with the user's corrections, for later deals."""
    return Folder(home() / "policies")


def _served_alike(model: str, strategy_model: str | None) -> bool:
    """An endpoint and a key that were set for the other desk's model go only to its provider."""
    ours, theirs = ModelSettings(name=model), ModelSettings(name=strategy_model or "local")
    return not ours.embedded and (theirs.embedded or ours.provider == theirs.provider)
