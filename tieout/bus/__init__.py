"""The bus on which agents ask one another, and its log.

Imports only the errors and records: no model and no Prefect.
"""

from tieout.bus.agent_bus import AgentBus, Send
from tieout.bus.messages import AgentMessage, Answer, Question, format_log

__all__ = ["AgentBus", "AgentMessage", "Answer", "Question", "Send", "format_log"]
