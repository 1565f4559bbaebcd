"""The evaluator as a Model Context Protocol server: what `bootcamp mcp` runs."""
