"""The searches that each client of a real server is timed on. Needs nothing but NumPy."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from workload import seconds

from tests.real_server.clustered import Clustered

SHARES, QUERIES, CALLERS = (0.001, 0.01, 0.2, 1), 48, 16


class Load:
    def __init__(self, count: int) -> None:
        self.data = data = Clustered(count)
        self.ids, self.texts, self.metadata, _ = map(list, zip(*data.rows(), strict=True))
        self.queries = [f"query {i}" for i in range(QUERIES)]
        vectors = [*data.vectors, *data.queries(QUERIES)]
        self.by_text = dict(zip([*self.texts, *self.queries], vectors, strict=True))

    def measure(self, search, share: float, batch=None) -> dict[str, float]:
        """`search(query)` gives the ids found, as a subject who reads this share."""
        search(self.queries[0])
        start = time.process_time()
        timed = [(query, *seconds(lambda query=query: search(query))) for query in self.queries]
        cpu = time.process_time() - start
        with ThreadPoolExecutor(CALLERS) as pool:
            together, _ = seconds(lambda: list(pool.map(search, self.queries * 2)))
        recalls = [self.data.recall(share, self.by_text[q], found) for q, _, found in timed]
        return {
            "recall": sum(recalls) / QUERIES,
            "ms": 1000 * median(spent for _, spent, _ in timed),
            "cpu": 1000 * cpu / QUERIES,
            "callers": 2 * QUERIES / together,
            "batch": QUERIES / seconds(lambda: batch(self.queries))[0] if batch else 0,
        }
