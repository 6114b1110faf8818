"""The bus on which agents ask one another, and its log.

Imports only the errors and records: no model and no Prefect.
"""

from tieout.bus.agent_bus import AgentBus, Delivery, Question, Responder, Runner
from tieout.bus.messages import AgentMessage, Answer, format_log

__all__ = ["AgentBus", "AgentMessage", "Answer", "Delivery", "Question", "Responder", "Runner", "format_log"]
