"""What a server can do, found by trying: version strings mislead, and old servers ignore chains."""

from typing import Any
from weakref import WeakKeyDictionary

from pymilvus import AnnSearchRequest

from ntk_core import _limits
from ntk_core._rerank.chain import SCORE, Level, Merge, Sort, Stage, Step
from ntk_core._rerank.forms import stage_to_milvus
from ntk_core.backends.milvus._connection import Connection, RefusedError
from ntk_core.backends.milvus._layout import Abilities
from ntk_core.backends.milvus._schema import Names

_NO_COLUMN = "ntk_no_such_column"
_known: WeakKeyDictionary[Connection, Abilities] = WeakKeyDictionary()


def abilities_of(connection: Connection, name: str, names: Names, dim: int) -> Abilities:
    if connection not in _known:
        _known[connection] = _probe(connection, name, names, dim)
    return _known[connection]


def _probe(connection: Connection, name: str, names: Names, dim: int) -> Abilities:
    vector, no_row = [[1.0] * dim], f'{names.id} == ""'

    def refusal(level: Level, step: Step) -> str:
        call: dict[str, Any] = {"data": vector, "anns_field": names.vector, "filter": no_row}
        if isinstance(step, Merge):
            call = {"reqs": [AnnSearchRequest(vector, names.vector, {}, 1, no_row)] * 2}
        method = "hybrid_search" if isinstance(step, Merge) else "search"
        chain = stage_to_milvus(Stage(level, (step,)))
        try:
            connection.call(method, name, limit=1, function_chains=chain, **call)
        except RefusedError as error:
            return str(error)
        return ""

    # A server that ignores chains accepts even one that names no column.
    chains = _NO_COLUMN in refusal("L2", Sort(_NO_COLUMN)) and not refusal("L2", Sort(SCORE))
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
        server_formulas=True,
        hybrid_search=True,
        hybrid_chains=chains and not refusal("L2", Merge("rrf")),
    )
