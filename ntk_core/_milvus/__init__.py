"""Talking to Milvus. Reads give `Row`s, which nobody has checked: see `_access/gate.py`."""
