"""A copy under another embedding model. It keeps an unfinished attempt's vectors, and no more."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ntk_core._data.changes import Edits
from ntk_core._data.records import Record
from ntk_core._data.rows import digest
from ntk_core._data.vectors import Embedder, unit
from ntk_core._filters import EVERYTHING
from ntk_core._flow import run
from ntk_core._milvus import fetch
from ntk_core._milvus.collection import Collection, check_dimensions
from ntk_core._milvus.cursor import Cursor
from ntk_core._milvus.schema import Blueprint
from ntk_core._pages import pages
from ntk_core._write.ingest import BATCH
from ntk_core._write.journal import Journal

_ATTEMPT = "ntk.copy.attempt"


class Reembedding:
    """Its methods need exclusive access to `into`."""

    def __init__(self, embedder: Embedder, into: Collection) -> None:
        self._embedder, self._into = embedder, into
        self._copied: set[str] = set()
        # A model need not declare a name, so it is known by what it makes of one text.
        self._sample = unit(run(embedder.embed_query("Which model is this?"))[None])[0]

    def blueprint(self, given: Blueprint) -> Blueprint:
        settings = replace(given.settings, embedding=self._embedder.current_name())
        blueprint = replace(given, dim=len(self._sample), settings=settings)
        attempt = {"shape": _shape(blueprint), "sample": self._sample[:32].tolist()}
        return replace(blueprint, notes={**given.notes, _ATTEMPT: json.dumps(attempt)})

    def can_resume(self, blueprint: Blueprint) -> bool:
        described = self._into.connection.call("describe_collection", self._into.name)
        attempt = json.loads(described["properties"].get(_ATTEMPT, "{}"))
        return attempt.get("shape") == _shape(blueprint) and bool(
            np.allclose(attempt["sample"], self._sample[:32], atol=0.005)
        )

    def batches(self, batches: Iterable[list[Record]]) -> Iterator[list[Record]]:
        for records in batches:
            yield from map(self._embedded, pages(records, BATCH))

    def remove_leftovers(self) -> None:
        """What an earlier attempt wrote, and the source no longer has."""
        into, journal = self._into, Journal(self._into)
        layout = into.layout
        assert layout is not None
        rows = Cursor(into, layout, EVERYTHING, latest=True).rows(text=False)
        journal.erase(layout, [row.id for row in rows if row.id not in self._copied])
        journal.flush()
        if companion := into.companion:
            journal.remember(Edits(dropped=list(companion.everything(into.connection))))
            if folders := list(into.latest_folders()):
                companion.save_folders(into.connection, (), folders)

    def _embedded(self, records: list[Record]) -> list[Record]:
        layout, rows = self._into.layout, [record.row for record in records]
        assert layout is not None
        earlier = fetch.get(self._into, layout, [row.id for row in rows], vectors=True, latest=True)
        vectors = {row.text: row.vector for row in earlier}
        if texts := list({row.text: None for row in rows if row.text not in vectors}):
            made = run(self._embedder.embed_texts(texts))
            check_dimensions(layout, made.shape[1])
            vectors.update(zip(texts, made, strict=True))
        self._copied.update(row.id for row in rows)
        return [replace(one, row=replace(one.row, vector=vectors[one.row.text])) for one in records]


def _shape(blueprint: Blueprint) -> str:
    settings = replace(blueprint.settings, generation=None, source_keys={})
    return digest(repr((blueprint.dim, settings.to_properties(), blueprint.server)))
