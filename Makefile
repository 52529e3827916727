PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test test-postgres lint requirements

run: .venv/run-ready
	$(BIN)/python manage.py serve $(ARGS)

test: .venv/dev-ready
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

# The tests that use the database, again on a PostgreSQL that they start.
test-postgres: .venv/dev-ready
	$(BIN)/python -m tests.support.services -n 2 --dist loadfile $(ARGS)

lint: .venv/dev-ready node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

# Needs uv. Run it after changing the ranges in pyproject.toml.
requirements:
	uv pip compile -q --universal --python-version 3.15 --no-annotate --no-header pyproject.toml -o requirements.txt
	uv pip compile -q --universal --python-version 3.15 --no-annotate --no-header pyproject.toml --all-extras \
		-c requirements.txt -o requirements-dev.txt

.venv/run-ready: requirements.txt
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 15) or sys.exit('Shindig needs Python 3.15 or later: install one and name it, as in make run PYTHON=python3.15.')"
	@echo "Installing into .venv, which takes a minute the first time."
	@$(BIN)/python -c "import pip, sys; sys.exit(sys.version_info < (3, 15))" 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install -q -r requirements.txt
	$(BIN)/python -m pip install -q --no-deps -e .
	touch $@

.venv/dev-ready: .venv/run-ready requirements-dev.txt
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
