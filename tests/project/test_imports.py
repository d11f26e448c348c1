import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ntk_core

ROOT = Path(__file__).parents[2]
LANGCHAIN, LLAMAINDEX = ("langchain", "langgraph"), ("llama_index", "llamaindex_ntk")


def imports(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("ntk_core", LANGCHAIN + LLAMAINDEX),
        ("langchain_ntk", LLAMAINDEX),
        ("llamaindex_ntk", LANGCHAIN),
    ],
)
def test_core_imports_no_framework_and_adapters_only_their_own(package, forbidden):
    assert [name for name in imports(package) if name.startswith(forbidden)] == []


@pytest.mark.parametrize("adapter", ["langchain_ntk", "llamaindex_ntk"])
def test_adapters_use_only_cores_public_names(adapter):
    from_core = [name for name in imports(adapter) if name.startswith("ntk_core")]
    assert from_core
    assert [name for name in from_core if "._" in name] == []
    private = {name for name in dir(ntk_core.Store) if re.match("_[a-z]", name)}
    trees = (ast.parse(path.read_text()) for path in (ROOT / adapter).glob("*.py"))
    used = {n.attr for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Attribute)}
    assert used & {*private, "_setup", "_reader"} == set()


@pytest.mark.parametrize(
    ("adapter", "other"), [("langchain_ntk", "llama_index"), ("llamaindex_ntk", "langchain_core")]
)
def test_importing_an_adapter_loads_nothing_optional(adapter, other):
    optional = {other, "xgboost", "fastembed", "ir_measures", "milvus_lite"}
    code = f"import sys, {adapter}; print({optional} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_importing_core_loads_nothing_heavy_that_pymilvus_does_not():
    code = (
        "import sys, pymilvus; before = set(sys.modules); import ntk_core;"
        "print({'milvus_lite', 'pandas', 'httpx', 'pyarrow'} & set(sys.modules) - before)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
