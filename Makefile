# The first that fits. ONNX Runtime has no wheels for Python 3.15 yet.
FITS := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))
# It has none for Python 3.14 on older Macs either, so a Mac tries the earlier versions first.
FIRST := $(if $(filter Darwin,$(shell uname)),python3.13 python3.12 python3.11)
PYTHON ?= $(shell for name in $(FIRST) python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c '$(FITS)' 2>/dev/null && echo $$name && break; done)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run demo test lint

run: .venv/ready
	$(BIN)/hearth

demo: .venv/ready
	$(BIN)/hearth demo

test: .venv/ready-dev
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/ready: pyproject.toml constraints.txt
	$(if $(PYTHON),,$(error Hearth needs Python 3.11 to 3.14; name one with make PYTHON=/path/to/python))
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/ready-dev: .venv/ready
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
