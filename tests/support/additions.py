"""What 0.2.0 can store and 0.1.0 could not. Each function adds one thing to the starter project."""

import json
import re

from support import labelling

BOT = "target: 'python:starter.bot:answer', code: starter"
JUDGE = """\
import json


def judge(case, run):
    return json.dumps({"score": int("know" not in case["input"]), "reason": "It says so."})
"""


def add_track(repo, line):
    repo.edit("params.yaml", "\nlive:", f"\n  {line}\nlive:")


def add_metric(repo, metric):
    repo.edit("suite/suite.yaml", "recall@2", f"recall@2, {metric}")
    raise_version(repo)


def raise_version(repo):
    text = repo.read("suite/suite.yaml")
    repo.write(
        "suite/suite.yaml", re.sub(r"(?m)^(version: 0\.)(\d+)", lambda at: f"{at[1]}{int(at[2]) + 1}", text)
    )


def cite(repo, page, *words):
    """Write a page that holds only this citation."""
    cited = repo.cli("cite", *words, "--json").json
    repo.write(page, f"It is {cited['value']}{cited['marker']}.\n\n{cited['footnote']}\n")


def import_table(repo, track, text, *options):
    repo.write(f"{track}.csv", text)
    given = ["--model", "m0", "--prompt", "none", "--dataset", f"{track}-1", "--seed", "none"]
    repo.cli("import", "csv", f"{track}.csv", "--track", track, *given, *options)


def rules_2(repo):
    if "rules: 2" not in repo.read("suite/suite.yaml"):
        repo.edit("suite/suite.yaml", "scoring:\n", "scoring:\n  rules: 2\n")
        raise_version(repo)


def turns(repo):
    rules_2(repo)
    steps = [
        {"input": "When are laptops replaced?", "key_facts": ["years"]},
        {"input": "Why?", "expect": "refuse"},
    ]
    repo.write("suite/cases/talk.jsonl", json.dumps({"id": "talk", "turns": steps}) + "\n")
    raise_version(repo)


def judged_metric(repo):
    repo.write("judging/judge.py", JUDGE)
    repo.write("suite/helpful.txt", "Does this reply help?\n{text}\n")
    judge = "{target: 'python:judging.judge:judge', model: j1, rubric: suite/helpful.txt}"
    add_metric(repo, f"{{name: helpful, judge: {judge}}}")


def corpus_metric(repo):
    add_metric(repo, "chrf")


def latency(repo):
    add_metric(repo, "latency")


def replicates(repo):
    add_track(repo, f"copies: {{{BOT}, replicates: 2}}")


def matrix(repo):
    add_track(repo, f"grid: {{{BOT}, matrix: {{model: [a, b]}}}}")


def second_track(repo):
    add_track(repo, f"second: {{{BOT}, seed: 7}}")


def reused_responses(repo):
    repo.write("suite/cases/new.jsonl", '{"id": "new", "input": "Who pays?", "key_facts": ["nobody"]}\n')
    raise_version(repo)


def input_outside_code(repo):
    repo.write("config/greeting.txt", "Hello\n")
    repo.edit(
        "starter/bot.py", "    chunks = ", '    Path("config/greeting.txt").read_bytes()\n    chunks = '
    )


def prompt_file(repo):
    repo.write("prompts/rules.txt", "Be brief.\n")
    repo.edit("starter/bot.py", "    chunks = ", '    Path("prompts/rules.txt").read_bytes()\n    chunks = ')


def scorer_file(repo):
    repo.write("config/limit.txt", "80\n")
    limit = 'int(open("config/limit.txt").read())'
    scorer = f'def brief(case, response):\n    return len(response["text"]) < {limit}\n'
    repo.write("suite/scorers.py", f"{repo.read('suite/scorers.py')}\n\n{scorer}")
    add_metric(repo, "brief")


def judged_import(repo):
    labelling.import_judged(repo, track="graded", count=40)


def labels(repo):
    judged_import(repo)
    labelling.label(repo, 30, track="graded")
    cite(repo, "corrected.md", "graded", "good")


def summary(repo):
    import_table(repo, "summary", "accuracy,n\n0.913,500\n", "--summary")
    cite(repo, "summary.md", "summary", "accuracy")


def imported_corpus_metric(repo):
    rows = "".join(f"s{n},the cat sat on mat {n % 3},the cat sat on mat {n % 2}\n" for n in range(6))
    import_table(repo, "mt", f"case,prediction,answer\n{rows}", "--metric", "bleu")
    cite(repo, "bleu.md", "mt", "bleu")


def unjudged_rows(repo):
    import_table(repo, "gaps", "case,good\na,1\nb,\nc,0\n", "--unjudged", "good")


def pass_at_k(repo):
    rows = "".join(f"c{n // 2},{n % 2},{int(n % 3 == 0)}\n" for n in range(12))
    import_table(repo, "tries", f"case,repeat,pass\n{rows}", "--metric", "pass@2")
    cite(repo, "tries.md", "tries", "pass@2")


def macro_footnote(repo):
    cite(repo, "macro.md", "offline", "pass", "--macro")


def change_footnote(repo):
    first, second = repo.git("rev-list", "--reverse", "HEAD").split()[:2]
    cite(repo, "change.md", "offline", "pass", "--at", second, "--base", first)


def shared_footnote(repo):
    first, _, third = repo.git("rev-list", "--reverse", "HEAD").split()[:3]
    cite(repo, "shared.md", "offline", "pass", "--at", third, "--base", first, "--shared")


def aligned_footnote(repo):
    first = repo.git("rev-list", "--max-parents=0", "HEAD")
    cite(repo, "aligned.md", "offline", "pass", "--base", first, "--align")


def latency_footnote(repo):
    repo.cli("run", "offline", "--force")
    cite(repo, "latency.md", "offline", "latency")


def plain_dvc_footnote(repo):
    repo.write("train/dvc.yaml", "metrics: [metrics.json]\n")
    repo.write("train/metrics.json", '{"test": {"acc": 0.75}}\n')
    cite(repo, "plain.md", "train/metrics.json", "test.acc")


def traced_footnote(repo):
    repo.write("logs/eval.json", '{"squad": {"exact_match": 0.8137}}\n')
    repo.write("traced.md", "On SQuAD the exact match is 0.8137.\n")
    repo.cli("trace", "traced.md", "--source", "logs", "--cite")
    assert "[^" in repo.read("traced.md")


def later_claims(repo):
    cell = {"cell_type": "markdown", "metadata": {}, "source": ["Acme reaches 71.5% on the test set."]}
    repo.write(
        "acme.ipynb", json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    )
    repo.write(
        "acme.tex",
        "\\documentclass{article}\n\\begin{document}\n"
        "Acme reaches \\textbf{72.5}\\% on the test set.\n\\end{document}\n",
    )
    for name, value in (("ipynb", "71.5%"), ("tex", "72.5%")):
        repo.cli(
            "claim",
            "add",
            name,
            f"acme.{name}",
            "--quote",
            f"reaches {value}",
            "--value",
            value,
            "--expires",
            "2999-01-01",
        )


TO_RUN = [
    *(rules_2, turns, judged_metric, corpus_metric, latency, replicates, matrix, second_track),
    *(input_outside_code, prompt_file, scorer_file, reused_responses),
]
"""These change the suite, the tracks or the system."""
AS_THEY_ARE = [
    *(judged_import, labels, summary, imported_corpus_metric, unjudged_rows, pass_at_k, later_claims),
    *(macro_footnote, change_footnote, shared_footnote, aligned_footnote, latency_footnote),
    *(plain_dvc_footnote, traced_footnote),
]
