"""The layout on a Milvus server: HNSW, an indexed array of terms, and the server's BM25."""
