"""Ranking quality on a BEIR-layout set, with default settings, through both adapters."""

import argparse
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd
from beir import Dataset
from llama_embedding import PrecomputedEmbedding
from pymilvus.function_chain import FunctionChain, FunctionChainStage, col, fn

import langchain_ntk
import llamaindex_ntk
from ntk_core import HTTPReranker, Subject, evaluate, train_reranker

READER = Subject("reader")
MODES = {mode: {"mode": mode} for mode in ("vector", "keyword", "hybrid")}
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
            embeddings, uri=uri, default_permissions=public, models=models
        )
        store.add_texts(list(data.corpus.values()), ids=list(data.corpus))

        chains, short = {}, {"mode": "hybrid", "candidates": SCORED}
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
        for one in (store, *(one for one, _ in stores.values())):
            one.close()


if __name__ == "__main__":
    main()
