"""Our keyword searches against Milvus's C++ sparse index: python -m tests.crosscheck.sparse PYTHON

Each search that a store sends to the double is sent to that engine too. Their scores must agree.
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

from ntk_core import Chunk, Store, Subject
from ntk_core._milvus.connection import Connection
from tests.crosscheck.compare import filled
from tests.milvus_double import MilvusDouble
from tests.support import embed

WORDS = [*(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"), "ZX-41", "C++", "工资"]


def main(python):
    rng, searches, call = random.Random(0), [], Connection.call

    def text(most):
        return " ".join(rng.choices(WORDS, k=rng.randint(1, most)))

    def recording(connection, method, *args, **kwargs):
        answer = call(connection, method, *args, **kwargs)
        if method == "search":
            # That engine has no `not`, and no chunk here denies anybody.
            kwargs["filter"] = re.sub(r" and not \(ARRAY[^)]*\)\)", "", kwargs["filter"])
            asked = {"vector": kwargs["data"][0], "limit": kwargs["limit"]}
            searches.append(({**asked, "filter": filled(kwargs)}, answer[0].distances))
        return answer

    with MilvusDouble() as server, Store(embed, uri=server.uri) as store:
        store.add(Chunk(str(i), text(12), {"allowed_groups": f"g{i % 20}"}) for i in range(1000))
        with patch.object(Connection, "call", recording):
            for count in [1, 4, 20] * 20:
                subject = Subject("u", [f"g{i}" for i in rng.sample(range(20), count)])
                store.find(text(3), subject=subject, mode="keyword", k=10)
        columns = ["ntk_words", "needtoknow_terms", "ntk_expiry"]
        rows = store.client.query("documents", 'id != ""', columns)
        request = {"rows": list(map(dict, rows)), "searches": [asked for asked, _ in searches]}

    engine = [python, Path(__file__).with_name("cpp_sparse.py")]
    output = subprocess.check_output(engine, input=json.dumps(request, default=list), text=True)
    pairs = zip(searches, json.loads(output.splitlines()[-1]), strict=True)
    differing = sum(
        len(ours) != len(theirs) or not np.allclose(ours, theirs, rtol=1e-5)
        for (_, ours), theirs in pairs
    )
    print(f"{len(searches)} sparse searches: {differing} differ")
    sys.exit(bool(differing or not searches))


if __name__ == "__main__":
    main(sys.argv[1])
