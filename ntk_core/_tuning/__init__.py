"""Measuring retrieval against labelled queries, and learning a reranker from them."""
