# Every target first sets up what it needs in .venv. To choose the interpreter: make demo PYTHON=python3.12

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHON ?= $(shell for each in python3 python3.13 python3.12 python3.11; do \
	$$each $(NEW_ENOUGH) && echo $$each && exit; done; echo python3)

.PHONY: demo test test-slow lint bench messages

demo: .venv/installed
	@$(BIN)/wicketbot demo $(ARGS)

# Many tests start the bot, and each start would otherwise compile it again.
test test-slow: export PYTHONDONTWRITEBYTECODE =

# One more process than two cores, since many tests wait on a stand-in.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 3 -m "not slow" $(ARGS)

test-slow: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 -m slow $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)
	$(if $(ARGS),,$(MAKE) bench-cluster)

# Brings every catalogue up to date with the messages in the code. To start one: make messages NEW=bn
messages: .venv/installed-dev
	$(BIN)/python -m bots.wording.extraction $(NEW)

$(BIN)/pip:
	@$(PYTHON) $(NEW_ENOUGH) || { \
		echo "wicketbot needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) --version 2>&1 | grep '^Python' || echo missing)."; \
		echo "Install a newer one, or name it: make $(MAKECMDGOALS) PYTHON=/path/to/python3.12"; exit 1; } >&2
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing wicketbot into .venv, which takes a minute the first time"
	@$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing wicketbot and its test tools into .venv, which takes a minute the first time"
	@$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed

include cluster/cluster.mk
