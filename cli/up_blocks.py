"""The blocks that `tieout up` registers. A flag overwrites its own field, and all else stays as it was edited."""

import argparse
from pathlib import Path
from typing import NamedTuple

from prefect.blocks.core import Block

from tieout.blocks import (
    BLOCK_NAME,
    CREDIT_BLOCK_NAME,
    AlertsBlock,
    FeedsBlock,
    ModelBlock,
    PersonasBlock,
    StorageBlock,
    find_block,
    saved_block,
)
from tieout.events import Caution, Listener
from tieout.options import Options
from tieout.prompts import DEFAULT_PERSONAS
from tieout.strategy.personas import load_personas


class Blocks(NamedTuple):
    model: ModelBlock
    storage: StorageBlock
    personas: PersonasBlock
    feeds: FeedsBlock
    alerts: AlertsBlock

    @classmethod
    def on_server(cls) -> "Blocks":
        return cls(*(saved_block(kind) for kind in cls.__annotations__.values()))

    def with_flags(self, arguments: argparse.Namespace, options: Options, tell: Listener) -> "Blocks":
        """`options` are the flags' values, read and checked."""
        flags = {name: value for name, value in options if getattr(arguments, name, None)}
        kept = self.model.settings_beside(flags)
        if "api_key" not in kept and (
            self.model.api_key or (self.model.api_base and "api_base" not in flags)
        ):
            tell(
                Caution(text="The model block's key and endpoint were for another provider, and are cleared.")
            )
        model = {name: flags.get(name, kept.get(name)) for name in ModelBlock.model_fields}
        places: dict[str, str] = {name: absolute(flags[name]) for name in ("out", "cache") if name in flags}
        replace_personas = arguments.personas or not find_block(PersonasBlock)
        personas = {"personas": list(load_personas(Path(arguments.personas or DEFAULT_PERSONAS)))}
        return Blocks(
            self.model.model_copy(update=dict(ModelBlock(**model))),
            self.storage.model_copy(update=places),
            self.personas.model_copy(update=personas if replace_personas else {}),
            self.feeds.model_copy(update={"feeds": arguments.feeds} if arguments.feeds else {}),
            self.alerts.model_copy(update={"notify": arguments.notify} if arguments.notify else {}),
        )

    def save_over(self, before: "Blocks") -> None:
        block: Block
        for block, old in zip(self, before, strict=True):
            if dict(block) != dict(old) or not find_block(type(block)):
                block.save(BLOCK_NAME, overwrite=True)
        # No flag reaches this one. It is there to be filled in.
        if not find_block(ModelBlock, CREDIT_BLOCK_NAME):
            ModelBlock().save(CREDIT_BLOCK_NAME, overwrite=True)


def absolute(place: str) -> str:
    return place if "://" in place else str(Path(place).expanduser().absolute())
