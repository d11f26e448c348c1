"""A store against the model, through any sequence of writes.

To add a rule: pick its arguments with `self.random`, carry it out with `self.do`, and tell the
model. If it may let someone read more, add the texts that it opens to `self.granted`.
"""

import itertools
import logging
import random
import shutil
import tempfile
import uuid
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.conftest import REAL_SERVER
from tests.milvus_double import MilvusDouble
from tests.proofs import checks
from tests.proofs.application import Application, number_of
from tests.proofs.model import Draft, Model
from tests.proofs.permissions import Document, Permissions
from tests.proofs.second_process import SecondProcess
from tests.proofs.setups import GROUPS, RULES, SETUPS, SUBJECTS, TENANTS, USERS
from tests.support import lite_server

IDS = [*"pqrstu", "it's", "\\"]
CLEANUPS = [None, "incremental", "full", "scoped_full"]
LARGE = "large"  # the source of the one long document that a run may have
TALLY = Counter()  # by (heading, what)
LARGEST = "chunks", "in the largest collection"


class Logs(logging.Handler):
    def __init__(self, seen):
        super().__init__()
        self.emit = lambda record: seen.append(record.getMessage())


@contextmanager
def machine_on(engine, reads_per_step=3, setups=tuple(SETUPS), large=0, salt=0, kind=None):
    """`large` is how many chunks each run starts with, in one document.

    `salt` is added to each run's seed, as Hypothesis always begins with the same simplest run.
    """
    with ExitStack() as stack:
        if engine == "lite server":
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            uri = stack.enter_context(lite_server(folder))
        elif engine[0].isdigit():
            uri = stack.enter_context(MilvusDouble(profile=engine)).uri
        else:
            uri = {"real": REAL_SERVER, "lite": None}[engine]  # on Lite, each run makes a folder
        options = {"engine": engine, "uri": uri, "reads_per_step": reads_per_step, "large": large}
        yield type("Machine", (kind or Machine,), options | {"setups": setups, "salt": salt})


def step(function):
    """A rule that makes its own choices, since the interesting ones depend on what is stored."""

    def seeded(self, seed):
        self.random.seed(f"{seed} {self.seed} {next(self.turns)}")
        function(self)
        self.model.finish_edit()

    seeded.__name__ = function.__name__
    return rule(seed=st.integers(0, 2**16))(seeded)


