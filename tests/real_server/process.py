"""Starting and killing the server."""

import json
import os
import signal
import socket
import subprocess
from pathlib import Path

PYTHON = Path(__file__).parents[2] / "build" / "milvus" / "bin" / "python"
_PARTS = ("rootCoord", "proxy", "queryCoord", "queryNode", "indexNode", "dataCoord", "dataNode")
# Milvus reads these from the environment. They shorten its waits, and change nothing else.
_QUICKER = {
    "PROXY_TIMETICKINTERVAL": "15",
    "QUERYCOORD_CHECKCHANNELINTERVAL": "200",
    "QUERYCOORD_CHECKSEGMENTINTERVAL": "200",
    "QUERYCOORD_DISTPULLINTERVAL": "100",
    "QUERYCOORD_UPDATENEXTTARGETINTERVAL": "1",
    "QUERYCOORD_CHECKINTERVAL": "200",
    "COMMON_SESSION_TTL": "5",
    "LOG_LEVEL": "error",
}


def has_only_loopback():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


class RealServer:
    """`settings` are those of its milvus.yaml. Its data stay in `folder` from start to start."""

    def __init__(self, folder, **settings):
        self.folder, self.settings, self._process = folder, settings, None

    def start(self):
        if not has_only_loopback():
            raise RuntimeError("It would listen on every interface. Use `make test-server`.")
        settings = {f"{part}.ip": "127.0.0.1" for part in _PARTS} | self.settings
        self._process = subprocess.Popen(
            [PYTHON, Path(__file__).with_name("launch.py"), self.folder, json.dumps(settings)],
            stdout=subprocess.PIPE,
            env=os.environ | _QUICKER,
            start_new_session=True,
        )
        self.address = f"127.0.0.1:{int(self._process.stdout.readline())}"
        return self

    def kill(self):
        if self._process is not None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.communicate()
            self._process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.kill()
