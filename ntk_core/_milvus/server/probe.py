"""What a server can do, found by trying: version strings mislead, and old servers ignore chains."""

from typing import Any

from pymilvus import AnnSearchRequest

from ntk_core import _limits
from ntk_core._data.chain import SCORE, Level, Merge, Sort, Stage, Step
from ntk_core._milvus.chains import stage_to_milvus
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.errors import NO_SUCH_COLUMN, NoSuchColumnError, RefusedError
from ntk_core._milvus.layout import Abilities
from ntk_core._milvus.schema import Names


def abilities_of(connection: Connection, name: str, names: Names, dim: int) -> Abilities:
    """Only a refusal counts as a no. Any passing failure is raised, and nothing is concluded."""
    vector, no_row = [[1.0] * dim], f'{names.id} == ""'

    def refusal(level: Level, step: Step) -> RefusedError | None:
        call: dict[str, Any] = {"data": vector, "anns_field": names.vector, "filter": no_row}
        if isinstance(step, Merge):
            call = {"reqs": [AnnSearchRequest(vector, names.vector, {}, 1, no_row)] * 2}
        method = "hybrid_search" if isinstance(step, Merge) else "search"
        chain = stage_to_milvus(Stage(level, (step,)))
        try:
            connection.call(
                method, name, limit=1, function_chains=chain, consistency_level="Eventually", **call
            )
        except RefusedError as error:
            return error
        return None

    def refuses(filter: str) -> bool:
        try:
            connection.call("query", name, filter, limit=1, consistency_level="Eventually")
        except RefusedError:
            return True
        return False

    # Some 2.6 releases never fill a placeholder under `not`, and so do not miss its value either.
    negation = refuses(f"not ({names.id} in {{p0}})") and not refuses(f'not ({names.id} in [""])')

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
        negation=negation,
        chain_levels=frozenset(levels),
        hybrid_chains=chains and not refusal("L2", Merge("rrf")),
    )
