"""The typed model call, the gateway under it, budgets, and the embedded model.
May import errors, records and settings. LiteLLM loads only when a gateway is prepared."""

from tieout.models.budget import Budget
from tieout.models.errors import (
    BudgetExceeded,
    ContextExceeded,
    ModelError,
    RateLimited,
    TransientModelError,
    UnfitReply,
)
from tieout.models.exchange import Reply, Request, Usage
from tieout.models.gateway import Gateway
from tieout.models.model import Model
from tieout.models.providers import hint_for_stronger_model
from tieout.models.settings import ModelSettings

__all__ = [
    "Budget",
    "BudgetExceeded",
    "ContextExceeded",
    "Gateway",
    "Model",
    "ModelError",
    "ModelSettings",
    "RateLimited",
    "Reply",
    "Request",
    "TransientModelError",
    "UnfitReply",
    "Usage",
    "hint_for_stronger_model",
]
