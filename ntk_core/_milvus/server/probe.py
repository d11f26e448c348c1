"""What a server can do, found by trying: version strings mislead, and old servers ignore chains."""

from typing import Any
from weakref import WeakKeyDictionary

from pymilvus import AnnSearchRequest

from ntk_core import _limits
from ntk_core._data.chain import SCORE, Level, Merge, Sort, Stage, Step
from ntk_core._milvus.chains import stage_to_milvus
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.errors import NO_SUCH_COLUMN, NoSuchColumnError, RefusedError
from ntk_core._milvus.layout import Abilities
from ntk_core._milvus.schema import Names

_known: WeakKeyDictionary[Connection, Abilities] = WeakKeyDictionary()


def abilities_of(connection: Connection, name: str, names: Names, dim: int) -> Abilities:
    if connection not in _known:
        _known[connection] = _probe(connection, name, names, dim)
    return _known[connection]


def _probe(connection: Connection, name: str, names: Names, dim: int) -> Abilities:
    vector, no_row = [[1.0] * dim], f'{names.id} == ""'

    def refusal(level: Level, step: Step) -> RefusedError | None:
        call: dict[str, Any] = {"data": vector, "anns_field": names.vector, "filter": no_row}
        if isinstance(step, Merge):
            call = {"reqs": [AnnSearchRequest(vector, names.vector, {}, 1, no_row)] * 2}
        method = "hybrid_search" if isinstance(step, Merge) else "search"
        chain = stage_to_milvus(Stage(level, (step,)))
        try:
            connection.call(method, name, limit=1, function_chains=chain, **call)
        except RefusedError as error:
            return error
        return None

    # A server that ignores chains accepts even one that names no column.
    reads_chains = isinstance(refusal("L2", Sort(NO_SUCH_COLUMN)), NoSuchColumnError)
    chains = reads_chains and not refusal("L2", Sort(SCORE))
    levels = {"L0", "L2"} if chains else set()
    if chains and not refusal("L1", Sort(SCORE)):
        levels.add("L1")
    return Abilities(
        max_hits=_limits.HITS,
        page_rows=4096,
        remote=True,
        # Some 2.6 releases leave a placeholder under `not` unfilled. No server with chains does.
        negation=chains,
        chain_levels=frozenset(levels),
        hybrid_chains=chains and not refusal("L2", Merge("rrf")),
    )
