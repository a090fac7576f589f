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
    env:
      # The tag or commit of the keybench that made your baseline: another may have other protocols or generated typists.
      RELEASE: ""
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false

      - name: Install keybench
        run: go install "github.com/keybench/keybench/cmd/keybench@${RELEASE:?set it at the top of this workflow}"

      # Only a method written in Python needs these two steps. Add what it imports.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install the method's dependencies
        run: python -m pip install grpcio protobuf numpy

      - name: Run the methods
        run: keybench run --out "$RUNNER_TEMP/run"

      # This step also runs after a plugin has failed, to say which results are lost.
      - name: Gate on the baseline
        if: ${{ !cancelled() }}
        run: |
          cp "$RUNNER_TEMP/run/scorecard.json" scorecard.json
          keybench gate baseline.json scorecard.json --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          keybench gate baseline.json scorecard.json --format junit > keybench-junit.xml || true
          keybench gate baseline.json scorecard.json

      # The run's folder stays behind, since the plugins' logs and models may hold typed text.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: keybench
          path: |
            scorecard.json
            keybench-junit.xml
