"""What happens to rows first, as they come back from Milvus."""

from collections.abc import Sequence

from ntk_core._access.gate import Gate
from ntk_core._data.chunks import Hit
from ntk_core._filters import EVERYTHING, Filter
from ntk_core._flow import Flow


def recheck(hits: Sequence[Hit], gate: Gate, filter: Filter) -> Flow[list[Hit]]:
    admitted = yield from gate.admit(hits)
    if filter == EVERYTHING:
        return admitted
    return [hit for hit in admitted if filter.matches(hit.metadata, hit.id)]
