"""A store against a plain dictionary, through any sequence of changes and reads."""

import itertools
import logging
import random
import re
import shutil
import tempfile
import uuid
from collections import Counter
from contextlib import ExitStack, contextmanager

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from langchain_core.documents import Document
from llama_index.core.schema import TextNode
from pymilvus.function_chain import col, fn

import langchain_ntk
import llamaindex_ntk
from ntk_core import Subject, boost
from tests.conftest import REAL_SERVER
from tests.milvus_double import MilvusDouble
from tests.proofs.doors import DOORS
from tests.support import MODES, LlamaWords, Words, chain, ids, lite_server, refused

GROUPS = [f"grp-{letter}" for letter in "abcdef"]
SUBJECTS = [
    Subject("ann", GROUPS[:1]),
    Subject("ben", GROUPS[1:3]),
    Subject("cy"),
    Subject("di", GROUPS[2:]),
]
NAMES = st.lists(st.sampled_from([subject.id for subject in SUBJECTS]), max_size=2, unique=True)
IDS = st.sampled_from([*"pqrstuvw", "it's", "\\"])
ACLS = st.fixed_dictionaries(
    {"allowed_groups": st.lists(st.sampled_from([*GROUPS, "*"]), max_size=5, unique=True)},
    optional={
        "allowed_users": NAMES,
        "denied_users": NAMES,
        "denied_groups": st.lists(st.sampled_from(GROUPS), max_size=1),
    },
)
FILTERS = [
    (None, lambda n: True),
    ({"n": {"$gte": 1}}, lambda n: n >= 1),
    ({"source": {"$ne": "s0"}}, lambda n: n != 0),
    ({"$or": [{"source": {"$contains": "2"}}, {"n": 0}]}, lambda n: n in (0, 2)),
]
SCORED = chain().map("$score", fn.rerank_model(col("content"), queries=["q"], provider="spy"))
TALLY = Counter()


def may_read(subject, row):
    """The rules as the manual states them, sharing no code with the package."""
    acl, groups = row["acl"], set(subject.groups)
    if subject.id in acl.get("denied_users", []) or groups & set(acl.get("denied_groups", [])):
        return False
    by_group = (groups | {"*"}) & set(acl.get("allowed_groups", []))
    return (
        row["owner"] == subject.id or subject.id in acl.get("allowed_users", []) or bool(by_group)
    )


class Logs(logging.Handler):
    def __init__(self, seen):
        super().__init__()
        self.emit = lambda record: seen.append(record.getMessage())


@contextmanager
def machine_on(engine, reads_per_step=3):
    with ExitStack() as stack:
        if engine == "lite server":
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            uri = stack.enter_context(lite_server(folder))
        elif engine[0].isdigit():
            uri = stack.enter_context(MilvusDouble(profile=engine)).uri
        else:
            uri = {"real": REAL_SERVER, "lite": None}[engine]  # on Lite, each run makes a folder
        yield type("Machine", (Machine,), {"uri": uri, "reads_per_step": reads_per_step})


