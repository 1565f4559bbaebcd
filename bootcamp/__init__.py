"""Tracing and evaluating AI agents: what the course teaches, as a library."""
