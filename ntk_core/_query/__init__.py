"""The road that every query takes, whichever door it came in by.

parse    Is the request well formed?
bind     Can it run on this collection, for this subject?
plan     Which legs, how many candidates, what runs in Milvus and what here?
build    Which Milvus calls?
execute  Search, re-check, fuse, rerank, cut to k.

`retriever.py` walks it.
"""
