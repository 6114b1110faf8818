PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# Container images often set this, and every start would then compile Prefect and LiteLLM anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: moves chat test test-slow lint install lock

# The main job, on the example. Add flags like this: make moves ARGS="--model openai/gpt-5.4-mini"
moves: install
	@$(BIN)/tieout moves AAPL --f1 examples/AAPL/f1.md --f2 examples/AAPL/f2.md $(ARGS)

chat: install
	@$(BIN)/tieout chat $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal -m 'not slow' $(ARGS)

# The tests that drive the whole system. tests/conftest.py lists them.
test-slow: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal -m slow $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy tieout
	$(BIN)/lint-imports

install: .venv/.base

lock: .venv/.uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock

.venv/.uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("tieout needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@echo "Setting up .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check uv >&2
	@touch $@

.venv/.base: .venv/.uv pyproject.toml requirements.lock
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint requirements.lock --editable .
	@touch $@

.venv/.dev: .venv/.uv pyproject.toml requirements.lock
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint requirements.lock --editable '.[dev,ocr]'
	@touch $@ .venv/.base
