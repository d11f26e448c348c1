"""Putting a rebuilt collection in the place of the old one, so that a kill loses nothing.

The old one is renamed aside, and dropped only once the new one has its name. So whatever goes
wrong, a collection that is missing gets its "old" one back, and every other spare can go.
"""

import uuid

from ntk_core._milvus.connection import Connection
from ntk_core._milvus.schema import helper_prefix


def spare_name(role: str, name: str) -> str:
    # Never used twice: a kill can leave a folder that Lite neither lists nor makes again.
    return helper_prefix(role, name) + uuid.uuid4().hex


def leftovers(connection: Connection, name: str) -> list[str]:
    prefixes = helper_prefix("new", name), helper_prefix("old", name)
    return sorted(one for one in connection.collection_names() if one.startswith(prefixes))


def swap_in(connection: Connection, name: str, new: str) -> None:
    try:
        connection.call("rename_collection", name, spare_name("old", name))
        connection.call("rename_collection", new, name)
    finally:
        recover(connection, name)


def recover(connection: Connection, name: str) -> None:
    spares = leftovers(connection, name)
    olds = [one for one in spares if one.startswith(helper_prefix("old", name))]
    if olds and not connection.call("has_collection", name):
        connection.call("rename_collection", olds[0], name)
        spares.remove(olds[0])
    for spare in spares:
        for alias in connection.call("list_aliases", spare)["aliases"]:  # they follow a rename
            connection.call("alter_alias", name, alias)
        connection.call("drop_collection", spare)
