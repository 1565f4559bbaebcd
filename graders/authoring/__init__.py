"""For authors: building lessons, auditing their rules, and writing the folder that a class gets."""
