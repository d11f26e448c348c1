"""A reader of 1% under a compiled OPA policy, beside the same reader under the default lists.

Start OPA first: opa run --server --addr 127.0.0.1:8181 tests/access/policy.rego
"""

import tempfile
from functools import partial

from beir import Precomputed
from contenders import interleaved
from workload import K, Workload

from langchain_ntk import NTKVectorStore
from ntk_core import OPAAuthorizer, Subject

RULE = "http://127.0.0.1:8181/v1/data/ntk/by_team"

work = Workload()
subject, model = Subject("someone", work.subjects[5]), Precomputed(work.by_text)
opa = OPAAuthorizer(RULE, keys=["teams", "barred", "public"], filter_for="compile")
with tempfile.TemporaryDirectory() as folder:
    usual = NTKVectorStore(model, uri=f"{folder}/usual.db")
    usual.add_texts(work.texts, work.metadata(), ids=work.ids)
    ruled = NTKVectorStore(model, uri=f"{folder}/ruled.db", authorizer=opa)
    ruled.add_texts(work.texts, [{"teams": groups} for groups in work.groups], ids=work.ids)

    stores = {"usual": usual, "ruled": ruled}
    searches = {name: partial(one.find, k=K, subject=subject) for name, one in stores.items()}
    ms = interleaved(searches, work.queries)
    found = {query: [hit.id for hit in searches["ruled"](query)] for query in work.queries}
    recall = sum(work.recall(5, *pair) for pair in found.items()) / len(found)
    print(f"Recall {recall:.3f}, in {ms['ruled'] / ms['usual']:.2f} times the default's time.")
