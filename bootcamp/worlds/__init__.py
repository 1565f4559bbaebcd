"""Small simulated worlds, in which the fakes act and the chapters measure them."""
