"""A model that says what a test tells it to."""

from bootcamp.models import Reply


class Scripted:
    """Gives these replies in turn. Plain text stands for a reply with no tool calls."""

    def __init__(self, *replies):
        self.replies = iter(replies)

    def complete(self, messages, tools=()):
        reply = next(self.replies)
        return Reply(reply) if isinstance(reply, str) else reply
