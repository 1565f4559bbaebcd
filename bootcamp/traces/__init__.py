"""Events and traces: the one record of a run that every chapter uses."""

from bootcamp.traces.events import Event, Trace

__all__ = ["Event", "Trace"]
