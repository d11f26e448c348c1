"""The layout on Milvus Lite: no indexes, and only filters that Lite evaluates in Arrow."""
