"""Every block in the manual runs, page by page in an empty folder, and prints what is shown."""

import re
import runpy
from pathlib import Path

import nbclient
import nbformat
import pytest

import ntk_core
from ntk_core import _limits
from tests.milvus_double import MilvusDouble

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_and_its_links_lead_somewhere(page, tmp_path, monkeypatch, capsys):
    text, namespace = page.read_text(), {}
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    with MilvusDouble(token="token") as server:
        monkeypatch.setenv("MILVUS_URI", server.uri)
        monkeypatch.setenv("MILVUS_TOKEN", "token")
        for language, code, shown in BLOCK.findall(text):
            if language == "python":
                exec(compile(code, page.name, "exec"), namespace)
                assert capsys.readouterr().out == shown
            elif language == "sh":
                commands = [line.partition("#")[0].strip() for line in code.splitlines()]
                assert set(commands) <= set((ROOT / ".ci" / "run").read_text().splitlines())
            elif language == "rego":
                assert code in (ROOT / "tests" / "access" / "policy.rego").read_text()
            else:
                assert language == "mermaid"
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_error_code_and_limit_is_in_the_manual():
    text = (ROOT / "docs" / "errors.md").read_text()
    codes = {getattr(value, "code", None) for value in vars(ntk_core).values()} - {None}
    limits = {f"{value:,}" for name, value in vars(_limits).items() if name.isupper()}
    assert [item for item in codes | limits if item not in text] == []


@pytest.mark.parametrize(
    "example", ["demo", "fastapi_app", "langgraph_agent", "lcel_chain", "llamaindex_engines"]
)
def test_an_example_tells_alice_and_not_bob(example, capsys, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    runpy.run_path(str(ROOT / "examples" / f"{example}.py"), run_name="__main__")
    _, *turns = re.split(r"^(alice|bob)", capsys.readouterr().out, flags=re.MULTILINE)
    told = {
        who: "".join(said for w, said in zip(turns[::2], turns[1::2], strict=True) if w == who)
        for who in ("alice", "bob")
    }
    assert ("Confidential" in told["alice"], "Confidential" in told["bob"]) == (True, False)
    assert "percent" in told["bob"]


def test_the_tour_runs_without_noise():
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")  # as saved
    nbclient.execute(notebook, cwd=str(ROOT / "examples"), timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("text/html" in output.get("data", {}) for output in outputs) >= 4
    assert not re.search(
        r"grpc|pymilvus|GOAWAY|Warning", "".join(o.get("text", "") for o in outputs)
    )
