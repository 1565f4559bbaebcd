"""From the gradebook to final marks: whose each attempt is, how late, and which one counts."""
