"""Trace files: the kit's JSON Lines, OTLP JSON, chat messages and tau-bench results."""

from bootcamp.traces.formats.native import write_traces
from bootcamp.traces.formats.otlp import from_spans
from bootcamp.traces.formats.reading import read_traces, stream_traces
from bootcamp.traces.records import TraceStream

__all__ = ["TraceStream", "from_spans", "read_traces", "stream_traces", "write_traces"]
