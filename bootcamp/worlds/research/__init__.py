"""A research assistant that answers from six documents, with citations, or refuses."""

from bootcamp.worlds.research.assistant import Assistant
from bootcamp.worlds.research.corpus import Passage, load_corpus
from bootcamp.worlds.research.fakes import FakeLLM, ReadingLLM
from bootcamp.worlds.research.retriever import Hit, Retriever

__all__ = ["Assistant", "FakeLLM", "Hit", "Passage", "ReadingLLM", "Retriever", "load_corpus"]
