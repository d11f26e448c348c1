"""Can it run on this collection, for this subject? All is checked before anything is searched."""
