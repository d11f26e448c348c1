"""Searching through folders, and changing them. Scenarios as in paths.py."""

import copy
import gc
import random
import tracemalloc
from statistics import median

from contenders import Ours, interleaved
from paths import Bench, in_a_new_process
from syncing import FRAMEWORKS
from workload import CHUNKS_PER_DOCUMENT, Workload, seconds

from ntk_core import Subject

FOLDERS, DEPTH, SPACES, PERCENTS = 10_000, 12, 100, (1, 10, 50)


class Tree:
    """100 spaces, each open to one group. Every other folder inherits from its parent.

    The documents are dealt evenly to the spaces, so a subject in n groups reads n percent.
    """

    def __init__(self, work: Workload, count: int) -> None:
        rng, self.folders, spaces = random.Random(2), {}, []
        for group in work.names[:SPACES]:
            names = [group]
            self.folders[group] = {"allowed_groups": group}
            for number in range(1, count // SPACES):
                with_room = [name for name in names if name.count("/") < DEPTH - 1]
                parent = names[-1] if number < DEPTH else rng.choice(with_room)
                names.append(f"{parent}/{number}")
                self.folders[names[-1]] = {"inherits_access": parent}
            spaces.append(names)
        homes = [rng.choice(spaces[n % SPACES]) for n in range(work.count // CHUNKS_PER_DOCUMENT)]
        self.homes = [home for home in homes for _ in range(CHUNKS_PER_DOCUMENT)]
        # The same access, said with a list on each chunk.
        self.flat = copy.copy(work)
        self.flat.groups = [[home.partition("/")[0]] for home in self.homes]
        self.flat.subjects = {percent: work.names[:percent] for percent in PERCENTS}

    def metadata(self) -> list[dict]:
        pairs = zip(self.homes, self.flat.extras, strict=True)
        return [{"inherits_access": home, **more} for home, more in pairs]

    def subject(self, percent: int) -> Subject:
        return Subject("someone", self.flat.subjects[percent])


def folder_search(bench: Bench):
    tree = Tree(bench.work, FOLDERS)
    nested, flat = bench.new().filled(tree.metadata()), bench.new().filled(tree.flat.metadata())
    nested.store.set_folders(tree.folders)
    what = f"Search with {FOLDERS:,} folders {DEPTH} deep"
    for percent in PERCENTS:
        doors = nested.doors(tree.subject(percent))
        for query in bench.work.queries[:20]:
            found = [document.id for document in doors["LangChain"](query)]
            assert [node.node_id for node in doors["LlamaIndex"](query)] == found
            assert tree.flat.recall(percent, query, found) == 1
        ratios = bench.ratios(doors, flat.doors(tree.subject(percent)))
        yield f"{what}, {percent}% readable", "flat lists", ratios

    def as_newcomers(ours: Ours) -> dict:
        """Nobody searches twice, so nothing that was worked out for a subject can be reused."""

        def search(door: str):
            groups = tree.flat.subjects[50]
            each = (ours.doors(Subject(f"{door}{n}", groups))[door] for n in range(11))
            ready = iter(list(each))
            return lambda query: next(ready)(query)

        return {door: search(door) for door in FRAMEWORKS}

    ratios = bench.ratios(as_newcomers(nested), as_newcomers(flat), 10)
    yield f"{what}, 50% readable, a subject's first", "flat lists", ratios
    nested.close()
    flat.close()


def _folder_figures(folders: int, count: int, uri: str) -> dict[str, dict[str, float]]:
    work = Workload(count)
    tree, query = Tree(work, folders), work.queries[0]
    ours = Ours(work, uri).filled(tree.metadata())
    doors = ours.doors(tree.subject(50))
    ours.store.set_folder("first", allowed_groups=[])  # makes the place where folders are kept
    doors["LangChain"](query)

    gc.collect()
    setting = seconds(lambda: ours.store.set_folders(tree.folders))[0]
    searching = interleaved(doors, work.queries[:20])

    def change_one(number: int) -> None:
        ours.store.set_folder(work.names[0], allowed_groups=[work.names[0], f"new{number}"])
        doors["LangChain"](query)

    changing = median(seconds(lambda n=n: change_one(n))[0] for n in range(5))
    # The process's own peak is the ingest's, and would hide the folders'.
    tracemalloc.start()
    ours.store.set_folders(tree.folders)
    doors["LangChain"](query)
    return {
        "setting them all": {"LangChain": setting},
        "a search": searching,
        "changing one, and the next search": {"LangChain": changing},
        "peak memory that Python allocates": {"LangChain": tracemalloc.get_traced_memory()[1]},
    }


def folder_scale(bench: Bench):
    few, many = (
        in_a_new_process(_folder_figures, folders, bench.work.count, bench.new_uri())
        for folders in (FOLDERS // 10, FOLDERS)
    )
    for what, doors in few.items():
        ratios = {door: many[what][door] / doors[door] for door in doors}
        yield f"Ten times the folders: {what}", f"{FOLDERS // 10:,} folders", ratios


def _revoking_ms(count: int, uri: str) -> dict[str, float]:
    work, subject = Workload(count), Subject("someone", "staff")
    ours = Ours(work, uri).filled([{"inherits_access": "all", **more} for more in work.extras])
    figures = {}
    for door, store in zip(FRAMEWORKS, (ours.store, ours.llama), strict=True):
        search, spent = ours.doors(subject)[door], []
        for query in work.queries[:9]:
            store.set_folder("all", allowed_groups="staff")
            assert search(query)
            spent.append(seconds(lambda s=store: s.set_folder("all", allowed_groups=[]))[0])
            assert not search(query)
        figures[door] = 1000 * median(spent)
    return figures


def folder_revoking(bench: Bench):
    """Both sizes are held to a search at the usual size, as revoking should not grow."""
    for count in (bench.work.count, 10 * bench.work.count):
        revoking = in_a_new_process(_revoking_ms, count, bench.new_uri())
        searching = interleaved(bench.usual.doors(bench.subjects[50]), bench.work.queries[:30])
        ratios = {door: ms / searching[door] for door, ms in revoking.items()}
        what = f"Revoking a folder that holds all {count:,} chunks"
        yield what, "a search at the usual size", ratios


SCENARIOS = {one.__name__: one for one in (folder_search, folder_scale, folder_revoking)}
