"""Hand-ins: writing and pushing one, and finding a class's in folders, zips and git remotes."""
