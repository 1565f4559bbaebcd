"""A course folder: its settings, its chapters and their notebooks."""
