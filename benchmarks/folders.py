"""A pair of briefs from a folder that holds an f1.md and an f2.md, as a run's does."""

from datetime import date
from pathlib import Path

from tieout.briefs import Briefs
from tieout.documents import read_document
from tieout.strategy.run import Run


def briefs_in(folder: Path, ticker: str = "") -> Briefs:
    f1, f2 = (read_document(folder / name) for name in ("f1.md", "f2.md"))
    record = folder / "run.json"
    company = Run.model_validate_json(record.read_bytes()).company if record.exists() else ""
    return Briefs(ticker=ticker or folder.name, company=company, as_of=date.min, f1=f1, f2=f2)
