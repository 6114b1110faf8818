"""Questions to the analysts of a stored run: the user's own, and the debate's challenges. Every reply is tied out.

May import the rest of the strategy desk, the bus and the model. Its prompts are handed to it.
"""

from tieout.strategy.questions.debate import hold_debates
from tieout.strategy.questions.lookup import Addressee, checked_question, find_analyst
from tieout.strategy.questions.panel import Panel
from tieout.strategy.questions.statement import Statement

__all__ = [
    "Addressee",
    "Panel",
    "Statement",
    "checked_question",
    "find_analyst",
    "hold_debates",
]
