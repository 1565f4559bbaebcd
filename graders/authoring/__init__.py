"""For authors: building notebooks from lessons, and proving the rules with specimens."""
