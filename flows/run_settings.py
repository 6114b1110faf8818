"""A run's settings: its parameters first, then the blocks if it goes by them, then the environment.

Blocks bring the AWS libraries with them, so only a run that goes by them loads them.
"""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from tieout.credit.desk import credit_options
from tieout.errors import InputError
from tieout.models.budget import Budget, find_budget, start_budget
from tieout.models.redaction import public_address
from tieout.options import Options, model_of, reader_of, resolve_options
from tieout.prompts import DEFAULT_PERSONAS
from tieout.settings import default_cache, home
from tieout.store import is_s3, open_store
from tieout.strategy.desk import Desk, open_desk
from tieout.strategy.personas import load_personas

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client
    from prefect.blocks.core import Block

    from tieout.blocks import FeedsBlock, ModelBlock, StorageBlock

B = TypeVar("B", bound="Block")
DeskName = Literal["strategy", "credit"]

_OF_THE_CALLS = ("model", "api_base", "timeout", "retries", "fresh")


def parameters_for(desk: DeskName, options: Options) -> dict[str, Any]:
    """A command's options for its model calls, as its flows' parameters. They all share one budget."""
    parameters = options.model_dump(include={*_OF_THE_CALLS, *["reader"] * (desk == "strategy")})
    # Prefect stores and shows parameters, so an address with a secret in it goes by the environment.
    if options.api_base and options.api_base.rstrip("/") != public_address(options.api_base):
        os.environ[f"TIEOUT_{'CREDIT_' * (desk == 'credit')}API_BASE"] = parameters.pop("api_base")
    return parameters | {"budget": start_budget(options.max_cost, options.token_budget)}


class RunSettings:
    """The blocks are read anew for each run."""

    def __init__(self, desk: DeskName, parameters: Mapping[str, Any], unsaved: Sequence[Any] = ()) -> None:
        """`unsaved` blocks take the place of the saved ones of their type."""
        self._unsaved = {type(block): block for block in unsaved}
        self.desk_name = desk
        self._parameters = parameters
        self._resolve = credit_options if desk == "credit" else resolve_options
        self._model_block: ModelBlock | None = None
        self.storage_block: StorageBlock | None = None
        if parameters.get("blocks"):
            from tieout import blocks

            name = [blocks.CREDIT_BLOCK_NAME] if desk == "credit" else []
            self._model_block = self._block(blocks.ModelBlock, *name)
            self.storage_block = self._block(blocks.StorageBlock)
            own = self._model_block.settings_beside(parameters)
            self.options = lasting(self._resolve(parameters, own, dict(self.storage_block)))
        else:
            self.options = self._resolve(parameters)
        self.model = model_of(self.options)
        self.reader = reader_of(self.options) if desk == "strategy" else None

    @cached_property
    def s3(self) -> "S3Client | None":
        return self.storage_block.s3() if self.storage_block else None

    def feeds_block(self) -> "FeedsBlock | None":
        if not self._model_block:
            return None
        from tieout.blocks import FeedsBlock

        return self._block(FeedsBlock)

    def strategy_desk(self) -> Desk:
        options, edited = self.options, None
        if self._model_block:
            from tieout.blocks import PersonasBlock

            edited = self._block(PersonasBlock).edited()
        if edited and not self._parameters.get("personas"):
            options = options.model_copy(update={"personas": ""})
        return open_desk(options, edited or load_personas(DEFAULT_PERSONAS), self.s3)

    @cached_property
    def budget(self) -> str:
        """The key of the run's budget. Inside a shared or a daily one, only its parameters give it caps of its own."""
        shared = self._parameters.get("budget") or ""
        cost, tokens = self.options.max_cost, self.options.token_budget
        if find_budget(shared, 0) or self._model_block:
            cost = None if self._parameters.get("max_cost") is None else cost
            tokens = None if self._parameters.get("token_budget") is None else tokens
        return start_budget(cost, tokens, within=shared)

    def limit(self) -> Budget | None:
        return find_budget(self.budget, self.model.seconds, within=self._daily_cap)

    def for_subflows(self) -> dict[str, Any]:
        """The parameters with which a subflow calls the same model, within the same caps."""
        given = {name: self._parameters.get(name) for name in (*_OF_THE_CALLS, "reader", "blocks")}
        return given | {"model": self.options.model, "budget": self.budget}

    def _block(self, kind: "type[B]", *name: str) -> "B":
        from tieout.blocks import saved_block

        return self._unsaved.get(kind) or saved_block(kind, *name)

    @cached_property
    def _daily_cap(self) -> Budget | None:
        if not (self._model_block and self.storage_block):
            return None
        standing = lasting(self._resolve(dict(self._model_block), dict(self.storage_block)))
        if (standing.max_cost, standing.token_budget) == (None, None):
            return None
        place = standing.cache.rstrip("/") + "/credit" * (self.desk_name == "credit")
        return Budget(
            standing.max_cost,
            standing.token_budget,
            store=open_store(place, self.s3),
            call_seconds=self.model.seconds,
        )


def lasting(options: Options) -> Options:
    """Makes the output and the cache outlast a run, which a worker starts in a scratch folder."""
    out = options.out if "out" in options.model_fields_set else str(home() / "artifacts")
    places = {"out": out, "cache": options.cache or str(default_cache())}
    for name, place in places.items():
        if not (is_s3(place) or Path(place).expanduser().is_absolute()):
            raise InputError(
                f"A deployment's {name} cannot be the relative path {place!r}.",
                "Give an absolute folder, or s3://BUCKET/PREFIX.",
            )
    return options.model_copy(update=places)
