"""Every public method of both stores and both retrievers, inherited ones included.

Each is shown to respect the subject, or is named as returning no content. When a framework adds a
method, this fails until somebody has looked at it.
"""

import asyncio
import inspect

import pytest
from llama_index.core.vector_stores.types import VectorStoreQuery
from pydantic import BaseModel

import langchain_ntk
import llamaindex_ntk
from tests.support import BOB, embed, refused

pytestmark = [pytest.mark.on("lite"), pytest.mark.filterwarnings("ignore::DeprecationWarning")]
ALL_IDS = ["old", "new", "eng", "hr", "board"]


def twinned(readers):
    return readers | {f"a{name}": arguments for name, arguments in readers.items()}


def names(text):
    """A name that ends in + has an async twin."""
    return {n.rstrip("+") for n in text.split()} | {
        f"a{n[:-1]}" for n in text.split() if n[-1] == "+"
    }


SHARED_READERS = {
    "find": ["pay"],
    "explain": ["pay"],
    "find_and_rerank": [{}],
    "scan": [],
    "get": [],
}
# `why` and `compare` refuse all but the unrestricted view, as does `who_can_read`. `count` and
# `sources` have tests of their own.
SHARED_OTHERS = """
            add+ change_authorizer+ clear+ client close+ compare+ count+ deny+ dialect drop+
            for_subject get_permissions+ grant+ permission_keys replace_source+ reset_permissions+
            set_permissions+ source_key undeny+ unrestricted why+ sync async_sync update_metadata+
            sources+ who_can_read+ erase_subject+ set_folder+
            set_folders+ get_folder+ delete_folder+
            """
PYDANTIC = {name for name in dir(BaseModel) if not name.startswith("_")}

SURFACES = {
    langchain_ntk.NTKVectorStore: (
        twinned(
            {
                **SHARED_READERS,
                "get_by_ids": [ALL_IDS],
                "search": ["pay", "mmr"],
                **{
                    name: ["pay"]
                    for name in names("""
            similarity_search similarity_search_with_score
            similarity_search_with_relevance_scores max_marginal_relevance_search
            """)
                },
                **{
                    f"{name}_by_vector": [embed("pay")]
                    for name in names("""
            similarity_search similarity_search_with_score max_marginal_relevance_search
            """)
                },
            }
        ),
        names(f"""
            {SHARED_OTHERS} add_documents+ add_embeddings+ add_texts+ as_retriever delete+
            embeddings from_documents+ from_texts+
            """),
    ),
    llamaindex_ntk.NTKVectorStore: (
        twinned(
            {**SHARED_READERS, "get_nodes": [ALL_IDS], "query": [VectorStoreQuery(embed("pay"), 9)]}
        ),
        PYDANTIC
        | names(f"""
            {SHARED_OTHERS} async_add class_name custom_model_dump delete+
            delete_nodes+ from_dict from_json persist to_dict to_json to_payload
            """),
    ),
    langchain_ntk.NTKRetriever: (
        twinned(
            {
                "invoke": ["pay"],
                "stream": ["pay"],
                "batch": [["pay"]],
                "batch_as_completed": [["pay"]],
            }
        )
        | {"transform": [lambda: iter(["pay"])], "atransform": [lambda: _once("pay")]}
        | {"astream_events": ["pay"], "astream_log": ["pay"]},
        # Those that return another Runnable reach the store through `invoke` or `batch` alone.
        # LangChain implements stream_events for chat models and graphs, and raises here.
        PYDANTIC
        | names("""
            InputType OutputType add_documents+ allowed_search_types as_tool assign bind
            config_schema config_specs configurable_alternatives configurable_fields for_subject
            get_config_jsonschema get_graph get_input_jsonschema get_input_schema
            get_lc_namespace get_name get_output_jsonschema get_output_schema get_prompts
            input_schema is_lc_serializable lc_attributes lc_id lc_secrets map output_schema
            pick pipe stream_events to_json to_json_not_implemented validate_search_type
            with_alisteners with_config with_fallbacks with_listeners with_retry with_types
            """),
    ),
    llamaindex_ntk.NTKRetriever: (
        twinned({"retrieve": ["pay"], "batch": [["pay"]]}),
        names("get_prompts update_prompts"),
    ),
}


async def _once(value):
    yield value


def exhaust(target, method, arguments):
    async def drain(stream):
        return [item async for item in stream]

    result = getattr(target, method)(*(one() if callable(one) else one for one in arguments))
    if inspect.isawaitable(result):
        return asyncio.run(result)
    if inspect.isasyncgen(result):
        return asyncio.run(drain(result))
    return list(result) if hasattr(result, "__next__") else result


@pytest.mark.parametrize("kind", SURFACES, ids=lambda kind: f"{kind.__module__}.{kind.__name__}")
def test_each_method_respects_the_subject_or_returns_no_content(store, llama, kind):
    readers, others = SURFACES[kind]
    assert {name for name in dir(kind) if not name.startswith("_")} - others == readers.keys()

    def target(view):
        chosen = view(store if kind.__module__.startswith("langchain") else llama)
        return chosen if isinstance(chosen, kind) else kind(chosen, k=9)

    for method, arguments in readers.items():
        bobs = repr(exhaust(target(lambda s: s.for_subject(BOB)), method, arguments))
        assert ("pay" in bobs, "SECRET" in bobs, "grp-" in bobs) == (True, False, False), method
        assert "SECRET" in repr(exhaust(target(lambda s: s.unrestricted()), method, arguments)), (
            method
        )
        with refused("MISSING_SUBJECT"):
            exhaust(target(lambda s: s), method, arguments)
