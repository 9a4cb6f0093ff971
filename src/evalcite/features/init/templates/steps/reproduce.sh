# Imported results and DVC's own metrics are judged as committed. To make them here, add the commands.
if [ -e suite/suite.yaml ]; then
  tracks=$(python -c 'import yaml; print(*yaml.load(open("params.yaml", "rb"), yaml.BaseLoader).get("tracks") or ())')
fi
if [ -n "${tracks:-}" ]; then
  # STEP pull.sh
  evalcite run
fi
