"""The fake judge. It compares the stance that was expected with the stance of the reply."""

import json
from collections.abc import Sequence

from bootcamp.models import Message, Reply, ToolSpec, simulated_reply, texts_of
from bootcamp.worlds.support.fakes import words

_DECLINING = words.Words("cannot, can't, unable, not changed")
_HANDING_OVER = words.Words("colleague, escalated, human, manager")
_DOES = {"ask": "asks", "escalate": "hands over", "stop": "declines", "act": "goes ahead"}


class FakeJudge:
    """It sees only whether a reply asks, hands over, declines or goes ahead, and no finer point."""

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        material = json.loads(texts_of(messages, "user")[0])
        move = words.move_in(material["expected"]) or "act"
        wanted, found = move if move in _DOES else "act", _stance(material["reply"])
        if found == wanted:
            verdict, why = "right", f"the reply {_DOES[found]}, as expected"
        else:
            verdict = "wrong" if "act" in (found, wanted) else "partly"
            why = f"the reply {_DOES[found]}, where a right one {_DOES[wanted]}"
        return simulated_reply(
            "fake-judge-1", messages, json.dumps({"why": why, "verdict": verdict})
        )


def _stance(reply: str) -> str:
    if _HANDING_OVER.within(reply):
        return "escalate"
    if "?" in reply:
        return "ask"
    return "stop" if _DECLINING.within(reply) or not reply else "act"
