"""The bank's limits, the deal's ratios, and the one held against the other. All arithmetic is done here.

May import the deal's records and its reading of figures and labels, and the desk's papers, prose and pages.
"""

from tieout.credit.policy.matrix import check_deal, work_out
from tieout.credit.policy.policy_store import (
    add_limit,
    correct_limit,
    corrections_digest,
    read_policy,
    shelved_policy,
)
from tieout.credit.policy.workings import workings

__all__ = [
    "add_limit",
    "check_deal",
    "correct_limit",
    "corrections_digest",
    "read_policy",
    "shelved_policy",
    "work_out",
    "workings",
]
