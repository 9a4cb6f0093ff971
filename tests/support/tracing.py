"""A repository with result files and documents, and what `trace` says of it."""

import json

MODELS = {
    "bm25": {"detection_rate": 0.61372, "false_positive_rate": 0.45618, "f1": 0.58214},
    "dense": {"detection_rate": 0.74291, "false_positive_rate": 0.21736, "f1": 0.70958},
    "hybrid": {"detection_rate": 0.82437, "false_positive_rate": 0.13392, "f1": 0.81663},
    "rerank": {"detection_rate": 0.87714, "false_positive_rate": 0.09441, "f1": 0.86529},
}
TABLE = """# Results

| System | DR | FPR | F1 |
|---|---|---|---|
| BM25 | 0.614 | 0.456 | 0.582 |
| Dense | 0.743 | 0.217 | 0.710 |
| Hybrid | 0.824 | 0.134 | 0.817 |
| Rerank | 0.877 | 0.094 | 0.865 |
"""


def store(repo, path, content):
    repo.write(path, json.dumps(content, indent=1, ensure_ascii=False))


def leaderboard(repo):
    """A file for each system, and a README that quotes them all rightly."""
    for name, scores in MODELS.items():
        store(repo, f"results/{name}.json", scores)
    repo.write("README.md", TABLE)
    repo.commit()
    return repo


def traced(repo, *arguments, code=0):
    return repo.cli("trace", *arguments, "--json", code=code).json


def statuses(found):
    return {number["text"]: number["status"] for number in found["numbers"]}


def number(found, text):
    (one,) = [number for number in found["numbers"] if number["text"] == text]
    return one


def codes(found):
    return [(finding["code"], finding["line"]) for finding in found["findings"]]
