"""Runs a function of peers.py in that peer's own environment."""

import json
import subprocess
import sys
from pathlib import Path

from beir import CACHE

HERE = Path(__file__).parent
LITE = "milvus-lite==3.2.2"
PEERS = {
    "langchain-milvus": ("langchain_milvus", ["langchain-milvus", LITE]),
    "LlamaIndex's Milvus store": ("llamaindex_milvus", ["llama-index-vector-stores-milvus", LITE]),
    "LanceDB": ("lancedb", ["lancedb"]),
    "Chroma": ("chroma", ["chromadb"]),
}
OFFICIAL = list(PEERS)[:2]


def installed(peer: str, needs: tuple[str, ...] = ()) -> Path:
    name, requirements = PEERS[peer]
    python, uv = CACHE / name / "bin" / "python", [sys.executable, "-m", "uv"]
    if not python.exists():
        subprocess.run([*uv, "venv", "-q", "-p", sys.executable, python.parents[1]], check=True)
    install = [*uv, "pip", "install", "-q", "--link-mode=copy", "-p", python]
    subprocess.run([*install, *requirements], check=True)
    if needs:  # only these are pinned as ours are, since a peer may need an older pymilvus
        subprocess.run([*install, "-c", HERE.parent / "constraints.txt", *needs], check=True)
    return python


def run_peer(
    peer: str, count: int, *more: str, function: str | None = None, needs: tuple[str, ...] = ()
) -> dict:
    program = [installed(peer, needs), HERE / "peers.py", function or PEERS[peer][0]]
    done = subprocess.run([*program, str(count), *more], capture_output=True, text=True)
    if not done.stdout:
        raise SystemExit(f"{peer} failed:\n{done.stderr[-3000:]}")
    return json.loads(done.stdout.splitlines()[-1])


if __name__ == "__main__":  # ahead of a benchmark that will have no network
    installed(OFFICIAL[0])
