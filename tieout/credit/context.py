"""All that is known of one deal. It is saved after every step, so fields are only ever added."""

from datetime import datetime
from typing import Literal

from tieout.bus import AgentMessage
from tieout.credit.analysis.records import Accounts, Scorecard
from tieout.credit.chat.actions import Action, Edit, Offer, WhatIf
from tieout.credit.deal.records import Analysis, Requirement
from tieout.credit.papers import FACTS, Entry, Paper, Role, entries_paper, having
from tieout.credit.policy import decide, workings
from tieout.credit.policy.records import Compliance, Policy, Ratio, Reading
from tieout.credit.writing.records import Section, SectionDraft, Structure
from tieout.models import Usage
from tieout.record import Record

FORMAT = 2
_UNFINISHED = (
    "This step was interrupted, unless another process is still at work on it. "
    "What it had finished is kept: send it again to go on."
)


class Approval(Record):
    checkpoint: str
    """`analysis`, `requirements`, `compliance`, `structure`, or `draft:` and a section's title."""
    at: datetime


class Turn(Record):
    """One message of the user's, and what came of it."""

    text: str
    at: datetime
    files: tuple[str, ...] = ()
    linked: str = ""
    """The response, with the links of `tieout.credit.links`."""
    thinking: tuple[str, ...] = ()
    action: str | None = None
    requires_approval: bool = False
    next_suggestion: str | None = None
    messages: tuple[AgentMessage, ...] = ()
    outcome: Literal["done", "failed", "cancelled"] = "done"
    run_id: str | None = None
    request: tuple[Action, ...] = ()
    """What a button asked for. `text` then only names it."""
    ended: bool = True
    """False while it is under way, and for good if its process was killed."""

    @property
    def response(self) -> str:
        return self.linked if self.ended else f"{self.linked}\n\n{_UNFINISHED}".strip()


class Context(Record):
    format: int = FORMAT
    id: str
    created: datetime
    papers: tuple[Paper, ...] = ()
    left_out: tuple[str, ...] = ()
    """The files in a folder of rules that could not be read, and why."""
    entries: dict[str, Entry] = {}
    frameworks: tuple[str, ...] = ()
    analysis: Analysis | None = None
    ratios: tuple[Ratio, ...] = ()
    """By the policy's own definitions, once the deal has been checked against it."""
    requirements: tuple[Requirement, ...] | None = None
    compliance: Compliance | None = None
    policy: Policy | None = None
    readings: tuple[Reading, ...] = ()
    """What the matrix was decided from. A deal of the first release has neither until it is checked again."""
    corrections: str = ""
    """Stands for the user's corrections to the limits, as they were when the matrix was made."""
    accounts: Accounts | None = None
    scorecard: Scorecard | None = None
    scenarios: tuple[WhatIf, ...] = ()
    """What the user has supposed and not adopted, the latest last."""
    name: str = ""
    """The user's own for the deal."""
    structure: Structure | None = None
    drafts: dict[str, SectionDraft] = {}
    """By the section's title."""
    approvals: tuple[Approval, ...] = ()
    """Those that stand. The turns tell of all that were ever given."""
    awaiting: tuple[str, ...] = ()
    """The checkpoints that the user was last shown, which a yes approves."""
    out_of_date: tuple[str, ...] = ()
    """The checkpoints that rest on something which has changed since."""
    offer: Offer | None = None
    """What the desk asked about in the last turn. A yes then accepts it, and approves nothing."""
    edits: tuple[Edit, ...] = ()
    """The changes that can be taken back, the latest last."""
    turns: tuple[Turn, ...] = ()
    models: tuple[str, ...] = ()
    """The label of each model that wrote a part."""
    small_model: bool = False
    usage: Usage = Usage()

    @property
    def messages(self) -> list[AgentMessage]:
        return [message for turn in self.turns for message in turn.messages]

    @property
    def facts(self) -> tuple[Paper, ...]:
        """The teaser first, the deal's other files, and what the user typed."""
        files = sorted(having(self.papers, *FACTS), key=lambda paper: paper.role != "teaser")
        return (*files, entries_paper(self.entries)) if self.entries else tuple(files)

    @property
    def matrix(self) -> Compliance | None:
        """None while it is out of date."""
        return None if "compliance" in self.out_of_date else self.compliance

    @property
    def workings(self) -> Paper:
        return workings(self.ratios, self.matrix)

    @property
    def sections(self) -> tuple[Section, ...]:
        return self.structure.sections if self.structure else ()

    @property
    def title(self) -> str:
        borrower, teaser = self.analysis and self.analysis.term("borrower"), self.paper("teaser")
        return self.name or (borrower.value if borrower else teaser.name if teaser else "New deal")

    @property
    def terms_approved(self) -> bool:
        return any(each.checkpoint == "analysis" for each in self.approvals)

    def decided(self, stressed: bool = True) -> Compliance | None:
        """The matrix for the deal as it stands, from the rules and readings of the last check. No model is called."""
        if not self.analysis or not self.policy or not self.paper("guidelines"):
            return None
        matrix = decide(self.analysis, self.policy, self.readings, self.terms_approved, stressed)
        return matrix.model_copy(update={"not_assessed": (*self.left_out, *matrix.not_assessed)})

    def named(self, name: str) -> Paper | None:
        return next((paper for paper in (*self.papers, *self.facts) if paper.name == name), None)

    def paper(self, role: Role) -> Paper | None:
        return next(iter(having(self.papers, role)), None)
