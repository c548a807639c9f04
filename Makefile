PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench bench-peers soak docs lock

run: .venv/run.installed
	$(BIN)/waypost serve $(ARGS)

# Container images often turn bytecode off, and each of the tests' many processes would then compile every module.
test: .venv/dev.installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.installed
	$(BIN)/python -m benchmarks $(ARGS)

bench-peers: .venv/dev.installed .venv/peers/installed
	$(BIN)/python -m benchmarks.peers .venv/peers/bin/python $(ARGS)

soak: .venv/dev.installed
	$(BIN)/python -m tests.operating.soak $(ARGS)

# The manual's JSON Schema, data model and screenshot.
docs: .venv/dev.installed
	$(BIN)/python -m tests.manual.generate

# Needs uv. The run lock is cut from the development lock, so both hold the same versions.
lock:
	uv pip compile -q --universal --python-version 3.11 --generate-hashes --no-header --no-annotate \
		--all-extras pyproject.toml -o requirements/dev.txt
	uv pip compile -q --universal --python-version 3.11 --generate-hashes --no-header --no-annotate \
		-c requirements/dev.txt pyproject.toml -o requirements/run.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Waypost needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/peers/installed: benchmarks/peers/requirements.txt | $(BIN)/python
	$(BIN)/python -m venv .venv/peers
	.venv/peers/bin/python -m pip install --quiet -r $<
	@touch $@

.venv/%.installed: requirements/%.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --require-hashes -r $<
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@
