"""The road that every query takes, whichever door it came in by.

parse    Is the request well formed?
bind     Can it run on this collection, for this subject?
plan     Which legs, how many candidates, what runs in Milvus and what here?
build    Which Milvus calls?
execute  Search, re-check, fuse, rerank, cut to k.

`retriever.py` walks it. The collection calls `build` as it sends each search, because on Lite
a filter must be built under the same lock that it runs under.
"""
