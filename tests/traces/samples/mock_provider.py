"""A model provider on loopback, for `make.py`. It keeps its own count of what it served.

The model first asks for the weather in two cities at once. It then hands over to another agent,
if it is offered one, and otherwise answers. Every reply uses cached and reasoning tokens.
"""

import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SERVED = Counter()
ANSWER = "Paris is sunny."


def next_calls(request):
    history = json.dumps(request.get("messages") or request["input"])
    offered = [tool.get("function", tool)["name"] for tool in request.get("tools") or ()]
    if "weather" in offered and "call_" not in history:
        cities = enumerate(["Paris", "Atlantis"])
        return [(f"call_{n}", "weather", json.dumps({"city": city})) for n, city in cities]
    return [("call_9", name, "{}") for name in offered if name.startswith("transfer_")]


def chat(request, calls, read):
    asked = [
        {"index": n, "id": id, "type": "function", "function": {"name": name, "arguments": given}}
        for n, (id, name, given) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": None if calls else ANSWER}
    message |= {"tool_calls": asked} if calls else {}
    usage = {"prompt_tokens": read, "completion_tokens": 20, "total_tokens": read + 20}
    usage["prompt_tokens_details"] = {"cached_tokens": 40}
    usage["completion_tokens_details"] = {"reasoning_tokens": 8}
    part, kind = ("delta", ".chunk") if request.get("stream") else ("message", "")
    choice = {"index": 0, part: message, "finish_reason": "tool_calls" if calls else "stop"}
    return {"object": f"chat.completion{kind}", "created": 1, "choices": [choice], "usage": usage}


def responses(request, calls, read):
    text = {"type": "output_text", "text": ANSWER, "annotations": []}
    said = [{"type": "message", "id": "msg_1", "role": "assistant", "content": [text]}]
    asked = [
        {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": name, "arguments": given}
        for id, name, given in calls
    ]
    output = [{"type": "reasoning", "id": f"rs_{read}", "summary": []}, *(asked or said)]
    usage = {"input_tokens": read, "output_tokens": 20, "total_tokens": read + 20}
    usage["input_tokens_details"] = {"cached_tokens": 40, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 8}
    settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "created_at": 1}
    return {
        "object": "response",
        "status": "completed",
        "output": output,
        "usage": usage,
    } | settings


def anthropic(request, calls, read):
    asked = [
        {"type": "tool_use", "id": id, "name": name, "input": json.loads(given)}
        for id, name, given in calls
    ]
    content = [{"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}]
    content += asked or [{"type": "text", "text": ANSWER}]
    usage = {"input_tokens": read - 70, "output_tokens": 20}
    usage |= {"cache_read_input_tokens": 40, "cache_creation_input_tokens": 30}
    stop = "tool_use" if calls else "end_turn"
    reply = {"type": "message", "role": "assistant", "content": content, "stop_reason": stop}
    return reply | {"usage": usage}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        apis = {"completions": chat, "responses": responses, "messages": anthropic}
        api = apis[self.path.split("?")[0].rpartition("/")[2]]
        calls, read = next_calls(request), 100 + 7 * SERVED["llm_calls"]
        SERVED.update(llm_calls=1, tool_calls=len(calls), input_tokens=read, output_tokens=20)
        body = json.dumps({"id": f"reply_{read}", "model": "mock", **api(request, calls, read)})
        streams = request.get("stream")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if streams else body).encode())

    def log_message(self, *_):
        pass


def start():
    """Serve until the process ends, and return the address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
