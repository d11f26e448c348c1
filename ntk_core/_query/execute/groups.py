"""`group_by`: at most so many hits for each value of a key."""

from collections import Counter
from collections.abc import Hashable, Sequence

from ntk_core._data.chunks import Hit
from ntk_core._data.metadata import lookup, plain
from ntk_core._data.rows import source_name


class Groups:
    """Counts the hits that it has let in, over one or more rounds of candidates."""

    def __init__(self, key: str, size: int) -> None:
        self._key, self._size = key, size
        self._seen: set[str] = set()
        self._sizes: Counter[Hashable] = Counter()

    def let_in(self, hits: Sequence[Hit]) -> list[int]:
        """The positions of those that are new, and whose group has room."""
        positions = []
        for position, hit in enumerate(hits):
            if (
                hit.id not in self._seen
                and self._sizes[group := group_of(hit, self._key)] < self._size
            ):
                self._sizes[group] += 1
                positions.append(position)
            self._seen.add(hit.id)
        return positions


def group_of(hit: Hit, key: str) -> Hashable:
    """Without a "source" of its own a hit goes by its document. With no value, it stands alone."""
    if (value := lookup(hit.metadata, key)) is None:
        return ("document", hit.document) if key == "source" and hit.document else ("id", hit.id)
    return source_name(value) or repr(plain(value))
