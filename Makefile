# Needs only Python 3.11 or later. What uv.lock names is installed in .venv, and uv itself in .tools.
PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
SYNC := $(UV) sync --frozen --inexact --compile-bytecode --extra postgres

.PHONY: help preview play run test lint format

help:
	@echo 'make preview a small game in a browser, with no token (ARGS=boxes, skill or --empty)'
	@echo 'make play    a table in this terminal, with no token'
	@echo 'make run     the bot, with DISCORD_TOKEN in .env'
	@echo 'make test    the tests, in parallel (ALL=1 adds the slow ones; ARGS=-n0 uses one process)'
	@echo 'make format  sort the imports and format the code'
	@echo 'make lint    style, types, layers and the Dockerfile'
	@echo 'ARGS is passed on, as in: make play ARGS=docs/examples/strikes.txt'

preview: .venv/.installed-preview
	@$(BIN)/python -m preview $(ARGS)

play run: .venv/.installed
	@$(BIN)/strikechain $@ $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=worksteal $(if $(ALL),,-m 'not slow') $(ARGS)

format: .venv/.installed-dev
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/hadolint Dockerfile
	$(UV) lock --check

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(SYNC) --no-dev --quiet
	@touch $@

.venv/.installed-preview: pyproject.toml uv.lock | $(UV)
	$(SYNC) --no-dev --group preview --quiet
	@touch $@ .venv/.installed

.venv/.installed-dev: pyproject.toml uv.lock | $(UV)
	$(SYNC) --quiet
	@touch $@ .venv/.installed .venv/.installed-preview

$(UV):
	$(PYTHON) -m venv --clear .tools
	.tools/bin/python -m pip install --quiet --disable-pip-version-check uv==0.13.15
