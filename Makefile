PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
INSTALLED := .venv/installed

.PHONY: install demo test lint

install: $(INSTALLED)

# On Linux, PyPI's torch brings gigabytes of CUDA. The constraints ask for the CPU build, which comes
# from PyTorch's own index unless pip is already set up to find it.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --no-deps torch 2>/dev/null || $(INSTALL) --no-deps torch --index-url https://download.pytorch.org/whl/cpu
	$(INSTALL) --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/hoptrail ask "Where was the composer of the opera Rusalka born?"

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
