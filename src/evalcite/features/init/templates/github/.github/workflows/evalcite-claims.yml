# Each week, read the source of every claim again, and open an issue for each alert that has none yet.
name: evalcite claims

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read
  issues: write

# Two runs at once could each open the same issue.
concurrency: evalcite-claims

defaults:
  run:
    shell: bash
    working-directory: "__PROJECT__"

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Point gh at this server
        run: echo "GH_HOST=${GITHUB_SERVER_URL#*://}" >>"$GITHUB_ENV"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt

      # Exit code 1 means that there are alerts, which the next step reports. Any other fails the job.
      # The log is printed with workflow commands off, because it quotes other people's pages.
      - name: Check the claims
        run: |
          pause=$(python -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$pause"
          evalcite claim check --tickets "$RUNNER_TEMP/tickets" || [ $? -eq 1 ]
          echo "::$pause::"

      # A ticket's file name stays the same for as long as its alert does, so it serves as the title.
      - name: Open an issue for each new alert
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          shopt -s nullglob
          titles=$(gh api --paginate "repos/$GH_REPO/issues?state=all&per_page=100" --jq '.[].title')
          for ticket in "$RUNNER_TEMP"/tickets/*.md; do
            title="evalcite: $(basename "$ticket" .md)"
            if ! grep -qxF -- "$title" <<<"$titles"; then
              gh issue create --title "$title" --body-file "$ticket"
            fi
          done
