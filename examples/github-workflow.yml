# Copy to .github/workflows/apiproof.yml. It needs no variable and no secret, which a fork's pull request would lack.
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
          persist-credentials: false # proofs run the pull request's code
      - name: Install the project's dependencies, which the proofs run against
        run: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt # or: uv sync, npm ci
      - name: Fetch apiproof
        env:
          SOURCE: URL-OF-APIPROOF # replace it with a git URL that needs no login
        run: git clone --depth 1 -- "$SOURCE" "$RUNNER_TEMP/apiproof" && echo "$RUNNER_TEMP/apiproof/bin" >> "$GITHUB_PATH"
      - name: No new import lacks a proof
        run: apiproof gate --since "origin/$GITHUB_BASE_REF" --format github
      - name: No new version breaks a line # add --test "COMMAND" to compare the tests too
        if: ${{ !cancelled() }}
        run: apiproof impact --since "origin/$GITHUB_BASE_REF" --format github
      - name: Every proof still holds
        if: ${{ !cancelled() }}
        run: apiproof verify
