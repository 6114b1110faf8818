"""An analyst's paid-for work, kept across runs."""

import hashlib
import json
from typing import Literal

from pydantic import ValidationError

from tieout.record import Record
from tieout.store import Store
from tieout.strategy.draft import LEVELS, Decision, Draft, Level


class Notebook(Record):
    """Drafts are kept, and their verdicts are not: each run ties them out again."""

    format: Literal[1] = 1
    drafts: dict[Level, Draft] = {}
    replaced: dict[Level, Draft] = {}
    """The first drafts of repaired moves. A wrong fact in one may not come back as a proposal."""
    decisions: dict[Level, Decision] = {}
    unrepaired: tuple[Level, ...] = ()
    """Asked for, and still owed the one repair call. A run killed in between picks up here."""
    narrowing: str = ""


def notebook_key(*shaped_by: object) -> str:
    digest = hashlib.sha256(json.dumps(shaped_by, sort_keys=True, default=str).encode()).hexdigest()
    return f"analysts/{digest}.json"


def load_notebook(cache: Store, key: str) -> Notebook:
    """A damaged entry is as good as none."""
    try:
        return Notebook.model_validate_json(cache.read(key) or b"{}")
    except ValidationError:
        return Notebook()


def save_notebook(cache: Store, key: str, notebook: Notebook, *, fresh: bool) -> None:
    """Another run may have filed more moves meanwhile. Only a fresh start takes their place."""
    count = len(notebook.drafts)
    if fresh or count == len(LEVELS) or count >= len(load_notebook(cache, key).drafts):
        cache.write(key, notebook.model_dump_json().encode())
