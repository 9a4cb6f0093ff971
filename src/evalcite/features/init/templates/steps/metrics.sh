# Past metrics show that a number is stale. This fetches no data and no model.
if dvc config core.remote >/dev/null 2>&1; then
  evalcite log --pull >/dev/null || echo "warning: the metrics files could not be pulled."
fi
