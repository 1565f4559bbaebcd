"""Why a real or recorded model gave no reply.

None is a `ValueError`, so code that forgives a malformed reply does not swallow them.
"""


class ModelError(RuntimeError):
    """The model could not be asked, or did not answer. The message holds no credentials."""


class CapReached(ModelError):
    """The call was not made, because it could have taken the spending past its cap."""


class CassetteMiss(ModelError):
    """The cassette holds no reply to this request."""
