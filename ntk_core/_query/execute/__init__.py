"""Search, check each row at the gate, fuse, rerank, cut to k."""
