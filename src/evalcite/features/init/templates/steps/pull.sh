# To pull less, name the files or stages. Without the remote, a stage that lacks a file says so.
if dvc config core.remote >/dev/null 2>&1; then
  dvc pull --allow-missing || echo "warning: the DVC remote could not be read. Does the job have its credentials?"
fi
