"""Ranking quality on a BEIR-layout set, with default settings, through both adapters."""

import argparse
import random
import tempfile
from datetime import datetime, timedelta, timezone
from functools import cache
from pathlib import Path

import pandas as pd
from beir import Dataset
from llama_embedding import PrecomputedEmbedding
from pymilvus.function_chain import FunctionChain, FunctionChainStage, col, fn

import langchain_ntk
import llamaindex_ntk
from ntk_core import HTTPReranker, Subject, boost, evaluate, feedback, freshness, train_reranker

READER = Subject("reader")
MODES = {mode: {"mode": mode} for mode in ("vector", "keyword", "hybrid")}
OPTIONS = {
    "hybrid by score": {"mode": "hybrid", "fusion": "score"},
    "hybrid + feedback": {"mode": "hybrid", "rerank": feedback()},
}
# The dates and counts are random, so these show what a recipe costs when they say nothing.
RECIPES = {
    f"{mode} + random {recipe}": {"mode": mode, "rerank": recipe}
    for mode in MODES
    for recipe in (freshness("at"), boost("views"))
}
LEGS = ["$score", "$vector_score", "$vector_rank", "$keyword_score", "$keyword_rank"]
SCORED = 20  # hits that the cross-encoder reads


def cross_encoded(output: str):
    def chain(query: str) -> FunctionChain:
        score = fn.rerank_model(col("content"), queries=[query], provider="ce")
        return FunctionChain(FunctionChainStage.L2_RERANK).map(output, score).sort("$score")

    return chain


def remembering(scorer):
    """Several configurations score the same pairs, and the model is slow."""
    remembered = cache(lambda query, texts: scorer(query, texts))
    return lambda query, texts: remembered(query, tuple(texts))


def random_fields(count: int) -> list[dict]:
    """Dates from the past year, and counts of every order of magnitude up to a million."""
    rng, now = random.Random(0), datetime.now(timezone.utc)
    return [
        {"at": now - timedelta(days=rng.uniform(0, 365)), "views": int(10 ** rng.uniform(0, 6))}
        for _ in range(count)
    ]


def newer_comes_first(store, data: Dataset, queries: list) -> dict[str, float]:
    """Each query's answer is made two years old, and gets a successor with a sentence less."""
    now, answers = datetime.now(timezone.utc), {min(q.grades): q for q in queries[:100]}
    store.update_metadata(list(answers), at=now - timedelta(days=730))
    texts = [data.corpus[id].rpartition(". ")[0] or data.corpus[id] for id in answers]
    vectors = langchain_ntk.LocalEmbeddings().embed_documents(texts)
    newer = [{"at": now - timedelta(days=7), "views": 0}] * len(texts)
    store.add_embeddings(texts, vectors, newer, ids=[f"new {id}" for id in answers])

    def first_version(id: str, mode: str) -> str | None:
        found = store.find(
            answers[id].text, subject=READER, mode=mode, k=10, rerank=freshness("at")
        )
        return next((hit.id for hit in found if hit.id in (id, f"new {id}")), None)

    firsts = {
        mode: list(filter(None, (first_version(id, mode) for id in answers))) for mode in MODES
    }
    return {
        mode: round(sum(id.startswith("new ") for id in ids) / len(ids), 2)
        for mode, ids in firsts.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--train", metavar="SPLIT", help="also train a reranker on this split")
    parser.add_argument("--reranker", metavar="URL", help="also try this Cohere-style endpoint")
    args = parser.parse_args()

    data = Dataset(args.folder)
    queries, embeddings = data.queries(args.split), data.embeddings()
    models = {"ce": remembering(HTTPReranker(args.reranker, timeout=300))} if args.reranker else {}
    with tempfile.TemporaryDirectory() as folder:
        uri = f"{folder}/quality.db"
        public = {"allowed_groups": "*"}
        store = langchain_ntk.NTKVectorStore(
            embeddings,
            uri=uri,
            default_permissions=public,
            fields={"at": datetime, "views": int},
            models=models,
        )
        texts = list(data.corpus.values())
        store.add_texts(texts, random_fields(len(texts)), ids=list(data.corpus))

        chains, short = OPTIONS | RECIPES, {"mode": "hybrid", "candidates": SCORED}
        if args.reranker:
            chains["hybrid + cross-encoder"] = {**short, "rerank": cross_encoded("$score")}
        trainings = {"hybrid + xgboost": ({"mode": "hybrid"}, {})} if args.train else {}
        if args.train and args.reranker:
            stacked = {"features": [*LEGS, "ce"], "before": cross_encoded("ce")}
            trainings["hybrid + cross-encoder + xgboost"] = (short, stacked)
        for name, (search, extra) in trainings.items():
            taught = data.queries(args.train)
            trained = train_reranker(
                store.for_subject(READER), taught, name=name, **search, **extra
            )
            models[name], chains[name] = trained.booster, {**search, "rerank": trained.chain}

        llama_model = PrecomputedEmbedding(embeddings.vectors)
        stores = {
            "LangChain": (langchain_ntk.NTKVectorStore(embeddings, uri=uri, models=models), chains),
            "LlamaIndex": (llamaindex_ntk.NTKVectorStore(embed_model=llama_model, uri=uri), {}),
        }
        tables = {
            name: evaluate(one.for_subject(READER), queries, MODES | more)
            for name, (one, more) in stores.items()
        }
        print(pd.concat(tables).round(3).to_string())
        print(
            "With freshness, the newer version is first:", newer_comes_first(store, data, queries)
        )
        for one in (store, *(one for one, _ in stores.values())):
            one.close()


if __name__ == "__main__":
    main()
