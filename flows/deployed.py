"""The desk of a deployment's run: its parameters first, then the blocks, then the worker's environment."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from tieout.blocks import ModelBlock, PersonasBlock, StorageBlock, saved_block
from tieout.errors import InputError
from tieout.models import Budget
from tieout.models.daily import DailyCap
from tieout.options import Options, model_of, resolve_options
from tieout.prompts import DEFAULT_PERSONAS
from tieout.settings import default_cache, home
from tieout.store import Store, is_s3, open_store
from tieout.strategy.desk import Desk, open_desk
from tieout.strategy.personas import load_personas


def desk_from_blocks(parameters: Mapping[str, object]) -> Desk:
    """They are read anew for each run."""
    return deployed_desk(
        parameters, saved_block(ModelBlock), saved_block(StorageBlock), saved_block(PersonasBlock)
    )


def deployed_desk(
    parameters: Mapping[str, object], model: ModelBlock, storage: StorageBlock, personas: PersonasBlock
) -> Desk:
    options = lasting(resolve_options(parameters, model.settings_beside(parameters), dict(storage)))
    edited = personas.edited()
    if edited and not parameters.get("personas"):
        options = options.model_copy(update={"personas": ""})
    desk = open_desk(options, edited or load_personas(DEFAULT_PERSONAS), storage.s3())
    standing = lasting(resolve_options(dict(model), dict(storage)))
    ledger = partial(open_store, standing.cache, desk.s3)
    return replace(desk, budget=deployed_budget(parameters, options, standing, ledger))


def deployed_budget(
    parameters: Mapping[str, object], options: Options, standing: Options, ledger: Callable[[], Store]
) -> Budget:
    """A cap among the parameters is the run's own. A `standing` one is that of all the runs in a day."""
    daily = None
    if (standing.max_cost, standing.token_budget) != (None, None):
        daily = DailyCap(ledger(), standing.max_cost, standing.token_budget, model_of(options).seconds)
    max_cost = None if parameters.get("max_cost") is None else options.max_cost
    max_tokens = None if parameters.get("token_budget") is None else options.token_budget
    return Budget(max_cost, max_tokens, within=daily)


def lasting(options: Options) -> Options:
    """A worker starts each run in a scratch folder, and deletes it afterwards."""
    out = options.out if "out" in options.model_fields_set else str(home() / "artifacts")
    places = {"out": out, "cache": options.cache or str(default_cache())}
    for name, place in places.items():
        if not (is_s3(place) or Path(place).expanduser().is_absolute()):
            raise InputError(
                f"A deployment's {name} cannot be the relative path {place!r}.",
                "Give an absolute folder, or s3://BUCKET/PREFIX.",
            )
    return options.model_copy(update=places)
