"""A model API on loopback that answers from a script and keeps what it was sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockApi:
    """Subclasses turn a request into server-sent events."""

    def __init__(self):
        self.requests = []
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                mock.headers = self.headers
                content_type, body = mock.respond(self.path, request)
                self.send_response(200)
                self.send_header("Content-Type", content_type)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def event_stream(events):
    lines = [(f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events]
    return "text/event-stream", "".join(lines).encode()


def all_text(value):
    """Every string in a request, as the model would read it."""
    if isinstance(value, dict):
        value = list(value.values())
    return (
        "\n".join(map(all_text, value))
        if isinstance(value, list)
        else value
        if isinstance(value, str)
        else ""
    )
