"""Chains as values, and running them here with a Milvus server's formulas."""
