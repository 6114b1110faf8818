"""Prefect blocks: the settings of deployments, editable in the Prefect UI. A blank field defers to the environment.

May import prompts and the library.
"""

from tieout.blocks.alerts import AlertsBlock
from tieout.blocks.feeds import FeedsBlock
from tieout.blocks.model import ModelBlock
from tieout.blocks.personas import PersonasBlock
from tieout.blocks.saved import BLOCK_NAME, CREDIT_BLOCK_NAME, find_block, saved_block
from tieout.blocks.storage import StorageBlock

__all__ = [
    "BLOCK_NAME",
    "CREDIT_BLOCK_NAME",
    "AlertsBlock",
    "FeedsBlock",
    "ModelBlock",
    "PersonasBlock",
    "StorageBlock",
    "find_block",
    "saved_block",
]