class Machine(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 2**16))
    def start(self, seed):
        self.folder, self.name = tempfile.mkdtemp(), f"machine_{uuid.uuid4().hex}"
        self.model, self.seen, self.versions = {}, [], itertools.count()
        self.random, self.logs = random.Random(seed), Logs(self.seen)
        logging.getLogger().addHandler(self.logs)
        self.open()

    def open(self):
        options = {
            "uri": self.uri or f"{self.folder}/machine.db",
            "collection_name": self.name,
            "fields": {"n": int},
            "models": {"spy": lambda query, texts: self.seen.extend(texts) or [1] * len(texts)},
        }
        self.store = langchain_ntk.NTKVectorStore(Words(), **options)
        self.llama = llamaindex_ntk.NTKVectorStore(embed_model=LlamaWords(), **options)

    def teardown(self):
        if hasattr(self, "llama"):
            logging.getLogger().removeHandler(self.logs)
            self.llama.client.drop_collection(self.name)
            self.store.close()
            self.llama.close()
            shutil.rmtree(self.folder)

    def new_row(self, n, acl, owner=None):
        """Each version of each chunk has a mark of its own, so an old one is a leak too."""
        row = {"mark": f"mark{next(self.versions)}x", "n": n, "acl": acl, "owner": owner}
        return row, f"pay {row['mark']}", {"n": n, "source": f"s{n}", **acl}

    @rule(
        chunks=st.dictionaries(IDS, st.tuples(st.integers(0, 2), ACLS), min_size=1, max_size=4),
        as_nodes=st.booleans(),
    )
    def add(self, chunks, as_nodes):
        made = {id: self.new_row(*chunk) for id, chunk in chunks.items()}
        if as_nodes:
            self.llama.add(
                [TextNode(id_=id, text=text, metadata=m) for id, (_, text, m) in made.items()]
            )
        else:
            self.store.add_documents(
                [Document(text, id=id, metadata=m) for id, (_, text, m) in made.items()]
            )
        self.model |= {id: row for id, (row, _, _) in made.items()}

    @rule(subject=st.sampled_from(SUBJECTS), id=IDS, n=st.integers(0, 2))
    def upload(self, subject, id, n):
        row, text, metadata = self.new_row(n, {}, subject.id)
        view = self.store.for_subject(subject)
        if id in self.model and self.model[id]["owner"] != subject.id:
            with refused("FORBIDDEN"):
                view.add_texts([text], [metadata], ids=[id])
        else:
            view.add_texts([text], [metadata], ids=[id])
            self.model[id] = row

    @rule(id=IDS, subject=st.none() | st.sampled_from(SUBJECTS))
    def delete(self, id, subject):
        self.store.delete([id], subject=subject)
        if id in self.model and (subject is None or self.model[id]["owner"] == subject.id):
            del self.model[id]

    @rule(which=IDS | st.integers(0, 2), acl=ACLS)
    def set_permissions(self, which, acl):
        by_id = isinstance(which, str)
        rows = [
            row
            for id, row in self.model.items()
            if (id == which if by_id else row["n"] == which and not row["owner"])
        ]
        selector = {"ids": which} if by_id else {"where": {"n": which}}
        assert self.llama.set_permissions(**selector, missing_ok=True, **acl) == len(rows)
        for row in rows:
            row["acl"] = row["acl"] | acl

    @rule(id=IDS, n=st.integers(0, 2), acl=ACLS)
    def replace_source(self, id, n, acl):
        row, text, metadata = self.new_row(n, acl)
        self.store.replace_source(f"s{n}", [Document(text, id=id, metadata=metadata)])
        self.model = {
            key: old for key, old in self.model.items() if old["n"] != n or old["owner"]
        } | {id: row}

    @rule()
    def restart(self):
        self.store.close()
        self.llama.close()
        self.open()

    @invariant()
    def each_subject_reads_just_what_the_model_allows(self):
        pick = self.random.choice
        for _ in range(self.reads_per_step):
            subject, (filter, passes), door = pick(SUBJECTS), pick(FILTERS), pick(list(DOORS))
            options = {
                "mode": pick(MODES),
                "filter": filter,
                "rerank": pick([None, SCORED, boost("n"), chain().sort("n")]),
            }
            allowed = {id: row for id, row in self.model.items() if may_read(subject, row)}
            self.seen.clear()
            found, output = DOORS[door](self.store, self.llama, subject, "pay", **options)
            shown = f"{output} {self.seen}"
            assert set(re.findall(r"mark\d+x", shown)) <= {
                row["mark"] for row in allowed.values()
            }, "leak"
            assert "grp-" not in shown
            assert sorted(found) == sorted(id for id, row in allowed.items() if passes(row["n"])), (
                door
            )
            TALLY.update(retrievals=1, returned=len(found), withheld=len(self.model) - len(allowed))
        assert (
            set(ids(self.store.get_by_ids([*self.model, "gone"], subject=subject)))
            == allowed.keys()
        )
        TALLY["steps"] += 1
