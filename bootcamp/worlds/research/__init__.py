"""A research assistant that answers from six documents, with citations, or refuses."""

from bootcamp.worlds.research.assistant import INSTRUCTIONS, Assistant
from bootcamp.worlds.research.fakes import READER, FakeLLM, ReadingLLM
from bootcamp.worlds.research.retriever import Hit, Passage, Retriever, load_corpus

__all__ = [
    "INSTRUCTIONS",
    "READER",
    "Assistant",
    "FakeLLM",
    "Hit",
    "Passage",
    "ReadingLLM",
    "Retriever",
    "load_corpus",
]
