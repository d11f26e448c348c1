"""Adding, deleting and changing chunks, for the stores and the backend alike."""
