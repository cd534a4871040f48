PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: all setup test run lint clean

all: setup
	$(BIN)/donsol build
	$(BIN)/donsol verify --rom build/donsol.nes

setup: $(INSTALLED)
	@sh scripts/need.sh cc65

test: setup
	$(BIN)/pytest -n auto

run: setup
	@sh scripts/need.sh fceux
	$(BIN)/donsol run

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

clean:
	rm -rf build

$(INSTALLED): pyproject.toml
	@PYTHON="$(PYTHON)" sh scripts/need.sh venv
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev,fast,nestopia]"
	@touch $@
