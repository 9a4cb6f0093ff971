"""A stand-in for GitHub's `gh`. It keeps one server's state in the JSON file that $SERVER names.

Like the real one, it asks github.com unless GH_HOST is set, and takes another token for any other host.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

words, file = sys.argv[1:], Path(os.environ["SERVER"])
state = json.loads(file.read_text("utf-8"))
host = os.environ.get("GH_HOST", "github.com")
token = os.environ.get("GH_TOKEN" if host == "github.com" else "GH_ENTERPRISE_TOKEN")
if host != state["host"] or not token:
    sys.exit(f"not logged in to {host}")


def option(name):
    return words[words.index(name) + 1]


def answer(value):
    subprocess.run(["jq", "--raw-output", option("--jq")], input=json.dumps(value).encode(), check=True)


def described():
    body = Path(option("--body-file")).read_text("utf-8")
    return {"title": option("--title"), "body": body, "token": token}


path = next((word.partition("?")[0].split("/")[3:] for word in words if word.startswith("repos/")), [])
match [words[0], *path] if path else words[:2]:
    case ["api", "pulls", _]:
        answer({"labels": [{"name": name} for name in state["labels"]]})
    case ["api", "issues", _, "comments"] if "--field" not in words:
        answer(state["comments"])
    case ["api", "issues", *rest]:
        if state["read_only"]:
            sys.exit("HTTP 403")
        body = Path(option("--field").removeprefix("body=@")).read_text("utf-8")
        if rest[0] == "comments":
            assert option("--method") == "PATCH"
            state["comments"][int(rest[1])]["body"] = body
        else:
            author = {"login": "github-actions[bot]"}
            state["comments"].append({"id": len(state["comments"]), "user": author, "body": body})
    case ["auth", "setup-git"]:
        assert option("--hostname") == host
    case ["pr", "list"]:
        answer([pull for pull in state["pulls"] if pull["head"] == option("--head")])
    case ["pr", "create"]:
        made = {"number": len(state["pulls"]), "head": option("--head"), "isCrossRepository": False}
        state["pulls"].append(made | described())
    case ["pr", "edit"]:
        state["pulls"][int(words[2])] |= described()
    case _:
        sys.exit(f"unknown command: {words}")
file.write_text(json.dumps(state))
