PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
INSTALLED := .venv/installed
# Outside the checkout, because under root the tests run OpenSearch as another user.
export TEST_ENGINES ?= /var/tmp/hoptrail-engines-$(shell id -u)

.PHONY: install engines demo test lint

install: $(INSTALLED)

# On Linux, PyPI's torch brings gigabytes of CUDA. The constraints ask for the CPU build, which comes
# from PyTorch's own index unless pip is already set up to find it.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --no-deps torch 2>/dev/null || $(INSTALL) --no-deps torch --index-url https://download.pytorch.org/whl/cpu
	$(INSTALL) --editable '.[dev]'
	touch $@

# Java and OpenSearch, for the tests of the other BM25 engines. Without them those tests are skipped.
engines: $(TEST_ENGINES)/bin/java

$(TEST_ENGINES)/bin/java:
	micromamba create --yes --quiet --prefix $(TEST_ENGINES) --channel conda-forge opensearch=3 openjdk=21

demo: install
	$(BIN)/hoptrail ask "Where was the composer of the opera Rusalka born?"

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
