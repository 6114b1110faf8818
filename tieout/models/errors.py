"""The ways a model call fails. Only a TransientModelError is worth another attempt."""

from tieout.errors import TieoutError


class ModelError(TieoutError):
    """Trying again will not help: a wrong key, an unknown model, a refused request, an exhausted quota."""


class TransientModelError(ModelError):
    """A time-out, a rate limit, a server fault, a dropped connection or an empty reply."""

    def __init__(self, problem: str, fix: str = "", retry_after: float | None = None) -> None:
        super().__init__(problem, fix)
        self.retry_after = retry_after


class RateLimited(TransientModelError):  # noqa: N818
    """HTTP 429, of the kind that waiting cures."""


class BudgetExceeded(ModelError):  # noqa: N818
    """The next attempt could cost more than is left."""


class ContextExceeded(ModelError):  # noqa: N818
    """The prompt does not fit the model's context window."""


class UnfitReply(ModelError):  # noqa: N818
    """The model answered, but not with what was asked for, even when it was told so."""

    def __init__(self, problem: str, text: str) -> None:
        super().__init__(problem, "Try again, or name another model.")
        self.text = text
