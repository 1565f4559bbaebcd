"""Jupyter's signed messages, without the timestamps that nobody here reads.

Writing and parsing those is most of what a small message costs, and a notebook takes hundreds.
"""

from hmac import compare_digest
from json import dumps, loads  # by name, since a notebook may replace them in `json`
from typing import Any

from jupyter_client.session import Session

_PARTS = ("header", "parent_header", "metadata", "content")


class QuickSession(Session):
    def msg_header(self, msg_type: str) -> dict[str, Any]:
        return {"msg_id": self.msg_id, "msg_type": msg_type}

    def serialize(self, msg: dict[str, Any], ident: Any = None) -> list[bytes]:
        parts = [dumps(msg[part]).encode() for part in _PARTS]
        identities = ident if isinstance(ident, list) else [ident] if ident else []
        return [*identities, b"<IDS|MSG>", self.sign(parts), *parts]

    def deserialize(self, msg_list: Any, content: bool = True, copy: bool = True) -> dict[str, Any]:
        signature, *parts = map(bytes, msg_list)
        if not compare_digest(signature, self.sign(parts)):
            raise ValueError("The message's signature is wrong.")
        message = {name: loads(part) for name, part in zip(_PARTS, parts, strict=True)}
        return {**message, "msg_type": message["header"]["msg_type"]}
