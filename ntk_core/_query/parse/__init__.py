"""Is the request well formed? Nothing here knows about a collection or a subject."""
