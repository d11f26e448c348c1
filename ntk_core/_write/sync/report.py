"""What a sync did."""

from dataclasses import dataclass, field
from html import escape

_KINDS = ("added", "updated", "permissions_changed", "unchanged", "deleted", "held", "folders")
_NAMES_SHOWN = 5


@dataclass(frozen=True, repr=False)
class SyncReport:
    """The sources of the documents, by what became of them. Each is in one of the first five.

    Attributes:
        added: New to the store.
        updated: Their text or metadata changed, and perhaps their permissions too.
        permissions_changed: Nothing else about them changed.
        unchanged: The store already matched.
        deleted: Stored, and not in the input.
        held: A change by hand overrides what the input says of their permissions.
        folders: The names of the folders that were new, or whose permissions were replaced.
        embedded: How many strings went to the embedding model.
        dry_run: Whether all this is only what would have happened.
    """

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    permissions_changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    embedded: int = 0
    dry_run: bool = False

    def __repr__(self) -> str:
        lines = [f"{kind:<20}{count:>7}  {names}".rstrip() for kind, count, names in self._rows()]
        return "\n".join([self._title(), *lines])

    def _repr_html_(self) -> str:
        cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in self._rows())
        rows = "".join(f"<tr>{row}</tr>" for row in cells)
        return f"<table><caption>{self._title()}</caption>{rows}</table>"

    def _title(self) -> str:
        return "SyncReport (dry run: nothing was changed)" if self.dry_run else "SyncReport"

    def _rows(self) -> list[tuple[str, str, str]]:
        rows = []
        for kind in _KINDS:
            sources = getattr(self, kind)
            shown = [] if kind == "unchanged" else [repr(s[-80:]) for s in sources[:_NAMES_SHOWN]]
            more = ["…"] if shown and len(sources) > len(shown) else []
            rows.append((kind, f"{len(sources):,}", ", ".join(shown + more)))
        return [*rows, ("embedded", f"{self.embedded:,}", "")]
