"""Putting a rebuilt collection in the place of the old one, so that a kill loses nothing.

The old one is renamed aside only once the new one is whole. So after a kill, a collection that is
missing beside an "old" one needs just the second rename, and any other "new" one is unfinished.
"""

import uuid

from ntk_core._milvus.connection import Connection
from ntk_core._milvus.schema import helper_prefix


def spare_name(role: str, name: str) -> str:
    # Never used twice: a kill can leave a folder that Lite neither lists nor makes again.
    return helper_prefix(role, name) + uuid.uuid4().hex


def leftovers(connection: Connection, name: str) -> list[str]:
    """The new collection, then the old."""
    prefixes = helper_prefix("new", name), helper_prefix("old", name)
    return sorted(one for one in connection.collection_names() if one.startswith(prefixes))


def swap_in(connection: Connection, name: str) -> None:
    connection.call("rename_collection", name, spare_name("old", name))
    finish_or_undo(connection, name)


def finish_or_undo(connection: Connection, name: str) -> None:
    spares = leftovers(connection, name)
    if len(spares) == 2 and not connection.call("has_collection", name):
        connection.call("rename_collection", spares.pop(0), name)
    for spare in spares:
        for alias in connection.call("list_aliases", spare)["aliases"]:  # they follow a rename
            connection.call("alter_alias", name, alias)
        connection.call("drop_collection", spare)
