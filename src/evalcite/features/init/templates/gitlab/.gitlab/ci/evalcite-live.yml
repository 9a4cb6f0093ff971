# Run the live tracks and propose their results as a merge request. A fall fails this job.
# It runs in a pipeline schedule that sets the variable EVALCITE_LIVE.
# EVALCITE_GITLAB_TOKEN must hold an access token that may push, with the scopes `api` and `write_repository`.
evalcite-live__SUFFIX__:
  stage: "__STAGE__"
  needs: []
  image: python:3.12
  timeout: 3 hours
  resource_group: evalcite-live__SUFFIX__ # Two runs at once would pay twice and write to one branch.
  inherit:
    default: [tags]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $EVALCITE_LIVE
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: __SUBMODULE_STRATEGY__
    DVC_NO_ANALYTICS: "1"
    EVALCITE_PROJECT: "__PROJECT__"
  script:
    - token=${EVALCITE_GITLAB_TOKEN:?must hold an access token, or the results could not be kept}
    - unset EVALCITE_GITLAB_TOKEN
    - cd "./$EVALCITE_PROJECT"
    - pip install -r requirements.txt
    # Start the services that the tracks need here.
    - |
      REPORTS=$(mktemp -d) TITLE="Record the live tracks' results__SUFFIX__"
      AUTHOR=evalcite EMAIL=noreply@$CI_SERVER_HOST
      # STEP live.sh
    - |
      if [ -e "$REPORTS/body.md" ]; then
        tee "$CI_PROJECT_DIR/evalcite-live.md" <"$REPORTS/body.md"
        [ ! -s "$REPORTS/alerts.md" ] || TITLE="Alert: $TITLE"
        git push --quiet --force -o merge_request.create -o "merge_request.target=$CI_COMMIT_BRANCH" \
          -o "merge_request.title=$TITLE" -o "merge_request.description=The report is in $CI_JOB_URL" \
          "${CI_PROJECT_URL%%://*}://oauth2:$token@${CI_PROJECT_URL#*://}.git" "HEAD:refs/heads/evalcite/live__SUFFIX__"
      fi
    - |
      cat "$REPORTS/alerts.md"
      [ ! -s "$REPORTS/alerts.md" ] || exit 1
  artifacts:
    when: always
    paths: [evalcite-live.md]
