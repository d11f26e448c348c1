"""Who may read what. Nothing here writes to Milvus.

gate.py       Checks a permission: no row reaches a reader any other way.
decide.py     Decides the permissions that a chunk is stored with.
in_force.py   Lays the changes by hand over those.
by_hand.py    Turns a call such as `deny` into changes to remember.
follow.py     Keeps those changes with their documents as chunks come and go.
"""
