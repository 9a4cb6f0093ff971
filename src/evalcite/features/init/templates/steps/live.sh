alert() { echo "- $1" >>"$REPORTS/alerts.md"; }
: >"$REPORTS/alerts.md"
# STEP pull.sh
evalcite status --json >"$REPORTS/status.json" || [ $? -eq 1 ]
tracks=$(python - "$REPORTS/status.json" <<'PYTHON'
import json, sys
print(*(name for name, track in json.load(open(sys.argv[1], "rb"))["tracks"].items() if track["live"]))
PYTHON
)
# One track's failure does not discard the results of the others.
for track in $tracks; do
  evalcite run --force "$track" || { alert "\`$track\` did not finish."; continue; }
  evalcite gate HEAD --track "$track" --shared --json >"$REPORTS/gate.json" || true
  python - "$track" "$REPORTS/gate.json" >>"$REPORTS/alerts.md" <<'PYTHON' || alert "\`$track\` could not be judged."
import json, sys
name, gate = sys.argv[1], json.load(open(sys.argv[2], "rb"))
track = gate["tracks"][name]
if gate["verdict"] == "FAIL":
    print(f"- `{name}` fails its gates.")
if track["differs"] or gate["verdict"] == "REFUSED":
    print(f"- `{name}` cannot be compared with its last result.")
# Where a metric has a margin, that says how far it may fall.
margins = {check["metric"] for check in gate["checks"] if check["kind"] == "margin" and not check["stratum"]}
for metric, change in (track.get("changes") or {}).items():
    if change["verdict"] == "regressed" and metric not in margins:
        print(f"- `{name}` regressed on `{metric}`, by {change['delta']:+.3g}.")
PYTHON
done
if [ -n "$(git status --porcelain -- results)" ]; then
  if dvc config core.remote >/dev/null 2>&1; then
    dvc push || alert "\`dvc push\` failed, so the responses behind these results are not kept."
  fi
  evalcite diff --shared --md >"$REPORTS/diff.md" || [ $? -eq 3 ] || alert "The results could not be compared."
  { cat "$REPORTS/alerts.md"; echo; cat "$REPORTS/diff.md"; } >"$REPORTS/body.md"
  git add --all -- results '*dvc.lock' '*dvc.yaml'
  git -c user.name="$AUTHOR" -c user.email="$EMAIL" commit --quiet --message "$TITLE"
fi
