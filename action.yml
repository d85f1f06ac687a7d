name: Review Deep
description: Reviews a pull request, and posts its findings there.
branding: { icon: check-square, color: blue }

inputs:
  api-key:
    description: An Anthropic API key. For another provider, set its variables and give `--provider` in `args`.
  args:
    description: More flags, such as `--mode deep`.
  token:
    description: The token that posts. It needs `pull-requests` set to `write`.
    default: ${{ github.token }}

outputs:
  sarif:
    description: The file to upload to code scanning. Empty if there was no review.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Name this version
      id: version
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        files=$(find package.json package-lock.json .npmignore lenses media scripts skills src -type f | LC_ALL=C sort)
        echo "hash=$(echo "$files" | git hash-object --stdin-paths | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - uses: actions/cache/restore@v4
      id: built
      with:
        path: ${{ runner.temp }}/review-deep-built
        key: review-deep-${{ steps.version.outputs.hash }}
    - name: Build
      if: steps.built.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        mkdir -p "$RUNNER_TEMP/review-deep-built"
        npm ci --include=dev --ignore-scripts
        npm pack --pack-destination "$RUNNER_TEMP/review-deep-built"
        cd "$RUNNER_TEMP/review-deep-built" && tar -xzf ./*.tgz && rm ./*.tgz
    # Saved here, because a cache is not saved after a job that fails, as one with a Block does.
    - uses: actions/cache/save@v4
      if: steps.built.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/review-deep-built
        key: review-deep-${{ steps.version.outputs.hash }}
    - name: Review
      id: review
      shell: bash
      env:
        API_KEY: ${{ inputs.api-key }}
        ARGS: ${{ inputs.args }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        export ANTHROPIC_API_KEY="${API_KEY:-${ANTHROPIC_API_KEY:-}}"
        unset API_KEY
        out=$(mktemp -d "$RUNNER_TEMP/review-deep-XXXXXX")
        read -r -d '' -a flags <<< "$ARGS" || true
        status=0
        node "$RUNNER_TEMP/review-deep-built/package/dist/cli.js" --post ${flags[@]+"${flags[@]}"} \
          --output-dir "$out" --format code-scanning > "$out/review.sarif" || status=$?
        cat "$out"/*.md >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        if [ -s "$out/review.sarif" ]; then echo "sarif=$out/review.sarif" >> "$GITHUB_OUTPUT"; fi
        exit "$status"
