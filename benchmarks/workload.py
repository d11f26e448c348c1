"""The chunks, subjects and queries that every contender gets. Needs nothing but NumPy."""

import ast
import random
import sysconfig
import time
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np

DIM, K, GROUPS, SIZES = 384, 10, 1000, (5, 50, 500)
WORDS_PER_CHUNK, CHUNKS_PER_DOCUMENT = 100, 10


@cache
def prose() -> list[str]:
    """Real English that every machine has: the docstrings of Python's standard library."""
    words = []
    root = Path(sysconfig.get_path("stdlib"))
    for path in sorted([*root.glob("*.py"), *root.glob("[aehilmux]*/*.py")]):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                words += (ast.get_docstring(node) or "").split()
    return words


def unit_vectors(rng: np.random.Generator, count: int) -> np.ndarray:
    vectors = rng.standard_normal((count, DIM), dtype=np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Workload:
    """Documents of ten chunks, each document shared with one to three of 1,000 groups."""

    def __init__(self, count: int = 20_000, seed: int = 0) -> None:
        rng, vectors, words = random.Random(seed), np.random.default_rng(seed), prose()

        def passage(length: int) -> str:
            start = rng.randrange(len(words) - length)
            return " ".join(words[start : start + length])

        self.count, self.names = count, [f"group{i}" for i in range(GROUPS)]
        self.ids = [f"chunk{i}" for i in range(count)]
        # The number makes each text, and so each vector, its own.
        self.texts = [f"{passage(WORDS_PER_CHUNK)} {i}" for i in range(count)]
        self.queries = list(dict.fromkeys(passage(6) for _ in range(70)))[:64]
        self.vectors = unit_vectors(vectors, count)
        asked = unit_vectors(vectors, len(self.queries))
        self.by_text = dict(zip([*self.texts, *self.queries], [*self.vectors, *asked], strict=True))
        acls = [
            rng.sample(self.names, rng.randint(1, 3)) for _ in range(count // CHUNKS_PER_DOCUMENT)
        ]
        self.groups = [acls[i // CHUNKS_PER_DOCUMENT] for i in range(count)]
        self.subjects = {size: rng.sample(self.names, size) for size in SIZES}
        self.extras = [
            {
                "team": f"team{i % 7}",
                "published_at": 1_700_000_000 + rng.randrange(10**8),
                "pages": rng.randrange(100),
            }
            for i in range(count)
        ]

    def metadata(self) -> list[dict]:
        return [
            {"allowed_groups": g, **more} for g, more in zip(self.groups, self.extras, strict=True)
        ]

    def sourced(self, regrouped: bool = False) -> list[dict]:
        """The metadata, with sources. If `regrouped`, every tenth document has another group."""
        rows = self.metadata()
        for i, row in enumerate(rows):
            document = i // CHUNKS_PER_DOCUMENT
            row["source"] = f"document{document}"
            if regrouped and document % 10 == 0:
                row["allowed_groups"] = ["others"]
        return rows

    def recall(self, size: int, query: str, found: list[str]) -> float:
        own = set(self.subjects[size])
        rows = np.array([i for i, groups in enumerate(self.groups) if not own.isdisjoint(groups)])
        best = rows[np.argsort(-(self.vectors[rows] @ self.by_text[query]))[:K]]
        return len({self.ids[row] for row in best}.intersection(found)) / len(best)

    def measure(self, search, queries: int) -> dict[int, dict[str, float]]:
        """For `search(groups, query) -> ids`: median ms and mean recall, by number of groups."""
        table = {}
        for size, groups in self.subjects.items():
            search(groups, self.queries[-1])
            timed = [
                (q, *seconds(lambda q=q, g=groups: search(g, q))) for q in self.queries[:queries]
            ]
            recall = sum(self.recall(size, query, found) for query, _, found in timed) / queries
            table[size] = {"ms": 1000 * median(spent for _, spent, _ in timed), "recall": recall}
        return table


def seconds(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result
