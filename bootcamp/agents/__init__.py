"""An agent's think, act, observe loop, and the recorder that captures each of its steps."""

from bootcamp.agents.loop import Budget, Conversation, run_agent
from bootcamp.agents.recorder import Recorder
from bootcamp.agents.tools import Tool, ToolError, ToolTimeout

__all__ = ["Budget", "Conversation", "Recorder", "Tool", "ToolError", "ToolTimeout", "run_agent"]
