PYTHON ?= python3
SCENARIO ?= gridworld-race
BIN := .venv/bin

.PHONY: setup setup-deep run test test-slow lint test-deep bench reproduce screenshot

setup: .venv/.installed

.venv/.installed: pyproject.toml
	@echo "Installing into .venv. This takes a minute or two, the first time only."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev,cluster]"
	touch $@

run: setup
	@if [ -t 0 ] && [ -t 1 ]; then $(BIN)/agenda-sim tui $(SCENARIO) --race; \
	else $(BIN)/agenda-sim run $(SCENARIO); fi

test: setup
	$(BIN)/pytest -q -n auto --maxprocesses 4

test-slow: setup
	$(BIN)/pytest -q -n auto --maxprocesses 4 -m "slow and not deep"

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup-deep: setup
	$(BIN)/pip install --quiet --disable-pip-version-check torch==2.13.0
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[deep]"

test-deep: setup-deep
	$(BIN)/pytest -q -m deep

bench: setup
	$(BIN)/pip install --quiet --disable-pip-version-check jax
	$(BIN)/python -m benchmarks.speed

reproduce: setup-deep
	$(BIN)/python -m experiments

screenshot: setup
	$(BIN)/python -m benchmarks.screenshot
