"""A LlamaIndex query engine and chat engine. Each belongs to one subject, and is cheap to make."""

from handbook import ALICE, BOB
from llama_index.core import VectorStoreIndex
from stand_ins import QuotingLLM, indexed_handbook

from llamaindex_ntk import CheckedMemory, LocalEmbedding, NTKVectorStore
from ntk_core import Subject


def engine_options(subject: Subject, rerank=None) -> dict:
    return {
        "llm": QuotingLLM(),
        "similarity_top_k": 3,
        "vector_store_query_mode": "hybrid",
        "vector_store_kwargs": {"subject": subject, "rerank": rerank},
    }


if __name__ == "__main__":
    with indexed_handbook() as uri, NTKVectorStore(uri=uri) as store:
        index, question = (
            VectorStoreIndex.from_vector_store(store, LocalEmbedding()),
            "What is the raise budget?",
        )
        for subject in (ALICE, BOB):
            print(
                f"{subject.id}: {index.as_query_engine(**engine_options(subject)).query(question)}"
            )
            # A chat engine remembers what it was told. This memory forgets what is revoked.
            memory = CheckedMemory(store, subject)
            chat = index.as_chat_engine("context", memory=memory, **engine_options(subject))
            print(f"{subject.id}: {chat.chat(question)}")
