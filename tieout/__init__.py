"""AI analysts whose figures and quotes are tied out to their sources by code.

The library: it imports no Prefect. The flows are in `tieout.flows`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tieout.bus import AgentBus, AgentMessage
    from tieout.checking import check

__all__ = ["AgentBus", "AgentMessage", "check"]

_HOMES = {"AgentBus": "tieout.bus", "AgentMessage": "tieout.bus", "check": "tieout.checking"}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `tieout --help` does not wait for them.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'tieout' has no attribute {name!r}")
