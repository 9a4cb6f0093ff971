import json
from os import environ as env
from urllib.parse import quote
from urllib.request import Request, urlopen


def call(path, method="GET", body=None):
    headers = {"PRIVATE-TOKEN": env["EVALCITE_GITLAB_TOKEN"], "Content-Type": "application/json"}
    data = body and json.dumps({"body": body}).encode()
    with urlopen(Request(env["CI_API_V4_URL"] + path, data, headers, method=method), timeout=60) as reply:
        return json.load(reply)


# A branch pipeline knows its merge requests only as `group/project!7,group/project!8`.
project, _, number = env.get("CI_OPEN_MERGE_REQUESTS", "").split(",")[0].partition("!")
project = quote(env.get("CI_MERGE_REQUEST_PROJECT_ID", project), safe="")
request = f"/projects/{project}/merge_requests/{env.get('CI_MERGE_REQUEST_IID', number)}"
