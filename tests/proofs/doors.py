"""Every way of searching, as a function (stores, subject, query, options) -> (ids, all output)."""

import asyncio

from llama_index.core import VectorStoreIndex
from llama_index.core.llms import MockLLM
from llama_index.core.query_engine import RetrieverQueryEngine

from llamaindex_ntk import NTKRetriever
from tests.support import LlamaWords, ids

K = 50
_SORT_KEYS = {"vector": "$vectorize", "keyword": "$lexical", "hybrid": "$hybrid"}
_LLAMA_MODES = {"vector": "default", "keyword": "sparse", "hybrid": "hybrid"}


def _shown(found, *more):
    return ids(found), repr([list(found), *more])


def _retriever(store, mode):
    return store.as_retriever(k=K, mode=mode)


def _command(store, subject, query, mode, filter, rerank):
    command = {"sort": {_SORT_KEYS[mode]: query}, "filter": filter, "options": {"limit": K}}
    return store.find_and_rerank(command, subject, rerank)


def _explained(store, subject, query, **options):
    results = store.explain(query, k=K, subject=subject, **options)
    return _shown(results, results, results._repr_html_())


def _index(llama, subject, mode, **options):
    return VectorStoreIndex.from_vector_store(llama, LlamaWords()).as_retriever(
        similarity_top_k=K,
        vector_store_query_mode=_LLAMA_MODES[mode],
        vector_store_kwargs={"subject": subject, **options},
    )


def _prompt(llama, subject, query, **options):
    retriever = NTKRetriever(llama, subject=subject, similarity_top_k=K, **options)
    response = RetrieverQueryEngine.from_args(retriever, MockLLM()).query(query)
    return _shown(response.source_nodes, str(response))  # MockLLM answers with its prompt


def _config(subject, mode, **options):
    return {"configurable": {"subject": subject, **options}}


DOORS = {
    "similarity_search": lambda s, _, who, q, **o: _shown(
        s.similarity_search(q, K, subject=who, **o)
    ),
    "async view": lambda s, _, who, q, **o: _shown(
        asyncio.run(s.for_subject(who).asimilarity_search(q, K, **o))
    ),
    "mmr": lambda s, _, who, q, **o: _shown(
        s.max_marginal_relevance_search(q, K, K, subject=who, **o)
    ),
    "invoke": lambda s, _, who, q, **o: _shown(
        _retriever(s, o["mode"]).invoke(q, _config(who, **o))
    ),
    "batch": lambda s, _, who, q, **o: _shown(
        _retriever(s, o["mode"]).batch([q, q], _config(who, **o))[1]
    ),
    "explain": lambda s, _, who, q, **o: _explained(s, who, q, **o),
    "find_and_rerank": lambda _, li, who, q, **o: _shown(_command(li, who, q, **o)),
    "index": lambda _, li, who, q, **o: _shown(_index(li, who, **o).retrieve(q)),
    "async index": lambda _, li, who, q, **o: _shown(
        asyncio.run(_index(li, who, **o).aretrieve(q))
    ),
    "prompt": lambda _, li, who, q, **o: _prompt(li, who, q, **o),
    "scan": lambda s, _, who, q, **o: _shown(list(s.scan(o["filter"], subject=who))),
    "get_nodes": lambda _, li, who, q, **o: _shown(li.get_nodes(None, o["filter"], subject=who)),
}
