"""For authors: building notebooks from lessons, and testing the rules on known answers."""
