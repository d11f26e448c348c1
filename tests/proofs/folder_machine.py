"""A file share that changes every night, against a plain recursive model of its folders."""

import itertools
import random
import shutil
import tempfile
import uuid
from contextlib import ExitStack, suppress
from copy import deepcopy
from types import SimpleNamespace
from unittest.mock import patch

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from ntk_core import MilvusError
from ntk_core._milvus.connection import Connection
from tests.proofs import checks
from tests.proofs.application import Application, as_document
from tests.proofs.machine import TALLY
from tests.proofs.model import Draft
from tests.proofs.permissions import Document
from tests.proofs.second_process import SecondProcess
from tests.proofs.setups import GROUPS, SETUPS, SUBJECTS, TENANTS, USERS

NAMES = list("uvwxyz")
HOUR = 3600


def is_named(subject, permissions, verb):
    groups = {*subject.groups, "*"}.intersection(permissions.get(f"{verb}_groups", ()))
    return bool(groups) or subject.id in permissions.get(f"{verb}_users", ())


def is_denied(subject, permissions, tree):
    parents = (tree.get(name, {}) for name in permissions.get("inherits_access", ()))
    return is_named(subject, permissions, "denied") or any(
        is_denied(subject, parent, tree) for parent in parents
    )


def may_read(subject, permissions, tree, now):
    def folders(key):
        return [may_read(subject, tree.get(n, {}), tree, now) for n in permissions.get(key, ())]

    return (
        (is_named(subject, permissions, "allowed") or any(folders("inherits_access")))
        and all(folders("requires_access"))
        and not is_denied(subject, permissions, tree)
        and now < permissions.get("readable_until", now + 1)
    )


def named_by(permissions):
    return [*permissions.get("inherits_access", ()), *permissions.get("requires_access", ())]


def leads_to(target, permissions, tree):
    return any(
        n == target or leads_to(target, tree.get(n, {}), tree) for n in named_by(permissions)
    )


def step(function):
    def seeded(self, seed):
        self.random.seed(f"{seed} {self.seed} {next(self.counter)}")
        function(self, self.random.choice(self.tenants))

    seeded.__name__ = function.__name__
    return rule(seed=st.integers(0, 2**16))(seeded)


