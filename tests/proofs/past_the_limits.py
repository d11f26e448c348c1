"""Oversized input, under caps on memory and CPU: python -m tests.proofs.past_the_limits URI"""

import functools
import itertools
import resource
import sys

from langchain_ntk import NTKVectorStore
from ntk_core import Subject
from tests.support import BOB, Words, doc, refused


def nested(wrap, depth, core):
    return functools.reduce(lambda inner, _: wrap(inner), range(depth), core)


def main(uri):
    store = NTKVectorStore(Words(), uri=uri)
    store.add_documents([doc("a")])
    find = functools.partial(store.find, "pay", subject=BOB)
    loop = []
    loop.append(loop)
    attempts = [
        lambda: find(k=10**12),
        lambda: find(offset=10**400),
        lambda: find(candidates=10**9),
        lambda: store.find("x" * 10**7, subject=BOB),
        lambda: Subject("bob", map(str, itertools.count())),
        lambda: find(filter={"a": {"$in": itertools.count()}}),
        lambda: find(filter={"$or": itertools.repeat({"a": 1})}),
        lambda: find(filter=nested(lambda inner: {"$not": inner}, 10**4, {"a": 1})),
        lambda: find(filter=nested(lambda inner: {"$and": [inner] * 9}, 30, {"a": 1})),
        lambda: find(rerank={"ops": [{"op": "limit", "limit": 1}] * 10**6}),
        lambda: store.add_documents([doc("b", "x" * 10**7)]),
        lambda: store.add_documents([doc("b", deep=loop)]),
        lambda: store.add_documents([doc("b", wide=nested(lambda inner: [inner] * 9, 30, 0))]),
        lambda: store.add_documents([doc("b", repeated=["x" * 60_000] * 60_000)]),
    ]
    used = resource.getrusage(resource.RUSAGE_SELF)
    with open("/proc/self/statm") as status:
        mapped = int(status.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(used.ru_utime + used.ru_stime) + 15,) * 2)
    for attempt in attempts:
        with refused("LIMIT_EXCEEDED"):
            attempt()
    print(len(attempts), "refused")


if __name__ == "__main__":
    main(sys.argv[1])
