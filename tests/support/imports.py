"""Small files in other tools' formats, and `evalcite import` run on them."""

import json
import struct
import zlib
from dataclasses import replace
from xml.sax.saxutils import quoteattr

import zstandard

from evalcite.core.run import Run
from evalcite.execution.responses import responses_behind
from evalcite.runs import stored
from evalcite.vcs.tree import WorkTree

DECLARED = {"model": "m1", "prompt": "p1", "dataset": "d1", "seed": "none"}
STAMP = "2026-01-02T03-04-05.678901"


def run_import(repo, format, path, *options, track="t", code=0, **declared):
    """Declares whatever is not passed as None."""
    flags = [word for key, value in (DECLARED | declared).items() if value for word in (f"--{key}", value)]
    return repo.cli("import", format, path, "--track", track, "--json", *flags, *options, code=code)


def import_text(repo, format, content, *options, name="source", **keywords):
    data = content if isinstance(content, str | bytes) else json.dumps(content)
    return run_import(repo, format, repo.write(name, data), *options, **keywords)


def shown(result, track="t"):
    return result.json["tracks"][track]


def figure(result, metric="pass", track="t"):
    found = shown(result, track)["metrics"][metric]
    return round(found["value"], 4), found["n"], found["errors"]


def differs(repo, *options, track="t"):
    return repo.cli("diff", "--json", *options, code=None).json["tracks"][track]["differs"]


def replies(repo, track="t"):
    """The replies that were kept with the track's run, in the order of their cases."""
    tree = WorkTree(repo.path)
    kept = responses_behind(tree, stored.read(tree, f"results/{track}").run)
    return [attempt.response.as_reply() for attempt in kept.attempts.values()]


def as_first_importer(repo, track="t"):
    """Rewrite the track's record as 0.1.0 wrote it, with no word of its importer."""
    run = stored.read(WorkTree(repo.path), f"results/{track}").run
    origin = {key: value for key, value in run.record.origin.items() if key not in ("importer", "corrected")}
    for name, data in stored.encode(Run(replace(run.record, origin=origin), run.rows)).items():
        repo.write(f"results/{track}/{name}", data)


def junit(outcomes, timestamp="2026-01-02T03:04:05"):
    """`outcomes` maps a test's name to "", "failure", "error" or "skipped"."""
    cases = "".join(
        f'<testcase classname="unit" name={quoteattr(name)}>{outcome and f"<{outcome}/>"}</testcase>\n'
        for name, outcome in outcomes.items()
    )
    return f'<testsuites><testsuite name="pytest" timestamp="{timestamp}">\n{cases}</testsuite></testsuites>'


def inspect_log(grades, *, task="sums", model="acme/small", system="Be brief.", options=None, headline=None):
    """`grades` has a list for each sample with a value for each epoch. None is an error."""
    samples = [
        {"id": id_, "epoch": epoch, "input": f"question {id_}", "target": "4"}
        | (
            {"error": {"message": "boom"}, "output": {"model": model, "choices": []}}
            if value is None
            else {
                "scores": {"match": {"value": value}},
                "output": {"model": f"{model}-0101", "choices": [{}]},
            }
        )
        for id_, epochs in enumerate(grades, 1)
        for epoch, value in enumerate(epochs, 1)
    ]
    metrics = {} if headline is None else {"accuracy": {"value": headline}}
    summary = {"name": "match", "scorer": "match", "params": options or {}, "metrics": metrics}
    return {
        "version": 2,
        "status": "success",
        "eval": {
            "task": task,
            "model": model,
            "created": "2026-01-02T01:04:05+02:00",
            "dataset": {"name": task},
            "config": {"epochs": len(grades[0])},
        },
        "plan": {
            "steps": [{"solver": "system_message", "params": {"template": system}}, {"solver": "generate"}],
            "config": {"seed": 7, "temperature": 0.5, "max_connections": 4},
        },
        "results": {"total_samples": len(samples), "scores": [summary]},
        "samples": samples,
    }


def eval_members(log):
    header = {key: value for key, value in log.items() if key != "samples"}
    samples = {f"samples/{its['id']}_epoch_{its['epoch']}.json": its for its in log["samples"]}
    return {name: json.dumps(value).encode() for name, value in (samples | {"header.json": header}).items()}


def zstd_zip(members, declared_size=None):
    """Python's zipfile cannot write this before 3.14. Each member is two frames, as a large one is."""
    body = directory = b""
    for name, data in members.items():
        packed = zstandard.compress(data[:9]) + zstandard.compress(data[9:])
        sizes = (zlib.crc32(data), len(packed), declared_size or len(data))
        shared = struct.pack("<5H3I2H", 63, 0, 93, 0, 33, *sizes, len(name), 0)
        directory += b"PK\1\2?\0" + shared + struct.pack("<3H2I", 0, 0, 0, 0, len(body)) + name.encode()
        body += b"PK\3\4" + shared + name.encode() + packed
    end = struct.pack("<4H2IH", 0, 0, len(members), len(members), len(directory), len(body), 0)
    return body + directory + b"PK\5\6" + end


def write_lm_eval(repo, tasks, *, model="small", expected=None, config=None, **overrides):
    """`tasks` maps a task to its filters, and each filter to its documents' metrics."""
    results = {"results": {}, "configs": {}, "n-samples": {}, "model_name": model, "date": 1767323045.5}
    results["config"] = {"model_args": f"pretrained={model},api_key=sk-private,dtype=half", "random_seed": 0}
    for task, filters in tasks.items():
        rows = [
            {"doc_id": doc, "doc_hash": f"{task}{doc}", "filter": name, **metrics}
            for name, docs in filters.items()
            for doc, metrics in enumerate(docs)
        ]
        results["results"][task] = {"alias": task} | {
            f"{metric},{name}": sum(doc[metric] for doc in docs) / len(docs) if metric != "f1" else 0.5
            for name, docs in filters.items()
            for metric in docs[0]
        }
        results["configs"][task] = {"doc_to_text": "Q: {{q}}", "num_fewshot": 5, **(config or {})}
        results["n-samples"][task] = {"effective": expected or len(rows) // len(filters)}
        repo.write(f"out/samples_{task}_{STAMP}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    return repo.write(f"out/results_{STAMP}.json", json.dumps(results | overrides))


def write_helm(repo, instances, *, folder="run", subject="law", model="acme/small", expected=None):
    """`instances` are (id, split, trial, exact match)."""

    def stat(name, split, mean):
        return {"name": {"name": name, "split": split}, "count": 1, "mean": mean}

    tested = [instance for instance in instances if instance[1] == "test"]
    documents = {
        "run_spec": {
            "name": f"quiz:subject={subject},model={model}",
            "scenario_spec": {"class_name": "Quiz", "args": {"subject": subject}},
            "adapter_spec": {
                "method": "generation",
                "model": model,
                "instructions": "Answer.",
                "temperature": 0,
            },
            "metric_specs": [{"class_name": "Basic", "args": {"names": ["exact_match"]}}],
        },
        "per_instance_stats": [
            {"instance_id": id_, "train_trial_index": trial, "stats": [stat(name, split, value)]}
            for id_, split, trial, score in instances
            for name, value in (("num_prompt_tokens", 300), ("exact_match", score))
        ],
        "stats": [stat("num_instances", "test", expected or len({instance[0] for instance in tested}))],
        "scenario_state": {
            "request_states": [
                {"instance": {"id": id_, "input": {"text": f"{id_}?"}}} for id_, *_ in instances
            ]
        },
    }
    for name, document in documents.items():
        repo.write(f"{folder}/{name}.json", json.dumps(document))
    return repo.path / folder
