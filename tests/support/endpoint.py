"""A Chat Completions endpoint on loopback that answers as a test tells it to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = object()
USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


def says(text="Hello.", usage=USAGE, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "tiny-1"}
    return 200, json.dumps(body | {"choices": [choice | {"index": 0}], "usage": usage}), {}


def calls(name, arguments, **fields):
    function = {"name": name, "arguments": arguments}
    return says(None, tool_calls=[{"id": "c", "type": "function", "function": function} | fields])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        with server.lock:
            answer = server.answers[min(len(server.requests), len(server.answers) - 1)]
            server.requests.append(request | {"authorization": self.headers["authorization"]})
            server.headers.append(str(self.headers))
        if answer is SILENCE:
            server.closing.wait()
            return
        status, body, headers = answer() if callable(answer) else answer
        self.send_response(status)
        for name, value in {"content-type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def endpoint(*answers):
    """Gives each `(status, body, headers)` in turn, and then repeats the last."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answers, server.requests, server.headers = answers, [], []
        server.lock, server.closing = threading.Lock(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