class Machine(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 2**32))
    def start(self, seed):
        seed += self.salt
        self.seed, self.random, self.turns = seed, random.Random(seed), itertools.count()
        self.setup_name = self.random.choice(self.setups)
        self.setup = SETUPS[self.setup_name]
        self.rule_name = self.setup.rules[0]
        note(f"# the set-up is {self.setup_name!r}")
        self.model = Model(self.setup, RULES[self.rule_name])
        self.marks, self.texts, self.last_written = itertools.count(), defaultdict(list), {}
        self.readers, self.granted, self.overheard = {}, set(), []
        self.logs, self.folder = Logs(self.overheard), tempfile.mkdtemp()
        logging.getLogger().addHandler(self.logs)

        uri, name = self.uri or f"{self.folder}/machine.db", f"machine_{uuid.uuid4().hex}"
        self.name = name
        self.here = Application(uri, name, self.setup_name, self.overheard)
        self.writers = [self.here]
        if self.uri:
            self.writers.append(SecondProcess(uri, name, self.setup_name))
        self.open(self.writers)
        if self.large:
            document, named = self.pick_document([LARGE]), self.pick_permissions()
            texts = [self.new_text(document) for _ in range(self.large)]
            self.store_drafts([Draft(text, text, document, named) for text in texts])
            self.model.finish_edit()

    def open(self, writers):
        for writer in writers:
            refusal, message, _ = writer.run("open", self.rule_name)
            assert refusal is None, message

    def teardown(self):
        if hasattr(self, "writers"):
            logging.getLogger().removeHandler(self.logs)
            self.here.run("drop")
            for writer in self.writers:
                writer.run("close")
            shutil.rmtree(self.folder)

    def do(self, action, *args, refusals=(None,), label=None, **options):
        """Has one of the processes do it. `refusals` are the codes to accept; None is success."""
        writer = self.random.choice(self.writers)
        where = "here" if writer is self.here else "in the second process"
        note(f"# {where}: {action} {args!r:.1500} {options}")
        refusal, self.result, self.calls = writer.run(action, *args, **options)
        assert refusal in refusals, f"{refusal}, not one of {refusals}: {self.result}"
        TALLY["steps", "refused" if refusal else label or action] += 1
        TALLY["writes", where] += 1
        return refusal is None

    # Choosing arguments

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, names, most, least=0):
        names = list(names)
        return self.random.sample(names, min(len(names), self.random.randint(least, most)))

    def pick_document(self, sources):
        source = self.random.choice(sources)
        if not self.setup.has_tenants:
            return Document(source)
        # The frameworks know a document by its name alone, so theirs each stay in one tenant.
        is_plain = source in ("s0", "s1", None)
        return Document(source, self.random.choice(TENANTS) if is_plain else TENANTS[0])

    def pick_value(self, key):
        if key == "level":
            return self.random.randint(0, 2)
        if key == "allowed_groups":
            return ["*"] if self.chance(0.3) else self.some([*GROUPS, "*"], 5)
        return self.some(USERS if key.endswith("users") else GROUPS, 2)

    def pick_permissions(self):
        keys = ["allowed_groups", *(["level"] if self.setup.has_levels else [])]
        keys += [k for k in ("allowed_users", "denied_users", "denied_groups") if self.chance(0.2)]
        return {key: self.pick_value(key) for key in keys}

    def new_text(self, document):
        """Each text has a mark of its own, so an old one is a leak too."""
        self.texts[document].append(f"pay mark{next(self.marks)}x")
        return self.texts[document][-1]

    def next_version(self, document):
        """Texts and permissions: mostly those of the last write, as when a job is run again."""
        texts, named = self.last_written.get(document, ([], self.pick_permissions()))
        texts = list(texts) if document.source else []
        if texts and self.chance(0.4):
            texts.pop(self.random.randrange(len(texts)))
        while not texts or (self.chance(0.4) and len(texts) < max(4, self.large)):
            unused = [text for text in self.texts[document][:20] if text not in texts]
            is_old = unused and document.source and self.chance(0.25)
            text = self.random.choice(unused) if is_old else self.new_text(document)
            texts.insert(self.random.randint(0, len(texts)), text)
        if self.setup.defaults and self.chance(0.2):
            named = None
        elif self.chance(0.2):
            named = self.pick_permissions()
        elif named and self.chance(0.15):
            named = named | {"allowed_groups": [*named["allowed_groups"], *self.some(GROUPS, 1)]}
        return texts, named

    def plain_drafts(self, document):
        texts, named = self.next_version(document)
        if document.source == LARGE:
            return [Draft(text, text, document, named) for text in texts]
        in_order = IDS[4:] if document.source == "s1" else IDS[:4]  # an insertion shifts these
        ids = self.random.sample(IDS, len(IDS)) if self.chance(0.3) else in_order
        return [
            Draft(id, text, document, self.pick_permissions() if self.chance(0.1) else named)
            for id, text in zip(ids, texts, strict=False)
        ]

    def pick_chunks(self):
        """A selector, and the ids that it covers."""
        chunks = list(self.model.chunks.values())
        small = [chunk.id for chunk in chunks if chunk.document.source != LARGE]
        sourced = [c for c in chunks if c.document.source and not c.document.owner]
        if sourced and self.chance(0.8 if self.large else 0.5):
            model = self.random.choice(sourced)
            source, tenant, _ = model.document
            where, n = {"source": source}, number_of(model.text)
            if source != LARGE and self.chance(0.25):
                where["n"] = n
            if tenant and self.chance(0.7):
                where["tenant"] = tenant
            return {"where": where}, [
                chunk.id
                for chunk in chunks
                if chunk.document.source == source
                and where.get("tenant", chunk.document.tenant) == chunk.document.tenant
                and where.get("n", number_of(chunk.text)) == number_of(chunk.text)
            ]
        ids = self.some(small, 2, 1)
        return {"ids": ids or ["gone"]}, ids

    # Ingest

    def refusals_for(self, drafts):
        """The codes that the store may answer with."""
        certain, possible = set(), set()
        for draft in drafts:
            old = self.model.chunks.get(draft.id)
            if old and old.document.owner and draft.named is None:
                certain.add("MISSING_PERMISSIONS")
            elif old and not old.document.owner and old.document.tenant != draft.document.tenant:
                certain.add("FORBIDDEN")
        if any(draft.named is None for draft in drafts):
            others = self.model.chunks_of(drafts[0].document)
            others += [self.model.chunks[d.id] for d in drafts if d.id in self.model.chunks]
            if len({one for chunk in others for one in chunk.said}) > 1:
                possible.add("MISSING_PERMISSIONS")
        return (certain or {None}) | possible

    def note_grants(self, drafts, *, deletes_first=False):
        """Ingest names a grant for a text if it names other permissions than that text has."""
        stored = defaultdict(list)
        for chunk in self.model.chunks.values():
            stored[chunk.text].append(chunk)
        for draft in drafts:
            said = self.model.said_by(draft.named)
            is_repeat = all(chunk.said == {said} for chunk in stored[draft.text])
            is_silent = draft.named is None and not deletes_first
            if not (is_repeat or is_silent):
                self.granted.add(draft.text)
        self.last_written[drafts[0].document] = [d.text for d in drafts], drafts[0].named

    def store_drafts(self, drafts, as_nodes=False):
        if self.do("add", drafts, as_nodes, refusals=self.refusals_for(drafts)):
            self.note_grants(drafts)
            self.model.write(drafts, as_nodes=as_nodes)

    def plain_sources(self):
        return ["s0", "s0", "s1", *([LARGE] * 3 if self.large else [])]

    @step
    def add(self):
        document = self.pick_document([*self.plain_sources(), None])
        as_nodes = document.source != LARGE and self.chance(0.25)
        self.store_drafts(self.plain_drafts(document), as_nodes)

    @step
    def replace_source(self):
        document = self.pick_document(self.plain_sources())
        drafts, old = self.plain_drafts(document), self.model.chunks_of(document)
        if self.do("replace_source", document, drafts, refusals=self.refusals_for(drafts)):
            self.note_grants(drafts)
            self.model.write(drafts, [chunk.id for chunk in old], is_replacement=True)

    @step
    def upload(self):
        subject, id = (
            self.random.choice(SUBJECTS[:4]),
            self.random.choice(["own", "own", *IDS[3:6]]),
        )
        old = self.model.chunks.get(id)
        if old and old.document.owner and self.chance(0.7):
            subject = SUBJECTS[USERS.index(old.document.owner)]
        document = Document(self.random.choice(["s0", None]), None, subject.id)
        draft = Draft(id, self.new_text(document), document, None)
        is_taken = old and old.document.owner != subject.id
        if self.do("upload", subject, draft, refusals=["FORBIDDEN" if is_taken else None]):
            self.model.write([draft])

    def through_a_framework(self, action, sources, **options):
        document = self.pick_document(sources)
        texts, named = self.next_version(document)
        old = self.model.chunks_of(document)
        if named is None and len({one for chunk in old for one in chunk.said}) > 1:
            named = self.pick_permissions()  # or it could be refused halfway
        drafts = [Draft(None, text, document, named) for text in texts]
        self.do(action, drafts, **options)
        self.note_grants(drafts, deletes_first=True)
        for call, what in self.calls:
            old = [chunk.id for chunk in self.model.chunks_of(document)]
            if call == "delete":
                self.model.write(removed=what if action == "index" else old)
            else:  # in LlamaIndex, nodes of a new version replace those of the old
                new = [Draft(id, text, document, named) for id, text in what]
                self.model.write(new, () if action == "index" else old)

    @step
    def index(self):
        cleanup = self.random.choice(CLEANUPS)
        source = LARGE if self.large and self.chance(0.5) else "indexed"
        self.through_a_framework(
            "index",
            [source],
            label=f"index(cleanup={cleanup!r})",
            cleanup=cleanup,
            batch_size=self.random.choice([300, 1000] if source == LARGE else [1, 2, 100]),
            force_update=self.chance(0.3),
        )

    @step
    def update_in_llamaindex(self):
        action = self.random.choice(["upserts", "update_ref_doc", "refresh_ref_docs"])
        self.through_a_framework(action, ["llama1"])

    @step
    def delete(self):
        selector, ids = self.pick_chunks()
        if "where" in selector or self.chance(0.7):
            self.do("delete", selector.get("ids"), filter=selector.get("where"))
            self.model.write(removed=ids)
            return
        subject = self.random.choice(SUBJECTS)
        own = [id for id in ids if self.model.chunks[id].document.owner == subject.id]
        sees_others = any(id in self.readable[subject.id] for id in ids if id not in own)
        refusals = ["FORBIDDEN" if sees_others else None]
        if self.do("delete", selector["ids"], subject, refusals=refusals, label="delete in a view"):
            self.model.write(removed=own)

    # Changes by hand

    def by_hand(self, verb, named):
        selector, ids = self.pick_chunks()
        uploads = [id for id in ids if self.model.chunks[id].document.owner]
        needs_other_keys = self.setup.has_levels or self.setup.has_tenants
        if "where" in selector:
            ids = [id for id in ids if id not in uploads]
        elif uploads and needs_other_keys and verb in ("grant", "set_permissions"):
            return
        refusal = None if ids else "NOT_FOUND"
        lifts_a_default = {*named.get("groups", ())} & self.model.defaults.denied_groups
        if (verb == "grant" and not self.model.rule.takes_grants) or (
            verb == "undeny" and lifts_a_default
        ):
            refusal = "PERMISSIONS_INVALID"
        label = f"{verb} by {next(iter(selector))}"
        if self.do("by_hand", verb, selector | named, refusals=[refusal], label=label):
            assert self.result == len(ids)
            self.model.by_hand(verb, ids, named)
            if verb != "deny":
                self.granted |= {self.model.chunks[id].text for id in ids}

    def pick_names(self):
        if self.chance(0.6):
            return {"users": self.some(USERS, 2, 1)}
        return {"groups": self.some(GROUPS, 2, 1)}

    @step
    def set_permissions(self):
        keys = [key for key in Permissions._fields if key != "level" or self.setup.has_levels]
        keys = ["allowed_groups"] if self.chance(0.5) else self.some(keys, 2, 1)
        self.by_hand("set_permissions", {key: self.pick_value(key) for key in keys})

    @step
    def deny(self):
        self.by_hand("deny", self.pick_names())

    @step
    def widen_by_hand(self):
        verb = self.random.choice(["grant", "grant", "undeny", "undeny", "reset_permissions"])
        denials = [change for change in self.model.changes if change.verb == "deny"]
        named = self.pick_names()
        if verb == "undeny" and denials and self.chance(0.7):
            denial = self.random.choice(denials)
            named = {denial.key.removeprefix("denied_"): [denial.value]}
        self.by_hand(verb, {} if verb == "reset_permissions" else named)

    # The store itself

    @step
    def restart_or_change_authorizer(self):
        if self.chance(0.5) or not self.model.chunks:
            note("# restart")
            TALLY["steps", "restart"] += 1
        else:
            self.rule_name = self.random.choice(self.setup.rules)
            self.do("change_authorizer", self.rule_name)
            self.model.rule = RULES[self.rule_name]
            self.granted |= self.readers.keys()
        self.open(self.writers)

    @invariant()
    def each_subject_reads_just_what_they_should(self):
        store, model = self.here.store, self.model
        self.readable = checks.readable_by_id(store, model)
        in_doubt = checks.check_against_the_model(self.readable, model)
        before, self.readers = self.readers, checks.readers_by_text(self.readable, model)
        checks.check_nothing_widened(before, self.readers, self.granted)
        self.granted = set()
        checks.check_why(store, model, self.readable, self.random)
        if model.chunks and self.chance(0.3):
            checks.check_hidden_chunks_change_nothing(self.here, model, self.readable, self.random)
            TALLY["verdicts", "searches equal to those of a store with nothing hidden"] += 3
        for _ in range(self.reads_per_step if model.chunks else 1):
            returned, withheld = checks.check_a_search(
                self.here, model, self.readable, self.overheard, self.random
            )
            TALLY.update({("chunks", "returned"): returned, ("chunks", "withheld"): withheld})
            TALLY.update([("retrievals", self.engine), ("retrievals by set-up", self.setup_name)])
        TALLY["verdicts", "fixed by the model"] += len(SUBJECTS) * len(model.chunks) - in_doubt
        TALLY["verdicts", "left open by the model"] += in_doubt
        TALLY[LARGEST] = max(TALLY[LARGEST], len(model.chunks))
