"""The errors that a user can meet. Each says what went wrong and what to do about it."""


class TieoutError(Exception):
    """Nothing usable came out. The command line exits 1."""

    def __init__(self, problem: str, fix: str = "") -> None:
        super().__init__(problem, fix)
        self.problem = problem
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.problem} {self.fix}".strip()


class InputError(TieoutError):
    """Bad input or usage, found before any model call. The command line exits 2."""


class StorageError(TieoutError):
    """A folder or bucket could not be read or written."""


class Cancelled(TieoutError):  # noqa: N818
    """The user stopped the work."""

    def __init__(self, problem: str = "Cancelled.", fix: str = "What was finished is kept.") -> None:
        super().__init__(problem, fix)
