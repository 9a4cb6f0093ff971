"""Runs with chosen scores, and a repository whose documents cite them."""

import re

from evalcite.core.identity import digest
from evalcite.core.recipe import Recipe
from evalcite.core.run import Labels, Record, Row, Run
from evalcite.core.scale import Scale
from evalcite.features.cite.citation import cite_change, cite_figure
from evalcite.features.cite.keep import keep
from evalcite.runs import stored
from evalcite.vcs.tree import WorkTree
from support.repo import Repo

SCALES = {"latency": Scale(None, "lower", "ms"), "leak": Scale(better="lower")}

PARAMS = """\
audit:
  aliases:
    tracks:
      offline: [离线]
      runtime: [end-to-end, 端到端]
    metrics:
      latency: [延迟]
      leak: [泄露率]
"""


def make_run(track, scores, *, cases=220, day="2026-08-30", stamp=None, prompt="v7", label=None, **recipe):
    """A rate's score is how many cases, from the first on, have 1. The last ten cases are stratum `acl`."""
    scales = {name: SCALES.get(name, Scale()) for name in scores}
    rows = [
        Row(
            f"c{number:03}",
            {name: float(number < score if scales[name].range else score) for name, score in scores.items()},
            stratum="acl" if number >= cases - 10 else "lookup",
        )
        for number in range(cases)
    ]
    setup = {"model": "helpdesk-extractive-1", "prompt": "sha256:00", "seed": 42} | recipe
    record = Record(
        stamp or f"{day.replace('-', '')}-0112",
        f"{day}T01:12:00Z",
        Recipe(track, digest(cases), {name: {"version": 1} for name in scores}, **setup),
        Labels(label or track, prompt, "helpdesk-1.1.0"),
        "code",
        scales,
    )
    return Run(record, rows)


OFFLINE = make_run("offline", {"pass": 198, "recall@5": 205, "latency": 150, "leak": 11})
RUNTIME = make_run("runtime", {"pass": 121, "recall@5": 154})
PROBE = make_run("probe", {"recall@5": 102}, cases=120)
OLD = make_run("offline", {"pass": 176, "recall@5": 187, "latency": 200, "leak": 22}, day="2026-08-01")
NEAR = make_run("offline", {"pass": 196}, day="2026-08-20")
SMALLER = make_run("offline", {"pass": 164}, cases=200, day="2026-07-01")
OTHER_MODEL = make_run("offline", {"pass": 165}, day="2026-07-02", model="other")
GPT = make_run("offline", {"pass": 187}, day="2026-07-03", model="openai/gpt-4o-2024-08-06")
MINI = make_run("offline", {"pass": 154}, day="2026-07-04", model="gpt-4o-mini")
LLAMA = make_run("offline", {"pass": 132}, day="2026-07-05", model="meta-llama/Llama-3-8B-Instruct")
RERANKED = make_run("offline", {"pass": 209}, day="2026-08-31", label="reranker")
RUNTIME_OLD = make_run("runtime", {"pass": 143}, day="2026-08-01")

CITATIONS = {
    "recall": lambda: cite_figure(OFFLINE, "recall@5"),  # 0.932
    "pass": lambda: cite_figure(OFFLINE, "pass"),  # 0.900
    "ms": lambda: cite_figure(OFFLINE, "latency"),  # 150
    "leak": lambda: cite_figure(OFFLINE, "leak"),  # 0.050
    "acl": lambda: cite_figure(OFFLINE, "pass", stratum="acl"),  # 0/10
    "lookup": lambda: cite_figure(OFFLINE, "pass", stratum="lookup"),  # 198/210
    "given": lambda: cite_figure(OFFLINE, "pass", given="recall@5"),  # 198/205
    "c190": lambda: cite_figure(OFFLINE, "pass", case="c190"),  # passes
    "c219": lambda: cite_figure(OFFLINE, "pass", case="c219"),  # fails
    "rt": lambda: cite_figure(RUNTIME, "pass"),  # 0.550
    "rt-recall": lambda: cite_figure(RUNTIME, "recall@5"),  # 0.700
    "rt-old": lambda: cite_figure(RUNTIME_OLD, "pass"),  # 0.650
    "probe": lambda: cite_figure(PROBE, "recall@5"),  # 102/120
    "old": lambda: cite_figure(OLD, "pass"),  # 0.800
    "old-recall": lambda: cite_figure(OLD, "recall@5"),  # 0.850
    "old-ms": lambda: cite_figure(OLD, "latency"),  # 200
    "old-leak": lambda: cite_figure(OLD, "leak"),  # 0.100
    "old-c190": lambda: cite_figure(OLD, "pass", case="c190"),  # fails
    "near": lambda: cite_figure(NEAR, "pass"),  # 0.891
    "smaller": lambda: cite_figure(SMALLER, "pass"),  # 164/200, on another dataset
    "model": lambda: cite_figure(OTHER_MODEL, "pass"),  # 0.750, with another model
    "gpt": lambda: cite_figure(GPT, "pass"),  # 0.850
    "mini": lambda: cite_figure(MINI, "pass"),  # 0.700
    "llama": lambda: cite_figure(LLAMA, "pass"),  # 0.600
    "reranked": lambda: cite_figure(RERANKED, "pass"),  # 0.950, on a track that may be compared with offline
    "delta": lambda: cite_change(OLD, OFFLINE, "pass"),  # +0.100
    "delta-ms": lambda: cite_change(OLD, OFFLINE, "latency"),  # -50
    "delta-near": lambda: cite_change(NEAR, OFFLINE, "pass"),  # +0.009
    "effect": lambda: cite_change(OTHER_MODEL, OFFLINE, "pass", vary=["model"]),  # +0.150
}


class Evidence(Repo):
    @classmethod
    def create(cls, path):
        repo = cls(Repo.create(path).path)
        repo.write("params.yaml", PARAMS)
        for run in (OFFLINE, RUNTIME, PROBE):
            repo.publish(run)
        return repo

    def publish(self, run, project="."):
        for name, data in stored.encode(run).items():
            self.write(f"{project}/results/{run.record.labels.track}/{name}", data)

    def cite(self, *arguments):
        return self.cli("cite", *arguments, "--json").json

    def footnoted(self, text):
        """The text, with a footnote for each marker that is named in CITATIONS."""
        notes = []
        for label in dict.fromkeys(re.findall(r"\[\^([\w-]+)\]", text)):
            if label in CITATIONS:
                citation = CITATIONS[label]()
                keep(WorkTree(self.path), citation.runs)
                notes.append(citation.footnote.replace(citation.marker, f"[^{label}]"))
        return "\n\n".join([text, *notes]) + "\n"

    def findings(self, text, *options):
        """The (code, line) of each finding in a document."""
        self.write("doc.md", text)
        found = self.cli("audit", "doc.md", "--json", *options, code=None)
        assert found.code in (0, 1), found.err
        return [(finding["code"], finding["line"]) for finding in found.json["findings"]]
