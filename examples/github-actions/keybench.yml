# Copy this to .github/workflows/keybench.yml. It expects keybench.yaml and baseline.json
# at the top of the repository: see docs/guide-ci.md in keybench.
name: keybench

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      # Only a method written in Python needs these two steps. Add what it imports.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install the method's dependencies
        run: python -m pip install grpcio protobuf numpy

      # Replace RELEASE with the tag or commit of the keybench that made your baseline:
      # another may have other protocols or generated typists.
      - id: gate
        uses: keybench/keybench@RELEASE

      # The run's folder stays behind, since the plugins' logs and models may hold typed text.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.gate.outputs.reports }}
        with:
          name: keybench
          path: ${{ steps.gate.outputs.reports }}
