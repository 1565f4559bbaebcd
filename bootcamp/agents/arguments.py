"""Where `schema_of` was, until the support world imports it from `tools`."""

from bootcamp.agents.tools import schema_of

__all__ = ["schema_of"]
