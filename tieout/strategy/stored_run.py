"""A run together with all that it rests on, rebuilt from its files alone."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, Self

from pydantic import ValidationError

from tieout.briefs import Briefs, FilingText
from tieout.briefs.records import CHART_FILE
from tieout.errors import StorageError
from tieout.evidence import Claim, Finding, Passage, Sources
from tieout.models import ModelSettings
from tieout.record import Record
from tieout.strategy.checking import BREAK, Checked
from tieout.strategy.committee.records import Minutes
from tieout.strategy.draft import Draft
from tieout.strategy.payoff import Payoff
from tieout.strategy.personas import Persona
from tieout.strategy.review import Review
from tieout.strategy.run import Move, Run

WORKPAPERS = "workpapers.json"
RUN_AGAIN = "Run this day again."
SOURCE_FILES = (WORKPAPERS, "f1.md", "f2.md", CHART_FILE)


class Workpaper(Record):
    """One move, in parts."""

    text: Draft
    """As it is published, with ` [unverified]` marks, and not yet escaped."""
    passages: tuple[Passage, ...]
    """Its evidence."""
    findings: tuple[Finding, ...]
    """Of `text.parts` in turn. An offset counts in its own part, without marks."""
    written: date | None = None
    """The day of its last change."""

    claims: tuple[Claim, ...] = ()
    fallback: str = ""
    """Why only the rules checked it, where a reader should have."""
    payoff: Payoff | None = None

    @classmethod
    def of(cls, review: Review, written: date | None = None) -> Self:
        return cls(
            text=review.marked,
            passages=review.passages,
            findings=review.checked.findings,
            written=written,
            claims=review.checked.report.claims,
            fallback=review.checked.report.fallback,
            payoff=review.payoff,
        )

    @property
    def checked(self) -> Checked:
        return Checked.restored(self.text.parts, self.findings, self.claims, self.fallback)


class KeptFiling(Record):
    """A whole report among the run's files."""

    source: str
    """Its name among the sources of an answer. It begins with what its passages' ids do, such as F3."""
    file: str
    form: str
    filed: date
    url: str

    @classmethod
    def all_of(cls, briefs: Briefs) -> tuple[Self, ...]:
        return tuple(
            cls(source=f"F{number}. {each.name}", file=each.file_name, **each.model_dump(exclude={"text"}))
            for number, each in enumerate(briefs.filings, 3)
        )

    def with_text(self, text: str) -> FilingText:
        return FilingText(form=self.form, filed=self.filed, url=self.url, text=text)


class Workpapers(Record):
    format: Literal[1] = 1
    method: str = ""
    """A digest of the model and its settings. Moves carry forward by themselves only while it stays the same."""
    afresh: bool = False
    """Its analysts were shown no earlier move, and a rerun of the day does not bring those back."""
    supplied: tuple[str, ...] | None = None
    """Which of `f1` and `f2` were the user's own. None in a run of the first release."""
    personas: tuple[Persona, ...]
    moves: dict[str, Workpaper]
    """Those that exist, by id."""
    remarks: tuple[Checked, ...] = ()
    """What the chair and the debaters said, and the analysts' reasons for a change."""
    minutes: Minutes | None = None
    filings: tuple[KeptFiling, ...] = ()

    def checked(self, marked: str) -> Checked | None:
        """The check behind a text of the committee's, if a model wrote it."""
        return next((each for each in self.remarks if BREAK.join(each.marked) == marked), None)


@dataclass(frozen=True)
class StoredRun:
    run: Run
    briefs: Briefs
    papers: Workpapers

    @classmethod
    def of(cls, run: Run, files: Mapping[str, bytes]) -> Self:
        try:
            papers = Workpapers.model_validate_json(files[WORKPAPERS])
            f1, f2 = files["f1.md"].decode(), files["f2.md"].decode()
        except (KeyError, ValidationError, UnicodeDecodeError) as error:
            name = f"The run of {run.ticker} on {run.as_of}"
            if _is_newer(error):
                raise newer_format(name) from error
            raise StorageError(f"{name} has no readable briefs or {WORKPAPERS}.", RUN_AGAIN) from error
        chart = files.get(CHART_FILE)
        briefs = Briefs(ticker=run.ticker, company=run.company, as_of=run.as_of, f1=f1, f2=f2, chart=chart)
        return cls(run, briefs, papers)

    @cached_property
    def sources(self) -> Sources:
        return sources_of(self.briefs)

    @property
    def own_briefs(self) -> dict[str, str]:
        """The texts of the briefs that the user supplied."""
        # Only a built F1 has a chart.
        guess = () if self.briefs.chart else ("f1", "f2")
        names = guess if self.papers.supplied is None else self.papers.supplied
        return {name: getattr(self.briefs, name) for name in names}

    def author_of(self, move: Move) -> Persona:
        return next(each for each in self.papers.personas if each.id == move.agent_id)

    def moves_of(self, persona: Persona) -> list[Move]:
        """Those that exist."""
        return [move for move in self.run.move_suggestions if move.agent_id == persona.id and move.exists]


def newer_format(name: str) -> StorageError:
    return StorageError(f"{name} was written by a newer tieout.", "Upgrade, or use another --out.")


def _is_newer(error: Exception) -> bool:
    faults = error.errors() if isinstance(error, ValidationError) else []
    return any(each["loc"] == ("format",) and isinstance(each["input"], int) for each in faults)


def method_of(model: ModelSettings) -> str:
    return hashlib.sha256(json.dumps(model.identity, sort_keys=True, default=str).encode()).hexdigest()


def sources_of(briefs: Briefs, **more: str) -> Sources:
    names = tuple(filter(None, (briefs.ticker, briefs.company)))
    return Sources({"F1": briefs.f1, "F2": briefs.f2, **more}, company=names)
