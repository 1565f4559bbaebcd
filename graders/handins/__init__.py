"""Handing in, and finding hand-ins in a source: which chapter, from whom, and sent when."""