class FolderMachine(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 2**32))
    def start(self, seed):
        self.seed, self.counter = seed + self.salt, itertools.count()
        self.random, self.now = random.Random(self.seed), 1_900_000_000
        name = self.random.choice(["lists", "tenants"])
        self.setup = SETUPS[name]
        self.tenants = TENANTS if self.setup.has_tenants else [None]
        self.trees = {tenant: {} for tenant in self.tenants}
        self.files = {tenant: {} for tenant in self.tenants}
        self.closing, self.overheard, folder = ExitStack(), [], tempfile.mkdtemp()
        self.closing.callback(shutil.rmtree, folder)
        clock = SimpleNamespace(time=lambda: self.now)
        for module in ("_access.folders", "_query.execute.rarity"):
            self.closing.enter_context(patch(f"ntk_core.{module}.time", clock))

        where = self.uri or f"{folder}/machine.db", f"machine_{uuid.uuid4().hex}", name
        self.here = Application(*where, self.overheard)
        self.writers = [self.here, *([SecondProcess(*where)] if self.uri else [])]
        for writer in self.writers:
            writer.run("open", self.setup.rules[0])
            self.closing.callback(writer.run, "close")
        self.closing.callback(self.here.run, "drop")
        for tenant, folder in itertools.product(self.tenants, NAMES[:4]):
            self.put_folder(tenant, folder)

    def teardown(self):
        if hasattr(self, "closing"):
            self.closing.close()

    def do(self, method, *args, refusal=None, **options):
        writer = self.random.choice(self.writers)
        note(f"# {type(writer).__name__}: {method} {args} {options}")
        code, result, _ = writer.run("call", method, *args, **options)
        assert code == refusal, result
        TALLY["steps", "refused" if code else method] += 1
        TALLY["writes", "here" if writer is self.here else "in the second process"] += 1
        return result

    def pick_permissions(self):
        some, chance = self.random.sample, self.random.random
        options = {
            "allowed_groups": (0.6, some([*GROUPS, "*", "*"], 3)),
            "allowed_users": (0.2, some(USERS, 2)),
            "denied_users": (0.15, some(USERS, 1)),
            "denied_groups": (0.1, some(GROUPS, 1)),
            "inherits_access": (0.6, some(NAMES, self.random.randint(1, 2))),
            "requires_access": (0.2, some(NAMES, 1)),
            "readable_until": (0.2, self.now + self.random.randint(0, 3) * HOUR),
        }
        picked = {key: value for key, (odds, value) in options.items() if chance() < odds}
        return picked if "inherits_access" in picked else {"allowed_groups": [], **picked}

    def put_folder(self, tenant, name):
        permissions, tree = self.pick_permissions(), self.trees[tenant]
        refusal = "PERMISSIONS_INVALID" if leads_to(name, permissions, tree) else None
        self.do("set_folder", name, **permissions, **_of(tenant), refusal=refusal)
        tree.update({} if refusal else {name: permissions})

    @step
    def set_folder(self, tenant):
        self.put_folder(tenant, self.random.choice(NAMES))

    @step
    def delete_folder(self, tenant):
        name, tree = self.random.choice(NAMES), self.trees[tenant]
        users = [*tree.values(), *(file.permissions for file in self.files[tenant].values())]
        is_used = any(name in named_by(one) for one in users)
        refusal = "NOT_FOUND" if name not in tree else "FORBIDDEN" if is_used else None
        self.do("delete_folder", name, **_of(tenant), refusal=refusal)
        if refusal is None:
            del tree[name]

    @step
    def time_passes(self, tenant):
        self.now += HOUR

    @step
    def deny(self, tenant):
        for source in list(self.files[tenant])[:1]:
            user = self.random.choice(USERS)
            self.do("deny", where={"source": source, **_of(tenant)}, users=user)
            self.files[tenant][source].denied.append(user)

    def next_night(self, tenant):
        def text():
            return f"pay mark{next(self.counter)}x"

        files = {}
        for source, file in deepcopy(self.files[tenant]).items():
            fate = self.random.choice(["stays", "stays", "edited", "edited", "moved", "deleted"])
            if self.random.random() < 0.4:
                file.permissions = self.pick_permissions()
            if fate == "edited":
                file.texts = [text(), *file.texts[self.random.randint(0, 1) : 3]]
            if fate != "deleted":
                files[f"s{next(self.counter)}" if fate == "moved" else source] = file
        while len(files) < 4:
            new = SimpleNamespace(
                texts=[text(), text()], permissions=self.pick_permissions(), denied=[]
            )
            files[f"s{next(self.counter)}"] = new
        return files

    def sync(self, tenant, *, is_interrupted):
        files, before = self.next_night(tenant), self.expected()
        documents = [
            as_document(Draft(None, text, Document(source, tenant), file.permissions))
            for source, file in files.items()
            for text in file.texts
        ]
        options = {"delete_missing": True, "where": _of(tenant) or None}
        name, permissions = self.random.choice(NAMES), self.pick_permissions()
        if self.random.random() < 0.6 and not leads_to(name, permissions, self.trees[tenant]):
            options["folders"] = {name: permissions | _of(tenant)}
            self.trees[tenant][name] = permissions
        old, self.files[tenant] = self.files[tenant], files
        if is_interrupted:
            self.interrupt(lambda: self.here.store.sync(documents, **options))
            after = self.expected()
            for subject in SUBJECTS:
                found = {one.page_content for one in self.here.store.scan(subject=subject)}
                assert found <= before[subject.id] | after[subject.id], "a leak halfway"
        report = self.do("sync", documents, **options)
        if not is_interrupted:
            stored = {text for file in old.values() for text in file.texts}
            assert report.embedded == len({one.page_content for one in documents} - stored)
            assert report.deleted == sorted(old.keys() - files.keys())
            assert report.added == sorted(files.keys() - old.keys())

    def interrupt(self, work):
        """Milvus stops taking writes after the first few, as if this process had been killed."""
        left, call = iter(range(self.random.randint(0, 6))), Connection.call

        def failing(connection, method, *args, **options):
            if method in ("insert", "upsert", "delete") and next(left, None) is None:
                TALLY["steps", "a sync cut short"] += 1
                raise MilvusError("Cut short.")
            return call(connection, method, *args, **options)

        with patch.object(Connection, "call", failing), suppress(MilvusError):
            work()

    @step
    def a_night(self, tenant):
        self.sync(tenant, is_interrupted=False)

    @step
    def a_bad_night(self, tenant):
        self.sync(tenant, is_interrupted=True)

    def expected(self):
        """For each subject, the texts that they may read."""
        standing = {"denied_groups": (self.setup.defaults or {}).get("denied_groups", ())}
        texts = {subject.id: set() for subject in SUBJECTS}
        for subject in SUBJECTS:
            tenant = subject.attributes["tenant"] if self.setup.has_tenants else None
            for file in self.files[tenant].values():
                is_out = subject.id in file.denied or is_named(subject, standing, "denied")
                if may_read(subject, file.permissions, self.trees[tenant], self.now) and not is_out:
                    texts[subject.id].update(file.texts)
        return texts

    @invariant()
    def each_subject_reads_just_what_they_should(self):
        store, expected = self.here.store, self.expected()
        chunks = {
            one.id: Draft(one.id, one.page_content, Document(one.metadata["source"]), None)
            for one in store.unrestricted().scan()
        }
        files = [(source, file) for own in self.files.values() for source, file in own.items()]
        assert sorted((one.document.source, one.text) for one in chunks.values()) == sorted(
            (source, text) for source, file in files for text in file.texts
        )
        model = SimpleNamespace(chunks=chunks)
        readable = checks.readable_by_id(store, model)
        assert {who: {chunks[id].text for id in ids} for who, ids in readable.items()} == expected
        checks.check_why(store, model, readable, self.random)
        if chunks and self.random.random() < 0.3:
            checks.check_hidden_chunks_change_nothing(self.here, model, readable, self.random)
        for _ in range(self.reads_per_step if chunks else 1):
            returned, withheld = checks.check_a_search(
                self.here, model, readable, self.overheard, self.random
            )
            TALLY.update({("chunks", "returned"): returned, ("chunks", "withheld"): withheld})
            TALLY.update([("retrievals", self.engine), ("retrievals by set-up", "folders")])


def _of(tenant):
    return {"tenant": tenant} if tenant else {}
