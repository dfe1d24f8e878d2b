PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: run test test-all check generate

run: .venv/installed
	$(BIN)/baton serve

test: .venv/installed
	$(PYTEST) --quick

# Adds PostgreSQL, faults, the browser, real clients, conformance and longer random runs.
test-all: .venv/installed
	$(PYTEST)

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/deptry hub adapters

# The client's methods and the reference follow from the operations' definitions.
generate: .venv/installed
	$(BIN)/python -m scripts.generate

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
