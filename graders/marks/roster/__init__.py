"""Who is in the class, and whose each hand-in is."""
