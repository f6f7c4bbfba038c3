PYTHON ?= python3
BIN := .venv/bin
BUNDLE := bundles/lesion-openvino-int8

.PHONY: demo test test-system test-mobile lint setup

demo: setup
	$(BIN)/ustk export lesion --target openvino --precision int8
	$(BIN)/ustk bench $(BUNDLE)
	test -d results/phantoms || $(BIN)/ustk data synth lesion -o results/phantoms --count 3 --seed 1
	$(BIN)/ustk run $(BUNDLE) results/phantoms -o results
	@ls results/*.overlay.png

test: setup
	$(BIN)/pytest -n 2 --dist loadfile --ignore tests/system --ignore tests/mobile

test-system: setup
	$(MAKE) -f tests/system/Makefile -j 2 --silent
	$(BIN)/pytest -n 2 tests/system

test-mobile: setup
	$(MAKE) -f tests/mobile/Makefile -j 2 --silent
	$(BIN)/pytest -n 2 tests/mobile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy benchmarks
	$(BIN)/lint-imports --no-logo

setup: .venv/installed

# A strict editable install links each file, which mypy needs. A folder changes when one is added.
SOURCE_FOLDERS := $(shell find toolkit export calibration runtimes -type d -not -name __pycache__)

.venv/installed: pyproject.toml constraints.txt $(SOURCE_FOLDERS)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e ".[dev]" --config-settings editable_mode=strict
	touch $@
