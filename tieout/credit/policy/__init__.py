"""The bank's rules, the deal's measures, and the one held against the other. All arithmetic is done here.

May import the deal's facts, and the desk's papers. No model is called here.
"""

from tieout.credit.policy.matrix import decide, work_out
from tieout.credit.policy.policy_store import (
    add_limit,
    carry_over,
    correct_limit,
    corrections_digest,
    read_policy,
    remove_limit,
    restore_limit,
    shelved_policy,
)
from tieout.credit.policy.workings import workings

__all__ = [
    "add_limit",
    "carry_over",
    "correct_limit",
    "corrections_digest",
    "decide",
    "read_policy",
    "remove_limit",
    "restore_limit",
    "shelved_policy",
    "work_out",
    "workings",
]
