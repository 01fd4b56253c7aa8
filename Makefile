PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test docs test-pythons test-lowest test-site lab export lock experiments

demo: $(VENV)/.demo
	@$(BIN)/python -c "import divtopic; print(divtopic.summarize(divtopic.datasets.reviews(), k=10))"

test: $(VENV)/.dev
	$(BIN)/python nbs/_generate.py --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2
	$(BIN)/python nbs/_test.py

# The oldest and newest Python that we claim. `make test` covers one of them at most, and the others get the tests that
# depend most on the interpreter: compiled kernels, pickling, reading files, and a whole summary.
PYTHONS ?= 3.11 3.14
QUICK_TESTS ?= tests/base tests/test_summary.py tests/test_storage.py tests/text/test_reading.py
test-pythons: $(VENV)/.dev
	for version in $(PYTHONS); do \
		$(BIN)/python --version | grep -qF " $$version." || .ci/test-with $$version locked $(QUICK_TESTS) || exit 1; \
	done

# The lowest version of each library that settings.ini allows, on the oldest Python.
test-lowest: $(VENV)/.dev
	.ci/test-with $(firstword $(PYTHONS)) lowest tests/test_libraries.py tests/test_quality.py tests/read \
		tests/analysis/test_model_names.py

# Build the site in _docs, or only some of its pages: make docs PAGES=nbs/index.ipynb
docs: $(VENV)/.dev
	$(BIN)/python nbs/_site.py $(PAGES)

test-site: docs
	$(BIN)/pytest tests/browser

lab: $(VENV)/.dev
	$(BIN)/jupyter lab nbs

# Write the module and the README from the notebooks.
export: $(VENV)/.dev
	$(BIN)/nbdev_clean
	$(BIN)/python nbs/_generate.py

# Rerun experiments at full size: make experiments NOTEBOOKS=nbs/experiments/benchmarks.ipynb
NOTEBOOKS ?= $(wildcard nbs/experiments/*.ipynb)
experiments: $(VENV)/.dev
	DIVTOPIC_FULL=1 $(BIN)/jupyter execute --inplace --timeout=14400 $(NOTEBOOKS)
	$(BIN)/nbdev_clean

$(VENV)/.uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock uv
	touch $@

# Unlike pip, uv compiles no bytecode unless asked. Where Python may not write its own, each start would take seconds.
$(VENV)/.demo: $(VENV)/.uv settings.ini requirements.lock
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint requirements.lock --editable ".[demo]"
	$(BIN)/python -m compileall -q divtopic
	touch $@

$(VENV)/.dev: $(VENV)/.uv settings.ini requirements.lock
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.lock --editable .
	$(BIN)/python -m compileall -q divtopic
	touch $@

lock: $(VENV)/.uv
	$(BIN)/uv pip compile --quiet --refresh --universal --python-version 3.11 --all-extras --no-header --no-annotate setup.py -o requirements.lock
