"""Runs in the server's own environment: starts it, prints its port, and waits to be killed."""

import json
import sys

from milvus import default_server

folder, settings = sys.argv[1], json.loads(sys.argv[2])
default_server.set_base_dir(folder)
for key, value in settings.items():
    default_server.config.set(key, value)
default_server.start()
print(default_server.listen_port, flush=True)
default_server.server_proc.wait()
