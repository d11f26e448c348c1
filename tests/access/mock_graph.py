"""As much of Microsoft Graph as the SharePoint loaders use, served on loopback."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch
from urllib.parse import unquote, urlsplit

from requests.adapters import HTTPAdapter

HOSTS = ("graph.microsoft.com", "login.microsoftonline.com")


def shared_with(kind, name):
    """One entry of a file's permissions. `kind` is "user", "group", "siteGroup" and so on."""
    identity = {"id": f"{name}-id", "displayName": name.title()}
    if kind in ("user", "group"):
        identity["email"] = f"{name.title()}@Example.com"
    return {"roles": ["read"], "grantedToV2": {kind: identity}}


def _item(name):
    return {
        "id": name,
        "name": name,
        "size": 1,
        "file": {"mimeType": "text/plain"},
        "webUrl": f"https://sharepoint.example/{name}",
        "@microsoft.graph.downloadUrl": f"https://{HOSTS[0]}/v1.0/items/{name}/content",
    }


def _answer(files, path):
    routes = {
        r"/oauth2/token": lambda: {"access_token": "mock"},
        r"/sites": lambda: {"value": [{"id": "site", "name": "intranet"}]},
        r"/drives": lambda: {"value": [{"id": "library", "name": "Documents"}]},
        r"/drives/library": lambda: {"id": "library", "name": "Documents"},
        r"/root": lambda: {"id": "root", "name": "root", "folder": {"childCount": len(files)}},
        r"/root/children": lambda: {"value": [_item(name) for name in files]},
        r"/root:/(.+)": _item,
        r"/items/([^/]+)/permissions": lambda name: {"value": files[name][1]},
        r"/items/([^/]+)/content": lambda name: files[name][0],
    }
    for route, answer in routes.items():
        if match := re.search(route + "$", path):
            return answer(*match.groups())
    return None


@contextmanager
def mock_graph(files):
    """Serves `{name: (text, permissions)}`, which may be changed meanwhile.

    The loaders hard-code Microsoft's hosts, so `requests` is sent here, and can reach nothing else.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = _answer(files, unquote(urlsplit(self.path).path))
            body = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
            self.send_response(404 if answer is None else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *args):
            pass

    send = HTTPAdapter.send

    def send_here(adapter, request, **options):
        url = urlsplit(request.url)
        if url.hostname not in HOSTS:
            raise AssertionError(f"A loader asked for {url.hostname}, which is not mocked.")
        request.url = url._replace(scheme="http", netloc=f"127.0.0.1:{server.server_port}").geturl()
        return send(adapter, request, **{**options, "proxies": {}})

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            with patch.object(HTTPAdapter, "send", send_here):
                yield files
        finally:
            server.shutdown()
