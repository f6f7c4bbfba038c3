# For .github/workflows/ in a repository that has a ustk.toml, and a clone of ustk in ustk/.
name: Parity and speed

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -c ustk/constraints.txt "./ustk[export,openvino,coreml,report]"
      - run: ustk check --summary "$GITHUB_STEP_SUMMARY"

      # An artifact can be read by anyone who can read the repository, so it gets no pictures.
      - if: ${{ !cancelled() }}
        run: ustk report bundles --no-pictures -o report.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: |
            report.html
            bundles/junit.xml
      - uses: actions/upload-artifact@v4
        with:
          name: bundles
          path: bundles/*/

  # Hosted runners differ from run to run, so speed is guarded on a machine of your own.
  # There, once: ustk bench bundles/lesion-onnx-int8 --json > baseline.json
  speed:
    needs: check
    if: github.event_name == 'push'
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/download-artifact@v4
        with:
          name: bundles
          path: bundles
      - run: python3 -m venv .venv && .venv/bin/pip install ./ustk
      - run: .venv/bin/ustk verify bundles/lesion-onnx-int8
      - run: .venv/bin/ustk bench bundles/lesion-onnx-int8 --baseline baseline.json
