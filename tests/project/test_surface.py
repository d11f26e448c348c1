"""What an editor, a notebook and a type checker make of the public classes."""

import asyncio
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import jedi
import pytest
from langchain_core.runnables import RunnableLambda
from langchain_core.runnables.base import RunnableBinding

import langchain_ntk
import llamaindex_ntk
import ntk_core
from tests.support import BOB, BOBS, FIELDS, handbook, ids

ROOT = Path(__file__).parents[2]
PACKAGES = ("ntk_core", "langchain_ntk", "llamaindex_ntk")
STORES = [ntk_core.Store, langchain_ntk.NTKVectorStore, llamaindex_ntk.NTKVectorStore]
RETRIEVERS = [
    ntk_core.PermissionedRetriever,
    langchain_ntk.NTKRetriever,
    llamaindex_ntk.NTKRetriever,
]


def dotted(kind):
    return f"{kind.__module__.partition('.')[0]}.{kind.__name__}"


def own_methods(kind):
    members = inspect.getmembers(kind, inspect.isroutine)
    return {n: m for n, m in members if n[0] != "_" and m.__module__.startswith(PACKAGES)}


@pytest.mark.parametrize("kind", STORES + RETRIEVERS, ids=dotted)
def test_jedi_shows_each_method_as_it_is(kind):
    methods, project = own_methods(kind), jedi.Project(ROOT)
    head = [f"import {dotted(kind).partition('.')[0]}", f"it: {dotted(kind)}"]
    script = jedi.Script("\n".join([*head, *(f"it.{name}()" for name in methods)]), project=project)
    assert methods
    for line, (name, method) in enumerate(methods.items(), len(head) + 1):
        [shown] = script.get_signatures(line, len(f"it.{name}("))
        named = {
            one.name
            for one in inspect.signature(method).parameters.values()
            if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)
        }
        assert named - {"self"} <= {one.name for one in shown.params}, name
        assert shown.docstring(raw=True) == inspect.cleandoc(method.__doc__), name
        assert not re.search("Flow|Generator", shown.to_string()), name


@pytest.mark.parametrize("kind", STORES + RETRIEVERS[1:], ids=dotted)
def test_a_constructor_shows_its_options(kind):
    expected = {"uri", "authorizer", "fields"} if kind in STORES else {"subject", "mode", "rerank"}
    assert expected <= inspect.signature(kind).parameters.keys()


def test_each_public_name_has_a_docstring_and_errors_show_public_names():
    public = [getattr(ntk_core, name) for name in ntk_core.__all__]
    classes = [one for one in public if inspect.isclass(one)]
    assert [one for one in classes if not vars(one).get("__doc__")] == []
    assert {one.__module__ for one in classes if issubclass(one, Exception)} == {"ntk_core"}


MISTAKES = """
import langchain_ntk, llamaindex_ntk, ntk_core

def use(core: ntk_core.Store, lc: langchain_ntk.NTKVectorStore, li: llamaindex_ntk.NTKVectorStore) -> None:
    bob = ntk_core.Subject("bob")
    core.find("pay", subject=bob, mode="hybrid", filter={"year": 2026})
    lc.similarity_search("pay", subject=bob, mode="hybrid", alpha=0.3)
    llamaindex_ntk.NTKRetriever(li, subject=bob, mode="hybrid")
    core.find("pay", subjcet=bob)  # wrong
    li.find("pay", mode="hybird")  # wrong
    lc.find("pay", subject="bob")  # wrong
    lc.similarity_search("pay", alhpa=0.3)  # wrong
    lc.as_retriever(mode="hybird")  # wrong
    lc.sync([])  # wrong
    llamaindex_ntk.NTKRetriever(li, subject="bob")  # wrong
    llamaindex_ntk.NTKVectorStore(url="./docs.db")  # wrong
"""  # noqa: E501


def test_mypy_refuses_the_usual_mistakes():
    command = [sys.executable, "-m", "mypy", "--config-file=", "-c", MISTAKES]
    command += ["--follow-imports=silent", "--ignore-missing-imports", "--cache-dir=build/mypy"]
    environment = {**os.environ, "MYPYPATH": str(ROOT)}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    refused = {int(line) for line in re.findall(r"<string>:(\d+): error", done.stdout)}
    lines = enumerate(MISTAKES.splitlines(), 1)
    assert refused == {number for number, line in lines if "# wrong" in line}, done.stdout


def test_the_private_method_that_binding_rests_on_is_still_called(monkeypatch):
    merged, merge = [], RunnableBinding._merge_configs
    monkeypatch.setattr(
        RunnableBinding, "_merge_configs", lambda *args: merged.append(1) or merge(*args)
    )
    assert RunnableLambda(str).with_config(tags=["a"]).invoke(1) == "1"
    assert merged


def test_without_it_the_import_fails():
    code = (
        "from langchain_core.runnables.base import RunnableBindingBase\n"
        "del RunnableBindingBase._merge_configs\n"
        "import langchain_ntk"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ImportError: This langchain-core has no RunnableBinding._merge_configs" in done.stderr


@pytest.mark.on("3.0.3")
def test_repr_asks_milvus_nothing(store, server):
    server.calls.clear()
    assert "fields={" in repr(store.for_subject(BOB))
    assert server.calls == []


@pytest.mark.on("lite")
def test_a_check_may_be_async(open_store, call):
    async def check(subject, hits):
        await asyncio.sleep(0)
        return ["SECRET" not in hit.text for hit in hits]

    store = open_store(authorizer=ntk_core.FunctionAuthorizer(check), fields=FIELDS)
    store.add_texts([one.page_content for one in handbook()], ids=ids(handbook()))
    assert set(ids(call(store, "find", "pay", subject=BOB, k=9))) == BOBS
