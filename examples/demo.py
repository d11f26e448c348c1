"""One question, two subjects, with and without a freshness chain, through both frameworks."""

from datetime import timedelta

from handbook import ALICE, BOB
from lcel_chain import build_chain
from llama_index.core import VectorStoreIndex
from llamaindex_engines import engine_options
from stand_ins import indexed_handbook, quoting_model

import langchain_ntk
import llamaindex_ntk
from ntk_core import freshness

QUESTION = "How big is the annual pay raise?"
RERANKS = {
    "by relevance": None,
    "with freshness": freshness("published_at", timedelta(days=180), weight=1),
}

with (
    indexed_handbook() as uri,
    langchain_ntk.NTKVectorStore(langchain_ntk.LocalEmbeddings(), uri=uri) as store,
    llamaindex_ntk.NTKVectorStore(uri=uri) as same_collection,
):
    chain = build_chain(store, quoting_model)
    index = VectorStoreIndex.from_vector_store(same_collection, llamaindex_ntk.LocalEmbedding())
    print(
        f"{QUESTION}\n(In place of an LLM, a stand-in quotes the first passage that it is given.)"
    )
    for subject, role in ((ALICE, "in HR"), (BOB, "an engineer")):
        for title, rerank in RERANKS.items():
            config = {"configurable": {"subject": subject, "rerank": rerank}}
            engine = index.as_query_engine(**engine_options(subject, rerank))
            print(f"\n{subject.id}, {role}, {title}")
            print(f"  LangChain:  {chain.invoke(QUESTION, config)}")
            print(f"  LlamaIndex: {engine.query(QUESTION)}")
