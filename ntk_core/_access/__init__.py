"""Who may read what. `gate.py` holds the check that every read passes through."""
