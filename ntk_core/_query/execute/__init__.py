"""Search, re-check, fuse, rerank, cut to k. Each raw read here is followed by `recheck`."""
