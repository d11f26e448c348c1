PYTHON ?= python3
BIN := .venv/bin
# NLTK, which LlamaIndex uses, refuses data files that are hard links.
INSTALL := $(BIN)/uv pip install -q --link-mode=copy -p $(BIN)/python -c constraints.txt

.PHONY: demo test test-server docs tour lint bench bench-server soak mutation cassettes crosscheck check-package constraints

demo: .venv/.ready
	@$(BIN)/python examples/demo.py

test: .venv/.ready
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal $(ARGS)

test-server: .venv/.ready build/milvus/.ready
	tests/real_server/isolated.sh $(BIN)/python -m tests.real_server $(ARGS)

docs: .venv/.ready
	$(INSTALL) --group docs
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict -q

tour: .venv/.ready
	$(BIN)/jupyter-execute --inplace --NotebookClient.record_timing=False examples/tour.ipynb

lint: .venv/.ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.ready
	$(INSTALL) --group bench
	$(BIN)/python benchmarks/speed.py $(ARGS)

bench-server: .venv/.ready build/milvus/.ready
	$(INSTALL) --group bench
	$(BIN)/python benchmarks/peer_runner.py
	PYTHONPATH=. tests/real_server/isolated.sh $(BIN)/python benchmarks/server.py $(ARGS)

RETRIEVALS ?= 1000000
soak: .venv/.ready
	$(BIN)/python -m tests.proofs.soak $(RETRIEVALS)

mutation: .venv/.ready
	$(INSTALL) --group mutation
	$(BIN)/mutmut run $(ARGS)
	$(BIN)/mutmut results

cassettes: .venv/.ready
	tests/record_cassettes.sh

crosscheck: .venv/.ready
	$(BIN)/uv venv -q --clear -p $(BIN)/python build/cpp
	$(BIN)/uv pip install -q -p build/cpp/bin/python milvus-lite==2.5.1 pymilvus==3.0.5 "setuptools<80"
	$(BIN)/python -m tests.crosscheck.compare build/cpp/bin/python
	$(BIN)/python -m tests.crosscheck.sparse build/cpp/bin/python

check-package: .venv/.ready
	$(BIN)/python -m tests.project.installed

constraints: .venv/.ready
	$(BIN)/uv pip compile -q --universal --python-version 3.10 --no-header --no-annotate \
		--all-extras --group dev --group bench --group docs --group mutation pyproject.toml -o constraints.txt $(ARGS)

.venv/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt uv
	$(INSTALL) -e ".[all]" --group dev
	@touch $@

build/milvus/.ready: | .venv/.ready
	$(BIN)/uv venv -q --clear -p $(BIN)/python build/milvus
	$(BIN)/uv pip install -q -p build/milvus/bin/python milvus==2.3.5
	@touch $@
