name: tfshift
description: Fail a change that would create, update or destroy Terraform or OpenTofu resources
branding:
  icon: shuffle
  color: purple

inputs:
  directory:
    description: The folder to judge
    default: .
  base:
    description: The old tree, as a git ref. By default it follows from the event
    default: ""
  allow:
    description: Actions to accept, such as create,update
    default: ""
  plans:
    description: Plans of the new tree, one [ROOT=]FILE to a line
    default: ""
  args:
    description: More arguments for tfshift, one to a line
    default: ""

outputs:
  exit-code:
    description: 0 for no churn, 1 for an error, 2 for churn, 3 for undecided
    value: ${{ steps.check.outputs.exit-code }}
  patch:
    description: The path of a patch, if the check failed and tfshift has one to offer
    value: ${{ steps.check.outputs.patch }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build tfshift
      shell: bash
      run: GOBIN="$RUNNER_TEMP/tfshift" GOWORK=off go -C "$GITHUB_ACTION_PATH" install ./cmd/tfshift
    - name: Check for churn
      id: check
      shell: bash
      # Inputs and event fields reach the script as variables, so no shell parses them.
      env:
        INPUT_DIRECTORY: ${{ inputs.directory }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ALLOW: ${{ inputs.allow }}
        INPUT_PLANS: ${{ inputs.plans }}
        INPUT_ARGS: ${{ inputs.args }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        TFSHIFT="$RUNNER_TEMP/tfshift/tfshift" bash "$GITHUB_ACTION_PATH/.ci/action"
