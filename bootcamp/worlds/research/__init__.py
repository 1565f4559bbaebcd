"""A research assistant that answers from six documents, with citations, or refuses."""

from bootcamp.worlds.research.assistant import Assistant
from bootcamp.worlds.research.fakes import FakeLLM, ReadingLLM
from bootcamp.worlds.research.retriever import Hit, Passage, Retriever, load_corpus

__all__ = ["Assistant", "FakeLLM", "Hit", "Passage", "ReadingLLM", "Retriever", "load_corpus"]
