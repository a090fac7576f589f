#!/usr/bin/env bash
# The step of action.yml, which describes its inputs.
set -euo pipefail

work=$(mktemp -d "$RUNNER_TEMP/keybench.XXXXXX")
reports=$work/reports
mkdir "$reports"
echo "reports=$reports" >>"$GITHUB_OUTPUT"

keybench=("${INPUT_KEYBENCH:-$work/keybench}")
if [[ -z $INPUT_KEYBENCH ]]; then
  CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -ldflags "-X main.release=$ACTION_REF" -o "$work/keybench" ./cmd/keybench
fi
if [[ -n $INPUT_CONFIG ]]; then
  keybench+=("--config=$INPUT_CONFIG")
fi

# A run in which a plugin failed is still gated, to say which results are lost.
new=${INPUT_NEW:-$work/run}
ran=0
if [[ -z $INPUT_NEW ]]; then
  "${keybench[@]}" run --out "$new" || ran=$?
fi
if [[ -f $new/scorecard.json ]]; then
  cp -- "$new/scorecard.json" "$reports/"
fi

gate() { "${keybench[@]}" gate --format "$1" -- "$INPUT_BASELINE" "$new"; }

code=0
gate table 2>"$work/errors" || code=$?
cat "$work/errors" >&2
if ((code > 1)); then
  printf '## The gate could not judge the run\n\n' >>"$GITHUB_STEP_SUMMARY"
  sed 's/^/    /' "$work/errors" >>"$GITHUB_STEP_SUMMARY"
  exit "$code"
fi
# These end as the first call did.
gate markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
gate junit >"$reports/junit.xml" 2>/dev/null || true
gate json >"$reports/gate.json" 2>/dev/null || true
exit $((code ? code : ran))
