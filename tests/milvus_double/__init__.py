"""A stand-in for a Milvus server, written from Milvus's documentation and source.

It shares no code with the packages under test, so that the two can disagree.
"""

from .server import MilvusDouble

__all__ = ["MilvusDouble"]
