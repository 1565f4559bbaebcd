"""Filling in the file that an instructor downloaded from Canvas or Moodle."""
