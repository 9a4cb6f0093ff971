"""What 0.1.0 would misread is marked, so that it refuses. tests/installed/test_teammate.py asks it."""

import json

from support import additions
from support.releases import check_out


def formats(repo, pattern):
    paths = sorted(repo.path.glob(pattern))
    heads = (
        path.read_bytes().splitlines()[0] if ".jsonl" in path.name else path.read_bytes() for path in paths
    )
    return [json.loads(head)["format"] for head in heads]


def test_each_file_keeps_format_1_until_it_holds_more(repo):
    check_out("0.1.0", repo)
    cited = f"results/_cited/offline/{json.loads(repo.read('results/offline/run.json'))['run']}/run.json"
    repo.cli("cite", "offline", "pass")
    assert formats(repo, cited) == [1]
    additions.macro_footnote(repo)
    assert formats(repo, cited) == [2]
    repo.cli("audit", "notes.md", "macro.md")

    additions.later_claims(repo)
    for name in ("acme", "tex"):
        repo.cli("claim", "accept", name)
    assert [formats(repo, f"claims/{name}/*") for name in ("acme", "ipynb", "tex")] == [[1, 1], [2], [2, 2]]

    for add, expected in [
        (additions.reused_responses, [1, 1, 1]),
        (additions.input_outside_code, [1, 2, 2]),
        (additions.rules_2, [2, 2, 2]),
    ]:
        add(repo)
        for command in ("freeze", "stage run offline", "stage score offline"):
            repo.cli(*command.split())
        files = ("_suite/manifest.json", "offline/responses.jsonl", "offline/run.json")
        assert [formats(repo, f"results/{name}")[0] for name in files] == expected
