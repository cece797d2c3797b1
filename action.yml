name: Set up runshim
description: Builds runshim from this action's own checkout, caches it, and puts it on PATH.

inputs:
  version:
    description: The version that runshim reports. By default it is the action's ref if that is a tag such as v1.2.0, and otherwise "dev".
    required: false
    default: ""
  go-version:
    # Two jobs must build the same bytes, or Terraform refuses the plan that one hands to the other.
    description: The exact version of Go to build with.
    required: false
    default: "1.26.8"

runs:
  using: composite
  steps:
    # hashFiles() sees only the workspace, and an action's checkout is outside it.
    - name: Name the build
      id: build
      shell: bash
      env:
        REF: ${{ github.action_ref }}
        VERSION: ${{ inputs.version }}
        GO_VERSION: ${{ inputs.go-version }}
      run: |
        pattern='^v?[0-9]+\.[0-9]+\.[0-9]+[0-9A-Za-z.+-]*$'
        if [[ -z $VERSION && $REF =~ $pattern ]]; then
          VERSION=$REF
        elif [[ -n $VERSION && ! $VERSION =~ $pattern ]]; then
          echo "::error::runshim's input \"version\" must look like 1.2.0. Correct it, or leave it out."
          exit 1
        fi
        cd "$GITHUB_ACTION_PATH"
        digest=$({
          echo "$VERSION $GO_VERSION"
          # tail prints each file after its name.
          find . -name .git -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 tail -n +1
        } | git hash-object --stdin)
        {
          echo "version=${VERSION:-dev}"
          echo "key=runshim-$RUNNER_OS-$RUNNER_ARCH-$digest"
          echo "bin=$RUNNER_TEMP/runshim-bin"
        } >>"$GITHUB_OUTPUT"

    - name: Restore an earlier build
      id: cache
      uses: actions/cache@v5
      with:
        path: ${{ steps.build.outputs.bin }}
        key: ${{ steps.build.outputs.key }}

    - name: Set up Go
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: ${{ inputs.go-version }}
        cache: false

    - name: Build runshim
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        VERSION: ${{ steps.build.outputs.version }}
        BIN: ${{ steps.build.outputs.bin }}
      # The job may have set GOOS or GOARCH for a program of its own.
      run: GOOS='' GOARCH='' make -C "$GITHUB_ACTION_PATH" build BIN="$BIN"

    - name: Put runshim on PATH
      shell: bash
      env:
        BIN: ${{ steps.build.outputs.bin }}
      run: echo "$BIN" >>"$GITHUB_PATH"
