"""How much one file may hold. Each limit is well above a long annual report."""

from tieout.errors import InputError

MIB = 1024 * 1024
MAX_BYTES = 100 * MIB
MAX_TEXT_BYTES = 50 * MIB
MAX_UNPACKED_BYTES = 200 * MIB
MAX_PAGES = 2_000
MAX_SCANNED_PAGES = 200
MAX_CELLS = 1_000_000

SPLIT_IT = "Split it, or pass only the part that you need."


def refuse_past(limit: int, count: int, what: str, name: str) -> None:
    if count > limit:
        raise InputError(f"{name} has more than the limit of {limit:,} {what}.", SPLIT_IT)


def refuse_past_cells(count: int, name: str) -> None:
    refuse_past(MAX_CELLS, count, "table cells", name)
