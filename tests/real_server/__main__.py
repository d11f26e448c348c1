"""python -m tests.real_server [--quick] [behaviour | operations] [arguments for pytest]

"behaviour" is the usual suite and the state machines. "operations" is the tests in this folder,
which start servers of their own. `--quick` runs about three minutes' worth of both.
"""

import argparse
import os
import subprocess
import sys
import tempfile

from tests.real_server.bridge import Bridge
from tests.real_server.process import RealServer

QUICK_BEHAVIOUR = [
    "tests/query/test_search.py::test_a_subject_finds_just_what_it_may_read",
    "tests/sync/test_sync.py::test_each_document_meets_its_fate_and_only_new_text_is_embedded",
    "tests/proofs/test_state_machine.py",
    "tests/store/test_permissions.py",
    "-k",
    "not async",
]


def pytest(*arguments, **environment):
    command = [sys.executable, "-m", "pytest", "-q", "-rfEs", *arguments]
    return subprocess.run(command, env=os.environ | environment).returncode


def behaviour(is_quick, more):
    with (
        tempfile.TemporaryDirectory() as folder,
        RealServer(folder) as server,
        Bridge(server.address) as bridge,
    ):
        chosen = QUICK_BEHAVIOUR if is_quick else []
        # They mostly wait for the server, so there can be more workers than cores.
        return pytest("-n6", *chosen, *more, NTK_TEST_MILVUS_URI=bridge.uri, NTK_TEST_BRIDGED="1")


def operations(is_quick, more):
    chosen = ["-m", "not slow"] if is_quick else []
    return pytest("tests/real_server", *chosen, *more, NTK_TEST_OWN_SERVERS="1")


parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("--quick", action="store_true")
options, more = parser.parse_known_args()
parts = {"behaviour": behaviour, "operations": operations}
if more and more[0] in parts:
    only = more.pop(0)
    parts = {only: parts[only]}
sys.exit(max(part(options.quick, more) for part in parts.values()))
