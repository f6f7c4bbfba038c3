name: Core ML on macOS

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  coreml:
    runs-on: macos-15
    timeout-minutes: 45
    env:
      USTK_REQUIRE: coreml # a runner that cannot execute Core ML fails, and does not skip
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make setup
      - run: .venv/bin/ustk doctor
      - run: .venv/bin/pytest -k coreml --ignore tests/system --ignore tests/mobile
      - run: make -f tests/mobile/Makefile swift
      - run: .venv/bin/pytest -k swift tests/mobile
      - run: xcodebuild build -scheme Ustk -destination generic/platform=iOS
