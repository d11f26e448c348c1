"""Milvus 2.3.5, the newest real server that can be installed without Docker.

It is too old for ntk. `bridge.py` translates the little that it lacks, so that its timestamps,
segments, indexes, load states and accounts can be tested. `make test-server` runs all of this.
"""
