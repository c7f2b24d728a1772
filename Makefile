PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
DEV_INSTALLED := .venv/dev-installed
# Outside the checkout, because under root the tests run OpenSearch as another user.
export TEST_ENGINES ?= /var/tmp/hoptrail-engines-$(shell id -u)

.PHONY: install engines demo test lint bench

install: $(INSTALLED)

# On Linux, PyPI's torch brings gigabytes of CUDA. The constraints ask for the CPU build, which comes
# from PyTorch's own index unless pip is already set up to find it.
TORCH := install --quiet --constraint constraints.txt --no-deps torch
install_torch = $(1)/bin/pip $(TORCH) 2>/dev/null || $(1)/bin/pip $(TORCH) --index-url https://download.pytorch.org/whl/cpu

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(call install_torch,.venv)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

# The tools and the optional engines are a gigabyte that the demo does not need.
$(DEV_INSTALLED): $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Java and OpenSearch, for the tests of the other BM25 engines. Without them those tests are skipped.
engines: $(TEST_ENGINES)/bin/java

$(TEST_ENGINES)/bin/java:
	micromamba create --yes --quiet --prefix $(TEST_ENGINES) --channel conda-forge opensearch=3 openjdk=21

demo: install
	$(BIN)/hoptrail ask "Where was the composer of the opera Rusalka born?"

test: $(DEV_INSTALLED)
	$(BIN)/pytest

# The peers have an environment of their own. DATA is described in docs/results.md.
PEERS := .venv-peers
DATA ?= $(or $(BENCHMARK_DATA),$(error Set DATA to the folder of benchmark files))

$(PEERS)/installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv $(PEERS)
	$(call install_torch,$(PEERS))
	$(PEERS)/bin/pip install --quiet --requirement $<
	touch $@

bench: install $(PEERS)/installed
	$(BIN)/python benchmarks/peers/compare.py $(DATA) $(PEERS)/bin/python --out runs/bench $(BENCH)

lint: $(DEV_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
