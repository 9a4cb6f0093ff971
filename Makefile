PYTHON ?= python3
BIN := .venv/bin
LIVE := .venv-live/bin

export DVC_NO_ANALYTICS := 1
export HF_HUB_DISABLE_TELEMETRY := 1
export HF_HUB_DISABLE_UPDATE_CHECK := 1

.PHONY: repro test test-sampled test-installed lint docs audit record bench probe runtime test-live

repro: .venv/example
	$(BIN)/evalcite run

test: .venv/dev
	$(BIN)/pytest -n auto --dist worksteal

test-sampled: .venv/dev
	EVALCITE_THOROUGH=1 $(BIN)/pytest -n auto -m sampled

test-installed: .venv/dev
	$(BIN)/pytest -m installed -n 2 --dist loadfile tests/installed

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/example
	$(BIN)/python docs/commands.py > docs/commands.md

audit: .venv/example
	$(BIN)/evalcite audit --strict README.md README.zh.md docs/example.md

record: .venv/dev
	PYTHONPATH=tests $(BIN)/python tests/compatibility/record.py

BENCHMARKS := history audit tracing throughput judging overhead inputs scale viewer replies many_tracks long_reply kill_and_resume items_speed items_calibration statistics_simulation ranks_simulation table_speed \
	corpus_speed corpus_simulation replicates_simulation labels_simulation usage_simulation

# One after another, even under -j, so that none disturbs another's timing. A miss stops none of the others.
bench: .venv/dev
	@missed=; for name in $(BENCHMARKS); do \
		printf '\n== %s\n' $$name; $(BIN)/python benchmarks/$$name.py || missed="$$missed $$name"; \
	done; test -z "$$missed" || { printf '\nMissed a target or failed:%s\n' "$$missed"; exit 1; }

probe: .venv-live/probe
	$(LIVE)/evalcite run probe

runtime: .venv-live/runtime
	$(LIVE)/python examples/with_model.py $(LIVE)/evalcite run runtime

test-live: .venv/dev .venv-live/runtime
	$(LIVE)/python examples/with_model.py $(BIN)/pytest -m live tests/live

# Each extra leaves a marker in its environment, so that it is installed again only when the pins change.
.venv/example .venv/dev .venv-live/probe .venv-live/runtime: pyproject.toml constraints.txt
	test -x $(@D)/bin/pip || $(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --constraint constraints.txt --editable '.[$(@F)]'
	touch $@
