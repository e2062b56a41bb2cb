PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt
# Two processes at most, since each may hold the models.
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
# Checks load the settings, which must not touch a real portal's data.
CHECK := MEMORYPORTAL_DATA_DIR=.venv/check-data DATABASE_URL= $(BIN)
# The tests start hundreds of interpreters, and each would compile what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install test test-postgres coding-clients lint messages

run: install
	$(BIN)/memoryportal serve $(ARGS)

install: .venv/installed

test: .venv/installed-dev $(if $(shell command -v npm),coding-clients)
	$(PYTEST) $(ARGS)

test-postgres: .venv/installed-dev
	$(BIN)/python -m tests.support.postgres $(PYTEST) \
		-m "django_db and not model and not sweep" $(ARGS)

coding-clients: .coding-clients/installed

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(CHECK)/mypy
	$(BIN)/lint-imports
	$(CHECK)/python manage.py makemigrations --check --dry-run

# Needs GNU gettext.
messages: install
	$(CHECK)/python manage.py makemessages -l tr --no-location --no-obsolete --no-wrap -i tests
	msgfmt --check-format -o memoryportal/locale/tr/LC_MESSAGES/django.mo \
		memoryportal/locale/tr/LC_MESSAGES/django.po

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(PIP) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(PIP) --no-compile --editable '.[dev]'
	@touch .venv/installed $@

.coding-clients/installed: tests/support/coding/package.json
	@echo "Installing Claude Code and Codex into .coding-clients, about 700 MB."
	mkdir -p .coding-clients
	cp $< .coding-clients
	npm install --prefix .coding-clients --silent --no-audit --no-fund --ignore-scripts
	@touch $@
