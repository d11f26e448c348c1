"""The road that every query takes, whichever door it came in by. `answer.py` walks it.

parse    Is the request well formed?
bind     Can it run on this collection, for this subject?
plan     Which legs, how many candidates, what runs in Milvus and what in this process?
execute  Search, check each row at the gate, fuse, rerank, cut to k.

A leg is one search of one collection, by vector or by keyword. A hybrid search has two.
"""
