"""The steps of a sync, in an order in which a kill between any two leaks nothing.

Nothing is written until all the input has been read and checked. Then folders are set and
permissions narrowed, then new text is embedded and stored, and missing documents go last.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from operator import length_hint
from typing import Any, TypeVar

from ntk_core._data.chunks import Chunk
from ntk_core._data.folders import Folder
from ntk_core._data.vectors import Vector
from ntk_core._errors import ChunkError, FilterError
from ntk_core._filters import And, Branch, Filter, In
from ntk_core._flow import Flow, wait
from ntk_core._pages import pages
from ntk_core._progress import progress
from ntk_core._write.drafts import with_metadata
from ntk_core._write.folders import differing, save
from ntk_core._write.ingest import Checked, Ingest
from ntk_core._write.journal import Journal
from ntk_core._write.older_copies import Document
from ntk_core._write.reuse import stored_vectors
from ntk_core._write.sync import apply
from ntk_core._write.sync.plan import Plan, all_stored_rows, in_batches, make_plan
from ntk_core._write.sync.renames import Rename, find_renames, kept_permissions
from ntk_core._write.sync.report import SyncReport
from ntk_core._write.sync.spool import Spool
from ntk_core._write.sync.survey import Survey, Unsplit
from ntk_core._write.writer import Writer, journalled, locked

T = TypeVar("T")
_DOCUMENTS_AT_ONCE = 256


def sync(
    writer: Writer,
    items: Iterable[Chunk | Unsplit],
    where: Filter,
    folders: Sequence[Folder],
    delete_missing: bool,
    dry_run: bool,
) -> Flow[SyncReport]:
    if delete_missing:
        _require_one_tenant(writer, where)

    def run(journal: Journal) -> Flow[SyncReport]:
        job = _Sync(writer, journal, where)
        with closing(job):
            yield from wait(job.prepare, items, delete_missing)
            changed = (yield from wait(differing, writer.collection, folders)) if folders else []
            if not dry_run:
                yield from job.set_folders(changed)
                yield from job.narrow()
                yield from job.write("added", "updated")
                yield from job.delete()
            return replace(job.report(dry_run), folders=sorted(one.name for one in changed))

    return journalled(writer, run, "dry_run" if dry_run else "sync")


class _Sync:
    def __init__(self, writer: Writer, journal: Journal, where: Filter) -> None:
        self._writer, self._journal = writer, journal
        self._input, self._vectors, self._plan = Spool(), Spool(), Plan()
        self._survey = Survey(writer, where, self._input)
        self._missing: list[Document] = []
        self._renames: list[Rename] = []
        self._to_embed = self._embedded = 0

    def close(self) -> None:
        for spool in (self._input, self._vectors, self._plan.chunks):
            spool.close()

    def prepare(self, items: Iterable[Chunk | Unsplit], delete_missing: bool) -> None:
        survey, plan = self._survey, self._plan
        survey.read_store()
        with progress("Reading", length_hint(items) or None, "items") as bar:
            survey.read_input(items, bar)
        if delete_missing and not any(entry.is_in_input for entry in survey.entries.values()):
            raise ChunkError(
                "There are no documents, so delete_missing would delete them all. If that is "
                "meant, call delete or clear."
            )
        make_plan(self._writer, survey, self._input, plan)
        if delete_missing:
            self._missing = [d for d, entry in survey.entries.items() if not entry.is_in_input]
        self._pair_renamed()
        # Fetched now: by the time that moved text is written, its old chunk may be gone.
        for string, vector in stored_vectors(self._writer.collection, plan.strings):
            self._vectors.add(string, vector)
        self._to_embed = sum(string not in self._vectors for string in plan.strings)

    def _pair_renamed(self) -> None:
        entries, plan = self._survey.entries, self._plan
        arriving = {}  # a file may also be moved over another
        for document, planned in plan.documents.items() if self._missing else ():
            had = {stub.text for stub in entries[document].stubs}
            if new := [stub for stub in planned.stubs if stub.text not in had]:
                arriving[document] = new
        for found in find_renames({d: entries[d].stubs for d in self._missing}, arriving):
            planned = plan.documents[found.new]
            rename = replace(found, is_certain=found.is_certain and planned.fate == "added")
            self._renames.append(rename)
            for position, stub in enumerate(planned.stubs):
                if stub.id in plan.unnamed:
                    plan.kept[stub.id] = kept_permissions(rename, entries[rename.old].stubs, stub)
                    planned.stubs[position] = stub._replace(permissions=plan.kept[stub.id])

    def set_folders(self, changed: Sequence[Folder]) -> Flow[None]:
        """No chunk of last night may be read under tonight's folders, or the other way round."""
        if not changed:
            return
        leaving = [d for d, one in self._plan.documents.items() if one.needs_writing]
        for page in _pages([*leaving, *self._missing]):
            yield from self._locked(apply.close, page)
        yield from locked(self._journal, lambda: save(self._journal, changed))

    def narrow(self) -> Flow[None]:
        documents = self._plan.documents
        yield from self.write("permissions_changed", "unchanged")
        for renames in _pages(self._renames):
            only_narrowing = [replace(one, is_certain=False) for one in renames]
            yield from self._locked(apply.pass_on, self._plan, only_narrowing)
        for moved in _pages(self._plan.moved):
            step = partial(apply.pass_on_by_id, self._writer, self._journal, self._plan, moved)
            yield from locked(self._journal, step, flush=False)
        successors = [(d, one.stubs) for d, one in documents.items() if one.fate == "updated"]
        successors += [
            (one.old, documents[one.new].stubs) for one in self._renames if one.is_certain
        ]
        for page in _pages([(document, stubs) for document, stubs in successors if stubs]):
            yield from self._locked(apply.narrow, dict(page))

    def write(self, *fates: str) -> Flow[None]:
        plan = self._plan
        chosen = [d for d, one in plan.documents.items() if one.fate in fates and one.needs_writing]
        certain = {one.new: one for one in self._renames if one.is_certain}
        batches = in_batches((document, list(plan.chunks.read(document))) for document in chosen)
        with progress("Syncing", len(chosen), "documents") as bar:
            while batch := (yield from wait(next, batches, [])):
                documents = [document for document, _ in batch]
                ingest = Ingest(self._writer, by_document=True)
                chunks = yield from wait(self._check, ingest, batch)
                vectors = yield from self._vectors_for(ingest, chunks)
                # What widens goes last, so that it can still be undone if the model fails.
                if renames := [certain[one] for one in documents if one in certain]:
                    yield from self._locked(apply.pass_on, plan, renames)
                yield from self._locked(apply.write, plan, ingest, documents, chunks, vectors)
                bar.update(len(batch))

    def delete(self) -> Flow[None]:
        for page in _pages(self._missing):
            yield from self._locked(apply.delete, page)

    def report(self, dry_run: bool) -> SyncReport:
        report = SyncReport(embedded=self._to_embed if dry_run else self._embedded, dry_run=dry_run)
        missing = set(self._missing)
        for document, entry in sorted(self._survey.entries.items(), key=lambda item: item[1].name):
            planned = self._plan.documents.get(document)
            if document in missing:
                report.deleted.append(entry.name)
            elif entry.is_in_input:
                getattr(report, planned.fate if planned else "unchanged").append(entry.name)
            if planned and planned.is_held:
                report.held.append(entry.name)
        return report

    def _check(self, ingest: Ingest, batch: Sequence[tuple[Document, list[Any]]]) -> list[Checked]:
        old = all_stored_rows(self._writer, self._survey, [document for document, _ in batch])
        chunks = [chunk for _, parts in batch for part in parts for chunk in part]
        kept = self._plan.kept
        chunks = [with_metadata(c, kept[str(c.id)]) if str(c.id) in kept else c for c in chunks]
        return ingest.check(chunks, old)

    def _vectors_for(self, ingest: Ingest, chunks: Sequence[Checked]) -> Flow[Vector]:
        strings = {chunk.string for chunk in chunks}
        known = {one: next(self._vectors.read(one)) for one in strings if one in self._vectors}
        before = set(known)
        vectors = yield from ingest.embed(chunks, known)
        for string in known.keys() - before:
            self._vectors.add(string, known[string])
            self._embedded += 1
        return vectors

    def _locked(self, step: Any, *arguments: Any) -> Flow[None]:
        call = partial(step, self._writer, self._journal, self._survey, *arguments)
        return locked(self._journal, call, flush=False)


def _pages(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return pages(items, _DOCUMENTS_AT_ONCE)


def _require_one_tenant(writer: Writer, where: Filter) -> None:
    def names_one(tree: Filter, key: str) -> bool:
        if isinstance(tree, Branch):
            return isinstance(tree, And) and any(names_one(one, key) for one in tree.filters)
        return isinstance(tree, In) and tree.key == key and len(tree.values) == 1

    for key in writer.policy.traits.tenant_keys:
        if not names_one(where, key):
            raise FilterError(
                f"delete_missing would delete every other {key}'s documents. Say whose these are: "
                f"where={{{key!r}: ...}}."
            )
