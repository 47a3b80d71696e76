PYTHON ?= python3
# Not ?=, as some shells set HOST to the machine's name.
HOST = 127.0.0.1
PORT ?= 8000
DEMO ?= --demo
BIN = .venv/bin
PYTEST = $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal
# The tests start many processes, and each would compile the whole source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-pages test-all lint bench

run: .venv/.run
	$(BIN)/python manage.py serve $(DEMO) --host $(HOST) --port $(PORT)

test: .venv/.dev
	$(PYTEST) --hypothesis-profile quick -m "not (pages or browser or processes or slow)" $(ARGS)

test-pages: .venv/.dev
	$(PYTEST) --hypothesis-profile quick -m "pages and not (browser or processes or slow)" $(ARGS)

test-all: .venv/.dev
	$(PYTEST) $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Chip Leader needs Python 3.11 or later. Set PYTHON= to one.")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	@touch $@

.venv/.dev: requirements-dev.txt .venv/.run
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@
