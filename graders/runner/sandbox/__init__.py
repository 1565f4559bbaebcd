"""Confining a stranger's notebook on Linux, with no root, namespaces or daemon."""
