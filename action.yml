name: keybench gate
description: Fail if a keystroke-dynamics method is worse than its committed baseline, and write the job summary.

inputs:
  baseline:
    description: The baseline file.
    default: baseline.json
  new:
    description: A finished run or study to judge. Without one, the action does `keybench run` first.
    default: ""
  config:
    description: The config file, if not keybench.yaml.
    default: ""
  keybench:
    description: An installed keybench. Without one, the action builds its own release, for which it sets up Go.
    default: ""
  working-directory:
    description: The folder from which the other inputs count.
    default: .

outputs:
  reports:
    description: A folder with junit.xml, gate.json and, of a run, scorecard.json. None holds typed text.
    value: ${{ steps.gate.outputs.reports }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      if: inputs.keybench == ''
      with:
        go-version: stable
        cache: false

    - id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_NEW: ${{ inputs.new }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_KEYBENCH: ${{ inputs.keybench }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/action.sh"
