"""An HTTP server on loopback that misbehaves on cue, which a real one will not."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def scripted(*replies):
    """Each reply is (status, body, *headers), or "hang". Gives the URL, and the requests."""
    replies, requests = list(replies), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.headers, body))
            if (reply := replies.pop(0)) == "hang":
                return time.sleep(0.5)
            content = reply[1] if isinstance(reply[1], bytes) else json.dumps(reply[1]).encode()
            with suppress(OSError):
                self.send_response(reply[0])
                for header in reply[2:]:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(content)
            return None

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/x", requests
        server.shutdown()
