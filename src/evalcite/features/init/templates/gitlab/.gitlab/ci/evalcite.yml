# IF GATE
# Hold each merge request to its gates, and check the documents' numbers. The gate's report is an artifact.
# With an access token of scope `api` in the variable EVALCITE_GITLAB_TOKEN, it is a comment too.
# To accept looser gates, give the merge request the label `accept-gate-changes` and run a new pipeline.
# ELSE
# Check the documents' numbers in each merge request.
# END
.evalcite__SUFFIX__:
  stage: "__STAGE__"
  needs: []
  image: python:3.12
  interruptible: true
  inherit:
    default: [tags]
  # Only one pipeline decides a merge: the merge request's, if there is one. So run where your own tests run.
  # In merge request pipelines:  if: __IN_MERGE_REQUESTS__
  # In branch pipelines:         if: __IN_BRANCHES__
  rules:
    - if: __WHEN__
  variables:
    GIT_DEPTH: "0"
    DVC_NO_ANALYTICS: "1"
    EVALCITE_PROJECT: "__PROJECT__"

# IF GATE
evalcite-gate__SUFFIX__:
  extends: .evalcite__SUFFIX__
  variables:
    GIT_SUBMODULE_STRATEGY: __SUBMODULE_STRATEGY__
    EVALCITE_MARKER: "<!-- evalcite gate__SUFFIX__ -->"
  script:
    # A branch pipeline is told neither the target nor the labels, so it asks for them if it has the token.
    - |
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
      labels=${CI_MERGE_REQUEST_LABELS:-}
      if [ -z "$base" ]; then
        asked="$CI_DEFAULT_BRANCH "
        [ -z "${EVALCITE_GITLAB_TOKEN:-}" ] || [ -z "${CI_OPEN_MERGE_REQUESTS:-}" ] || asked=$(python -I - <<'PYTHON'
      # STEP gitlab-api.py
      found = call(request)
      print(found["target_branch"], ",".join(found["labels"]))
      PYTHON
        )
        base=origin/${asked%% *} labels=${asked#* }
        git fetch --quiet origin "+refs/heads/${asked%% *}:refs/remotes/$base"
      fi
    - unset EVALCITE_GITLAB_TOKEN
    - cd "./$EVALCITE_PROJECT"
    - pip install -r requirements.txt
    - |
      # STEP reproduce.sh
    - |
      set -- "$base" --align --shared --pull --md
      case ",$labels," in
        *,accept-gate-changes,*) set -- "$@" --accept-gate-changes ;;
      esac
      evalcite gate "$@" >"$CI_PROJECT_DIR/evalcite-gate.md"
  # This runs after a failure too, so that an old PASS is never left standing.
  after_script:
    - cd "$CI_PROJECT_DIR"
    - |
      [ -s evalcite-gate.md ] || echo "### evalcite gate: no verdict, because a step failed" >evalcite-gate.md
      cat evalcite-gate.md
    - |
      [ -z "${EVALCITE_GITLAB_TOKEN:-}" ] || [ -z "${CI_MERGE_REQUEST_IID:-}${CI_OPEN_MERGE_REQUESTS:-}" ] || python -I - <<'PYTHON'
      from itertools import count
      from pathlib import Path
      # STEP gitlab-api.py
      notes, marker, me, mine = f"{request}/notes", env["EVALCITE_MARKER"], call("/user")["id"], []
      for page in count(1):
          found = call(f"{notes}?per_page=100&page={page}")
          mine += [note["id"] for note in found if note["author"]["id"] == me and note["body"].startswith(marker)]
          if len(found) < 100:
              break
      footer = "Project `{EVALCITE_PROJECT}` at {CI_COMMIT_SHA} ([log]({CI_JOB_URL}))".format(**env)
      body = "\n\n".join([marker, Path("evalcite-gate.md").read_text("utf-8"), footer])
      call(f"{notes}/{mine[0]}" if mine else notes, "PUT" if mine else "POST", body)
      PYTHON
  artifacts:
    when: always
    expose_as: evalcite gate__SUFFIX__
    paths: [evalcite-gate.md]

# END
# Every document of the repository, against the results as committed. To check fewer, name them.
evalcite-documents__SUFFIX__:
  extends: .evalcite__SUFFIX__
  script:
    - unset EVALCITE_GITLAB_TOKEN
    - cd "./$EVALCITE_PROJECT"
    - pip install -r requirements.txt
    - |
      # STEP metrics.sh
      failed=0
      evalcite trace || failed=1
      evalcite audit || failed=1
      exit "$failed"
