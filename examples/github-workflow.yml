# Copy to .github/workflows/apiproof.yml. Set the repository variable APIPROOF_REPOSITORY to where apiproof's source is.
name: apiproof
on: pull_request
permissions:
  contents: read
jobs:
  evidence:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --since needs the commit that the branch started from
      - name: Install the project's dependencies, which the proofs run against
        run: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt # or: uv sync, npm ci
      - name: Fetch apiproof
        env:
          SOURCE: ${{ vars.APIPROOF_REPOSITORY }}
        run: git clone --depth 1 "$SOURCE" "$RUNNER_TEMP/apiproof" && echo "$RUNNER_TEMP/apiproof/bin" >> "$GITHUB_PATH"
      - name: No new import lacks a proof
        run: apiproof gate --since "origin/$GITHUB_BASE_REF" --format github
      - name: No new version breaks a line # add --test "COMMAND" to compare the tests too
        if: ${{ !cancelled() }}
        run: apiproof impact --since "origin/$GITHUB_BASE_REF" --format github
      - name: Every proof still holds
        if: ${{ !cancelled() }}
        run: apiproof verify
