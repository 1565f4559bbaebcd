"""A model that says what a test tells it to."""

from bootcamp.models import Reply


class Scripted:
    """Gives these replies in turn. Plain text has no tool calls, and an exception is raised."""

    def __init__(self, *replies):
        self.replies, self.prompts = iter(replies), []

    def complete(self, messages, tools=()):
        self.prompts.append(messages)
        reply = next(self.replies)
        if isinstance(reply, Exception):
            raise reply
        return Reply(reply) if isinstance(reply, str) else reply


def saying(*texts):
    """A model that says each text in turn, then keeps to the last. Each reply costs a dollar."""
    return Scripted(*(Reply(text, cost=1.0) for text in [*texts, *texts[-1:] * 100]))
