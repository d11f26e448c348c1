"""Our server expressions against Milvus's C++ query engine, as milvus-lite 2.5.1 wraps it.

That engine has no templates, so each placeholder is filled in. An exact expression must select
just what the matcher selects, and a loose one at least that.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pymilvus import MilvusClient

from langchain_ntk import NTKVectorStore
from ntk_core import And, Subject
from ntk_core._data.records import EXPIRY
from ntk_core._filters import map_leaves
from ntk_core._flow import run
from ntk_core._milvus import calls
from ntk_core._milvus.narrowing import narrow
from ntk_core._query.bind.filter import bind_filter
from ntk_core._query.parse.filter import parse_filter
from tests.milvus_double import MilvusDouble
from tests.query import strategies
from tests.support import Words, doc

GROUPS = ["a", "it's", 'q"\\', "%"]
SUBJECTS = st.builds(Subject, st.sampled_from(["u", "v"]), st.lists(st.sampled_from(GROUPS)))
ACLS = [
    {},
    {"groups": GROUPS[:2]},
    {"groups": GROUPS[2:], "denied_users": "u"},
    {"denied_groups": "%"},
]


def filled(arguments):
    def literal(match):
        text = json.dumps(arguments["filter_params"][match[1]], ensure_ascii=False)
        return text.replace("\\u001f", "\x1f")

    return re.sub(r"\{(p\d+)\}", literal, arguments["filter"])


def main(python):
    cases = []
    with (
        MilvusDouble() as server,
        NTKVectorStore(Words(), uri=server.uri, fields=strategies.FIELDS) as store,
    ):
        rows = strategies.some_metadata(200)
        store.add_documents([doc(f"{i:03}", **row, **ACLS[i % 4]) for i, row in enumerate(rows)])
        layout = store._setup.collection.layout
        stored = list(store.unrestricted().scan())

        @settings(
            max_examples=3000,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(strategies.FILTERS, SUBJECTS)
        def collect(filter, subject):
            bound = bind_filter(parse_filter(filter), layout.columns, ())
            whole = And(run(store._gate(subject).filter(store._setup.collection)), bound)
            # Expiry is a column of its own, which this table leaves out.
            whole = map_leaves(whole, lambda leaf: And() if leaf.key == EXPIRY else leaf)
            narrowing = narrow(whole, layout)
            if arguments := calls._filter_arguments(
                store._setup.collection, layout, narrowing.filter
            ):
                expected = {d.id for d in stored if whole.matches(d.metadata, d.id)}
                cases.append((filled(arguments), narrowing.exact, expected))

        collect()
        columns = ["metadata", "needtoknow_terms", *strategies.FIELDS]
        table = [
            dict(row) for row in MilvusClient(server.uri).query("documents", 'id != ""', columns)
        ]

    request = json.dumps({"rows": table, "expressions": [case[0] for case in cases]}, default=list)
    answers = subprocess.check_output(
        [python, Path(__file__).with_name("cpp_engine.py")], input=request, text=True
    )
    differing = [
        f"{expression!r}: {found if isinstance(found, str) else sorted(expected ^ set(found))[:5]}"
        for (expression, exact, expected), found in zip(
            cases, json.loads(answers.splitlines()[-1]), strict=True
        )
        if isinstance(found, str)
        or not (set(found) == expected if exact else set(found) >= expected)
    ]
    print(*sorted(differing, key=len)[:20], sep="\n")
    exact = sum(case[1] for case in cases)
    print(f"{len(cases)} expressions, {exact} of them exact: {len(differing)} differ")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main(sys.argv[1])
