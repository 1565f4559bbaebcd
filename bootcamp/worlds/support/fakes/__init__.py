"""Stand-ins for the three models. Each works from its messages and tools, by words and patterns."""
