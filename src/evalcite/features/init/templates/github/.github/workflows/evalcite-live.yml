# Each night, run the live tracks and propose their results as a pull request. A fall fails this job.
# Put a token that may write contents and pull requests in the secret EVALCITE_TOKEN. Without it, the repository's
# settings must let GitHub Actions create pull requests, and the checks of those do not start by themselves.
name: evalcite live

on:
  schedule:
    - cron: "41 2 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

# Two runs at once would pay twice and write to one branch.
concurrency: evalcite-live

defaults:
  run:
    shell: bash
    working-directory: "__PROJECT__"

jobs:
  live:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    env:
      DVC_NO_ANALYTICS: "1"
      TITLE: "Record the live tracks' results__SUFFIX__"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
          lfs: __LFS__
          submodules: __SUBMODULES__
      - name: Point gh at this server
        run: echo "GH_HOST=${GITHUB_SERVER_URL#*://}" >>"$GITHUB_ENV"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt

      # Start the services that the tracks need before this step.
      - name: Run the live tracks
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }} # And what else your system and your DVC remote need.
          REPORTS: ${{ runner.temp }}
          AUTHOR: github-actions[bot]
          EMAIL: github-actions[bot]@users.noreply.github.com
        run: |
          # STEP live.sh

      - name: Propose the results
        env:
          GH_TOKEN: ${{ secrets.EVALCITE_TOKEN || github.token }}
          GH_ENTERPRISE_TOKEN: ${{ secrets.EVALCITE_TOKEN || github.token }}
          GH_REPO: ${{ github.repository }}
          BASE: ${{ github.ref_name }}
          BRANCH: "evalcite/live__SUFFIX__"
        run: |
          [ -e "$RUNNER_TEMP/body.md" ] || exit 0
          [ ! -s "$RUNNER_TEMP/alerts.md" ] || TITLE="Alert: $TITLE"
          gh auth setup-git --hostname "$GH_HOST"
          git push --quiet --force origin "HEAD:refs/heads/$BRANCH"
          pull=$(gh pr list --head "$BRANCH" --json number,isCrossRepository \
            --jq 'map(select(.isCrossRepository | not)) | .[0].number // empty')
          if [ -n "$pull" ]; then
            gh pr edit "$pull" --title "$TITLE" --body-file "$RUNNER_TEMP/body.md"
          else
            gh pr create --base "$BASE" --head "$BRANCH" --title "$TITLE" --body-file "$RUNNER_TEMP/body.md"
          fi

      - name: Alert
        if: ${{ !cancelled() }}
        working-directory: ${{ runner.temp }}
        run: |
          if [ -s alerts.md ]; then
            tee -a "$GITHUB_STEP_SUMMARY" <alerts.md
            exit 1
          fi
