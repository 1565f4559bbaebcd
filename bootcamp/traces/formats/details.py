"""The line that people read for an imported event, worded as the kit's recorder words it.

Nothing is cut short here: half a secret is one that redaction cannot recognise.
"""

from bootcamp.traces.events import Event
from bootcamp.traces.formats.chat import as_text


def detail_of(event: Event) -> str:
    """What a model said, what a tool was given and gave back, or else the span's name."""
    error = f"error: {event['error']}" if event.get("error") else ""
    if event["kind"] == "tool_call":
        call = f"{event['tool']}({as_text(event.get('arguments', ''))})"
        outcome = error or as_text(event.get("result", ""))
        return f"{call} -> {outcome}" if outcome else call
    asked = ", ".join(call["name"] for call in event.get("tool_calls", ()))
    said = event.get("response") or (asked and f"calls {asked}")
    name = event.get("name", "")
    return " -> ".join(filter(None, (name, error))) if error or not said else str(said)
