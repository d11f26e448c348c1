"""A retrieval set in the BEIR layout, and its embeddings, cached outside the repository."""

import gzip
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from langchain_core.embeddings import Embeddings

from langchain_ntk import LocalEmbeddings
from ntk_core import LabelledQuery

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ntk-benchmarks"


def lines(path: Path) -> list[str]:
    """The lines of `path`, or of `path` with .gz added."""
    zipped = path if path.suffix == ".gz" else path.with_name(path.name + ".gz")
    if not (zipped.exists() or path.exists()):
        raise SystemExit(f"There is no {path}, with or without .gz.")
    opener, path = (gzip.open, zipped) if zipped.exists() else (open, path)
    with opener(path, "rt", encoding="utf-8-sig") as file:
        return [line for line in map(str.strip, file) if line]


@dataclass
class Dataset:
    folder: Path

    def __post_init__(self) -> None:
        self.corpus = {
            str(row["_id"]): f"{row.get('title') or ''} {row['text']}".strip()
            for row in map(json.loads, lines(self.folder / "corpus.jsonl"))
        }
        rows = map(json.loads, lines(self.folder / "queries.jsonl"))
        self.texts = {str(row["_id"]): row["text"] for row in rows}

    def queries(self, split: str) -> list[LabelledQuery]:
        grades: dict[str, dict[str, int]] = {}
        path = self.folder / "qrels" / f"{split}.tsv"
        for number, line in enumerate(lines(path)):
            cells = [cell.strip('" ') for cell in line.split("\t")]
            if len(cells) == 3 and cells[0] in self.texts and cells[2].lstrip("-").isdigit():
                grades.setdefault(cells[0], {})[cells[1]] = int(cells[2])
            elif number > 0:  # the first line is the header
                raise SystemExit(f"{path}: {line!r} is not a known query, a document and a grade.")
        return [LabelledQuery(self.texts[id], relevant) for id, relevant in grades.items()]

    def embeddings(self) -> "Precomputed":
        texts = [*self.corpus.values(), *self.texts.values()]
        path = CACHE / f"{hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            np.save(path, np.array(LocalEmbeddings().embed_documents(texts), dtype=np.float32))
        return Precomputed(dict(zip(texts, np.load(path), strict=True)))


class Precomputed(Embeddings):
    def __init__(self, vectors: dict[str, np.ndarray]) -> None:
        self.vectors = vectors

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.vectors[text].tolist() for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return self.vectors[text].tolist()

    async def aembed_query(self, text: str) -> list[float]:
        return self.embed_query(text)
