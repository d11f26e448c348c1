"""What is stored and what comes back: chunks, hits, metadata, declared fields, vectors."""
