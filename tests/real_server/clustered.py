"""Chunks in topics, where each group owns part of one topic, as a department does."""

import time

import numpy as np

TOPICS, GROUPS, DIM = 200, 1000, 128


class Clustered:
    def __init__(self, count, seed=0):
        self._random = random = np.random.default_rng(seed)
        self._centres = random.normal(size=(TOPICS, DIM))
        self.groups = random.integers(GROUPS, size=count)
        self.vectors = self._near(self.groups % TOPICS)
        self._order = random.permutation(GROUPS)

    def rows(self):
        """Each is an id, a text, metadata and a vector."""
        for id, (group, vector) in enumerate(zip(self.groups, self.vectors, strict=True)):
            yield str(id), f"chunk {id}", {"allowed_groups": [f"g{group}"]}, vector

    def queries(self, count):
        """From any topic, whoever asks."""
        return self._near(self._random.integers(TOPICS, size=count))

    def groups_read(self, share):
        return [f"g{group}" for group in self._groups_of(share)]

    def recall(self, share, query, found, k=10):
        [readable] = np.nonzero(np.isin(self.groups, self._groups_of(share)))
        best = readable[np.argsort(-(self.vectors[readable] @ query))[:k]]
        return len(set(map(str, best)) & set(map(str, found))) / len(best)

    def _groups_of(self, share):
        return self._order[: round(share * GROUPS)]

    def _near(self, topics):
        vectors = self._centres[topics] + 0.6 * self._random.normal(size=(len(topics), DIM))
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def build_index(client, name, column):
    """Seal what has been written, wait for its index, and load that."""
    client.flush(name)
    [index] = client.list_indexes(name, field_name=column)
    while (state := client.describe_index(name, index))["pending_index_rows"] or not state[
        "indexed_rows"
    ]:
        time.sleep(0.5)
    client.release_collection(name)
    client.load_collection(name)
