PYTHON ?= python3
BIN := .venv/bin

export DVC_NO_ANALYTICS := 1

.PHONY: repro test lint

repro: .venv/example
	$(BIN)/evalcite run

test: .venv/dev
	$(BIN)/pytest -n auto

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each extra leaves a marker, so that it is installed again only when the pins change.
.venv/example .venv/dev: .venv/%: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$*]'
	touch $@
