"""Search engines. There is one: `ntk_core.backends.milvus`."""
