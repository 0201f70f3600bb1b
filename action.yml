name: Countersign
description: Checks a pull request's tests, secrets and evidence chains under the base branch's policy.
branding:
  icon: check-circle
  color: green

inputs:
  base:
    description: The revision to compare with, whose policy, keys and golden cases are used.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  claim:
    description: Text whose claims are checked too, such as the pull request's description.
    default: ''
  chains:
    description: Evidence chains in the work tree, or folders of them, one on each line.
    default: ''
  public-keys:
    description: Files in the base with the keys whose chains are believed, one on each line.
    default: ''
  approver-keys:
    description: Files in the base with the keys of those who may seal an effect, one on each line.
    default: ''
  revoked-keys:
    description: Ids of keys that are never believed, one on each line.
    default: ''
  golden:
    description: A file in the base with approved cases, all of which must hold.
    default: ''
  replay-report:
    description: An AgentEval run report that an earlier step has written.
    default: ''
  artifact-name:
    description: The name of the evidence pack. Give each job of a matrix its own.
    default: countersign-evidence

outputs:
  verdict:
    description: pass, incomplete, suspect or fail.
    value: ${{ steps.check.outputs.verdict }}
  evidence:
    description: The folder of the evidence pack.
    value: ${{ steps.check.outputs.evidence }}

runs:
  using: composite
  steps:
    - name: Build Countersign
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --ignore-scripts --include=dev --no-audit --no-fund && npm run build

    # Inputs reach the script as variables, and never as part of a command.
    - name: Check the pull request
      id: check
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CLAIM: ${{ inputs.claim }}
        INPUT_CHAINS: ${{ inputs.chains }}
        INPUT_PUBLIC_KEYS: ${{ inputs.public-keys }}
        INPUT_APPROVER_KEYS: ${{ inputs.approver-keys }}
        INPUT_REVOKED_KEYS: ${{ inputs.revoked-keys }}
        INPUT_GOLDEN: ${{ inputs.golden }}
        INPUT_REPLAY_REPORT: ${{ inputs.replay-report }}
      run: node --import tsx scripts/action.ts

    - name: Keep the evidence pack
      if: ${{ !cancelled() && steps.check.outputs.evidence != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.check.outputs.evidence }}
        if-no-files-found: error
