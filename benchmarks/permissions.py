"""A real permission matrix laid over a retrieval set: nothing forbidden, and nothing missed.

Each permission is a group, and each document is given to one to three groups.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from beir import Dataset, lines
from llama_embedding import PrecomputedEmbedding

import langchain_ntk
import llamaindex_ntk
from ntk_core import Subject


def read_matrix(path: Path) -> dict[str, set[str]]:
    groups_of = defaultdict(set)
    for user, permission in map(str.split, lines(path)):
        groups_of[f"user{user}"].add(f"group{permission}")
    return groups_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a set in the BEIR layout")
    parser.add_argument("matrix", type=Path, help="lines of user<TAB>permission")
    parser.add_argument("--users", type=int, default=200)
    parser.add_argument("--queries", type=int, default=5, help="for each user")
    args = parser.parse_args()

    data, groups_of, rng = Dataset(args.folder), read_matrix(args.matrix), random.Random(0)
    groups = sorted(set().union(*groups_of.values()))
    acl = {id: rng.sample(groups, rng.randint(1, 3)) for id in data.corpus}
    embeddings, questions = data.embeddings(), [query.text for query in data.queries("test")]
    searches = forbidden = compared = inexact = 0
    with tempfile.TemporaryDirectory() as folder:
        store = langchain_ntk.NTKVectorStore(embeddings, uri=f"{folder}/permissions.db")
        llama = llamaindex_ntk.NTKVectorStore(uri=f"{folder}/permissions.db")
        store.add_texts(
            data.corpus.values(), [{"allowed_groups": g} for g in acl.values()], ids=list(acl)
        )
        model = PrecomputedEmbedding(embeddings.vectors)
        for user in rng.sample(sorted(groups_of), args.users):
            subject = Subject(user, groups_of[user])
            readable = [id for id in acl if subject.groups.intersection(acl[id])]
            vectors = np.array([embeddings.vectors[data.corpus[id]] for id in readable])
            retriever = llamaindex_ntk.NTKRetriever(
                llama, model, subject=subject, similarity_top_k=10
            )
            for question in rng.sample(questions, args.queries):
                scores = vectors.reshape(-1, 384) @ embeddings.vectors[question]
                best = [readable[row] for row in np.argsort(-scores)[:10]]
                for mode in ("vector", "keyword", "hybrid"):
                    documents = store.similarity_search(question, 10, subject=subject, mode=mode)
                    nodes = retriever.retrieve(question, mode=mode)
                    for ids in ([d.id for d in documents], [n.node_id for n in nodes]):
                        searches += 1
                        forbidden += len(set(ids) - set(readable))
                        compared += mode == "vector"
                        inexact += mode == "vector" and ids != best
        store.close()
        llama.close()
    print(f"{searches} searches: {forbidden} forbidden chunks.")
    print(f"{compared} vector searches: {inexact} differ from a brute-force top 10.")
    raise SystemExit(bool(forbidden or inexact))


if __name__ == "__main__":
    main()
