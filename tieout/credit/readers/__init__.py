"""The two readers of deals and policies. They fill the same records, and nothing else asks which one it has.

May import the deal's and the policy's records, and models.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

from tieout.credit.deal.records import Analysis, Requirement
from tieout.credit.papers import Paper
from tieout.credit.policy.policy_store import PolicyReader
from tieout.credit.policy.records import Policy, Reading
from tieout.credit.readers.embedded import EmbeddedReader
from tieout.credit.readers.hosted import HostedReader
from tieout.models import Model


class Reader(PolicyReader, Protocol):
    """Each method is one round of calls, side by side."""

    def read_deal(self, papers: Sequence[Paper]) -> Analysis:
        """`papers` are the teaser and then the deal's other files. What the user typed is for `with_entries`."""

    def list_requirements(self, analysis: Analysis, papers: Sequence[Paper]) -> tuple[Requirement, ...]:
        """`papers` are the deal's sources and any procedure. The result is for `refill`."""

    def read_against(
        self, analysis: Analysis, policy: Policy, papers: Sequence[Paper]
    ) -> tuple[Reading, ...]:
        """What `decide` needs to know of each rule, for the deal in `papers`."""


def reader_for(model: Model, tell: Callable[[str], None]) -> Reader:
    return EmbeddedReader(model, tell) if model.small else HostedReader(model, tell)
