# IF GATE
# Hold each pull request to its gates, keep one comment on it up to date, and check the documents' numbers.
# To accept looser gates, give the pull request the label `accept-gate-changes` and rerun this job.
# ELSE
# Check the documents' numbers in each pull request.
# END
name: evalcite

on:
  pull_request:

permissions:
  contents: read
# IF GATE
  pull-requests: write
# END

concurrency:
  group: evalcite__SUFFIX__-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  # Add the secrets that your system and your DVC remote need here. Pull requests from forks do not get them.
  DVC_NO_ANALYTICS: "1"

defaults:
  run:
    shell: bash
    working-directory: "__PROJECT__"

jobs:
# IF GATE
  gate:
    name: "evalcite gate__SUFFIX__"
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      GH_REPO: ${{ github.repository }}
      PULL: ${{ github.event.pull_request.number }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
          lfs: __LFS__
          submodules: __SUBMODULES__
      - name: Point gh at this server
        run: echo "GH_HOST=${GITHUB_SERVER_URL#*://}" >>"$GITHUB_ENV"

      - name: Look for the label
        id: label
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }}
        run: |
          labels=$(gh api "repos/$GH_REPO/pulls/$PULL" --jq '.labels[].name')
          if grep -qxF accept-gate-changes <<<"$labels"; then
            echo "option=--accept-gate-changes" >>"$GITHUB_OUTPUT"
          fi

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt

      - name: Reproduce the tracks that are not live
        run: |
          # STEP reproduce.sh

      - name: Gate
        env:
          BASE: origin/${{ github.base_ref }}
          ACCEPT: ${{ steps.label.outputs.option }}
        run: evalcite gate "$BASE" --align --shared --pull ${ACCEPT:+"$ACCEPT"} --md >"$RUNNER_TEMP/gate.md"

      # This runs after a failure too, so that an old PASS is never left standing.
      - name: Report
        if: ${{ !cancelled() }}
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }}
          MARKER: "<!-- evalcite gate__SUFFIX__ -->"
          PROJECT: "__PROJECT__"
          COMMIT: ${{ github.event.pull_request.head.sha }}
          FROM_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
          LOG: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: |
          [ -s gate.md ] || echo "### evalcite gate: no verdict, because a step failed" >gate.md
          printf '%s\n\n%s\n\n%s\n' "$MARKER" "$(cat gate.md)" "Project \`$PROJECT\` at $COMMIT ([log]($LOG))" >comment.md
          cat comment.md >>"$GITHUB_STEP_SUMMARY"
          if [ "$FROM_FORK" = true ]; then
            exit 0 # A fork's token cannot comment, so the job summary is the report.
          fi
          post() {
            mine='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id'
            id=$(gh api --paginate "repos/$GH_REPO/issues/$PULL/comments" --jq "$mine" | tail -n 1) || return
            if [ -n "$id" ]; then
              gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$id" --field body=@comment.md
            else
              gh api --silent "repos/$GH_REPO/issues/$PULL/comments" --field body=@comment.md
            fi
          }
          post || echo "::warning::The comment could not be written. The report is in the job summary."

# END
  # Every document of the repository, against the results as committed. To check fewer, name them.
  documents:
    name: "evalcite documents__SUFFIX__"
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
          lfs: __LFS__
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt

      - name: Check the documents
        run: |
          # STEP metrics.sh
          failed=0
          evalcite trace --format github || failed=1
          evalcite audit --format github || failed=1
          exit "$failed"
