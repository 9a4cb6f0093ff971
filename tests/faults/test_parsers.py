"""No text makes a parser crash or hang. EVALCITE_FUZZ_SECONDS gives each family that much CPU time."""

import copy
import io
import itertools
import json
import os
import random
import shutil
import signal
import sys
import traceback
import zipfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from lxml import etree

from evalcite.core.errors import InputError
from evalcite.core.formula import Formula
from evalcite.core.scale import Scale
from evalcite.documents import formats
from evalcite.documents.formats import csv
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.pasted import with_pasted_notes
from evalcite.features.cite import notes
from evalcite.features.label.filled import read_sheet
from evalcite.features.label.subject import open_labelling
from evalcite.files import number_formats
from evalcite.files.values import READERS, read_values
from evalcite.project.targets.answer import ReportedError
from evalcite.project.targets.base import CallError, parse_json
from evalcite.project.targets.streams.completion import StreamedCompletion
from evalcite.project.targets.streams.reply import StreamedReply
from evalcite.project.targets.streams.settings import StreamSettings
from evalcite.project.targets.streams.sse import EventParser
from evalcite.scoring import transcript
from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.metrics import built_in
from evalcite.scoring.response import Response
from evalcite.scoring.rubric import Rubric
from evalcite.scoring.rules import Rules
from evalcite.scoring.verdict import read_verdict
from evalcite.vcs.tree import WorkTree
from support import labelling, office, pages, streams
from support.imports import import_text, inspect_log, junit
from support.mutations import mutated, spliced, texts_in

if sys.platform == "win32":
    pytest.skip("needs a timer of CPU time", allow_module_level=True)

SECONDS = float(os.environ.get("EVALCITE_FUZZ_SECONDS", "0"))
ROUNDS, PATIENCE = 20, 3
ROWS = [["Model", "Acc (%)", "F1"], ["a", "87.3 ± 0.2", "0.5"], ["b", "1,200", "9/10"]]


def document(data, name):
    read = csv.FORMAT.read if name == "a.csv" else formats.read
    found = read(RawDocument(data, name, beside={"a.tex": data, "b.tex": b"5"}.get))
    found = found if name == "a.md" else with_pasted_notes(found)
    return office.numbers(found), [*found.tables], found.comments, [*map(notes.read, found.definitions)]


def damaged(seeds, dice):
    return spliced(dice.choice(seeds), seeds, dice).encode()


def latex(dice, _):
    seeds = [text for text in texts_in("documents/test_latex.py") if "\\" in text]
    while True:
        yield document, damaged(seeds, dice), "a.tex"


def prose(dice, _):
    seeds = texts_in(
        "documents/test_markdown.py",
        "documents/test_formulas.py",
        "features/audit/test_audit_sentences.py",
        "features/trace/test_arithmetic.py",
    )
    while True:
        yield document, damaged(seeds, dice), "a.md"
        cell = {"cell_type": "markdown", "source": damaged(seeds, dice).decode().splitlines(keepends=True)}
        notebook = json.dumps({"cells": [cell]}, indent=1).encode()
        yield document, dice.choice([notebook, mutated(notebook, dice)]), "a.ipynb"


def html_and_rst(dice, _):
    html = [text for text in texts_in("documents/test_html.py", "documents/test_formulas.py") if "<" in text]
    rst = [text for text in texts_in("documents/test_rst.py") if "\n" in text]
    while True:
        yield document, damaged(html, dice), "a.html"
        yield document, damaged(rst, dice), "a.rst"


def footnotes(dice, _):
    tag = "[m=a · p=v1 · d=1.0.0 · seed=42 · run=20260102-0304-0123abcd]"
    seeds = [
        f"t track, stratum k=5, pass = 0.932 (95% CI 0.890–0.961, n = 220), 2026-08-30 {tag}",
        f"t 轨道，较运行 20260101-0304-89abcdef 的变化，pass = +0.1（n = 9），2026-08-30 {tag}",
        "Reported by others, not measured here: 90%; source: a.md; read 2026-08-30; conditions: not stated "
        "[claim=acme · id=0123abcd]",
    ]
    places = {
        "a.md": "It is 0.932[^t-pass-0123abcd].\n\n[^t-pass-0123abcd]: NOTE\n",
        "a.html": "<p>It is 0.932[^t-pass-0123abcd].</p><p>[^t-pass-0123abcd]: NOTE</p>",
        "a.tex": "It is 0.932\\footnote{NOTE}.",
        "a.csv": 'Results\n\nmodel,pass,notes\na,0.932,"[pass] NOTE"\n\nb,0.5,\n',
    }
    for name, place in itertools.cycle(places.items()):
        yield document, place.replace("NOTE", damaged(seeds, dice).decode()).encode(), name
        yield document, damaged([place.replace("NOTE", seed) for seed in seeds], dice), name


def formulas(dice, _):
    sums = ["2 * tp / (2 * tp + fp + fn)", "sqrt(abs(a - b) ** 2) / max(n, 1)", "exp(-log(a) / n)"]
    codes = [
        "#,##0.00;[Red](#,##0.00)",
        "0.0%",
        '0.00E+00" ms"',
        "[$-409]d mmm yyyy h:mm AM/PM",
        "[h]:mm:ss.0",
    ]
    while True:
        yield Formula, damaged(sums, dice).decode()
        number = dice.choice([0, 0.5, -1234.5, 46000.75, 1e-300, 1e300])
        yield number_formats.shown, number, damaged(codes, dice).decode(), datetime(1899, 12, 30)


def result_files(dice, _):
    seeds, rows = texts_in("features/trace/test_sources.py"), [{"m": "a", "acc": 0.5, "ok": True}] * 3
    output = {"output_type": "stream", "text": ["acc 0.5\n"], "data": {"text/plain": ["  a  b\n0  1  2"]}}
    own = {
        ".csv": "m,acc,ok\n" + "a,0.5,true\nb,7%,false\n" * 3,
        ".jsonl": "\n".join(map(json.dumps, rows)),
        ".toml": "a = 1\n[b]\nc = [0.5, 2]\n[[d]]\ne = 2020-01-01\n",
        ".ipynb": json.dumps({"cells": [{"cell_type": "code", "source": ["f()"], "outputs": [output]}]}),
    }
    for ending in itertools.cycle(READERS):
        sound = own.get(ending, json.dumps({"runs": rows, "loss": [1, 0.5]}, indent=1))
        yield read_values, mutated(sound.encode(), dice), f"a{ending}"
        yield read_values, spliced(sound, seeds, dice).encode(), f"a{ending}"
        yield read_values, damaged(seeds, dice), "a.log"


def replies(dice, _):
    files = sorted(Path(__file__).parents[1].glob("scoring/*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    rows = [row for row in rows if isinstance(row["reply"], str) and row["reply"]]
    seeds = [row["reply"] for row in rows] + texts_in("scoring/test_maths.py")

    def score(text, fields, scoring):
        rules, answer = Rules(**scoring), fields.get("answer")
        case = Case("c", "q", **fields | ({"answer": [answer]} if isinstance(answer, str) else {}))
        Examiner({"pass": built_in("pass", rules)}, rules, {"hr_012"}).score(case, Response.parse(text))

    while row := dice.choice(rows):
        yield score, spliced(row["reply"], seeds, dice), row["case"], row.get("scoring") or {}


def agents(dice, _):
    pay = {"name": "pay", "args": {"id": "A1", "items": [1, {"n": 2}]}}
    call = {"id": "1", "function": {"name": "pay", "arguments": json.dumps(pay["args"])}}
    parts = [{"type": "text", "text": "secret"}, {"type": "tool_use", "name": "find", "input": {"id": 1}}]
    messages = [
        {"role": "user", "content": "q"},
        {"role": "assistant", "content": parts, "tool_calls": [call]},
        {"role": "tool", "content": "paid"},
    ]
    replies = [
        {
            "text": "Done.",
            "tool_calls": [call, pay],
            "state": {"a": {"b": [1]}},
            "usage": {"input_tokens": 1},
        },
        {"text": "<think>So.</think>Done.", "transcript": messages, "finish_reason": "stop"},
    ]
    seeds = [json.dumps(reply, indent=1) for reply in replies]
    wanted = {"tools": {"calls": [pay], "only": True}, "state": {"a.b.0": 1}, "forbidden": ["secret"]}
    examiner = Examiner({name: built_in(name, Rules()) for name in ("pass", "kept")}, Rules(), ())

    def score(data):
        reply = transcript.with_own_work(Response.parse(parse_json(data.decode(errors="replace"))), "q")
        examiner.score(Case("c", "q", **wanted), reply)
        whole = transcript.conversation(["q", "q"], [reply, reply])
        examiner.score(Case("c", "q", turns=[{"input": "q", **wanted}, {"input": "q"}]), whole)
        return [*map(transcript.as_spoken, whole.extra["transcript"])]

    while True:
        yield score, dice.choice([damaged(seeds, dice), *[mutated(dice.choice(seeds).encode(), dice)] * 2])


def verdicts(dice, _):
    seeds = texts_in("scoring/test_verdict.py")

    def read(text, judged):
        question = Rubric("{input}\n{text}").question({"input": "q", "text": judged}, Scale())
        score = read_verdict(Response.parse(text), question, Scale()).score
        assert score is None or 0 <= score <= 1

    while True:
        yield read, damaged(seeds, dice).decode(), damaged(seeds, dice).decode()


def events(dice, _):
    seeds = [
        b"".join(each).decode() for each in (streams.DIFY, streams.FASTGPT, streams.RAGFLOW, streams.OPENAI)
    ]
    call = {"index": 0, "id": "1", "function": {"name": "f", "arguments": '{"a": 1}'}}
    seeds.append((streams.event(streams.chunk("tool_calls", tool_calls=[call])) + streams.DONE).decode())

    track = SimpleNamespace(error=InputError)

    def read(data, cut, text):
        parser = EventParser()
        stream = StreamedCompletion() if text == "chat" else StreamedReply({}, StreamSettings(track, text))
        with suppress(CallError, ReportedError):
            for event in itertools.chain(parser.feed(data[:cut]), parser.feed(data[cut:]), parser.close()):
                stream.add(event)
            stream.response() if text == "chat" else stream.response(SimpleNamespace(is_delimited=True))

    for text in itertools.cycle([None, "chat", "cumulative", None, "chat", "plain"]):
        data = dice.choice([damaged(seeds, dice), mutated(dice.choice(seeds).encode(), dice)])
        yield read, data, dice.randrange(len(data) + 1), text


def label_sheets(dice, repo):
    labelling.import_judged(repo, count=20)
    rows = labelling.filled(labelling.drawn(repo, 3))
    seeds = [labelling.as_csv(rows), "case,label,rater\nc001,yes,a\nc002,50%,b\n"]
    opened = open_labelling(WorkTree(repo.path), "t", "good", "workspace")
    while True:
        yield read_sheet, damaged(seeds, dice), "a.csv", opened, "me"


def summaries(dice, repo):
    task = {"acc,none": 0.5, "acc_stderr,none": 0.01, "alias": "t"}
    harness = {"results": {"t": task}, "n-samples": {"t": {"effective": 9}}, "config": {"model": "m"}}
    scores = {"test": [{"main_score": 0.5, "ndcg_at_10": 0.5, "hf_subset": "default", "languages": ["en"]}]}
    seeds = [
        ("csv", "a.csv", "metric,value,n,stderr\nacc,0.5,100,0.01\nf1,50%,100,\n"),
        ("csv", "a.csv", "model,acc,f1\na,87.3 ± 0.2,0.5\nb,80,0.4\n"),
        ("csv", "a.json", json.dumps({"acc": {"value": 0.5, "n": 9, "stderr": 0.1}, "f1": 0.5}, indent=1)),
        ("lm-eval", "results_1.json", json.dumps(harness | {"configs": {"t": {"num_fewshot": 0}}}, indent=1)),
        (
            "mteb",
            "T.json",
            json.dumps({"task_name": "T", "dataset_revision": "r", "scores": scores}, indent=1),
        ),
        ("opencompass", "summary_1.csv", "dataset,version,metric,mode,m\ngsm8k,1d7f,accuracy,gen,50.00\n"),
    ]
    return imports(dice, repo, [(*seed, "--summary") for seed in seeds])


def results_by_case(dice, repo):
    ranking, qrels = "1 Q0 a 1 0.5 m\n1 Q0 b 2 0.4 m\n2 Q0 a 1 3 m\n", "1 0 a 0\n1 0 b 2\n2 0 a 1\n"
    graded = {"name": "Tone", "score": 0.5, "threshold": 0.5, "success": True, "evaluationModel": "j"}
    tested = {"name": "a", "input": "q", "actualOutput": "r", "success": True, "metricsData": [graded]}
    table = {"columns": ["inputs", "latency", "a/v1/score"], "data": [["q", 1.5, 1], ["r", 2, None]]}
    judged = {"assessment_name": "a", "source": {"source_type": "LLM_JUDGE", "source_id": "j"}}
    trace = {"trace_id": "t", "state": "OK", "request": {"q": 1}, "a/value": "yes", "assessments": [judged]}
    score = {"group_id": 0, "score": {"prediction": "r", "value": {"acc": 1}, "metadata": {"model": "j"}}}
    review = {
        "index": 0,
        "target": "B",
        "messages": [{"role": "user", "content": "q"}],
        "sample_score": score,
    }
    seeds = [
        ("trec", "run", ranking, "--qrels", repo.write("sound", qrels)),
        ("csv", "a.csv", "case,stratum,pass,latency,output\na,x,1,1.5,r\nb,y,50%,2,s\n"),
        ("ragas", "a.csv", "user_input,retrieved_contexts,faithfulness\nq,\"['a', 'b']\",0.5\nr,[],\n"),
        ("deepeval", "a.json", json.dumps({"testCases": [tested], "testPassed": 1}, indent=1)),
        ("mlflow", "a.json", json.dumps(table, indent=1)),
        ("mlflow", "a.json", json.dumps([trace], indent=1)),
        ("evalscope", "reviews/m/quiz_main.jsonl", json.dumps(review)),
        ("inspect", "a.json", json.dumps(inspect_log([["C"], [None]], headline=1), indent=1)),
        ("junit", "a.xml", junit({"a": "", "b": "failure"})),
    ]
    return imports(dice, repo, seeds)


def imports(dice, repo, seeds):
    def read(data, format, name, *options):
        result = import_text(repo, format, data, *options, name=name, code=None)
        assert result.code in (0, 2), result.err
        shutil.rmtree(repo.path / "results", ignore_errors=True)

    for format, name, text, *options in itertools.cycle(seeds):
        data = dice.choice([mutated(text.encode(), dice), damaged([text], dice)])
        yield read, data, format, name, *options


def rearranged(xml, dice):
    """Still XML, so that it gets past the library's parser to ours."""
    root = etree.fromstring(xml)
    for _ in range(dice.randint(1, 4)):
        node, other = (dice.choice([*root.iter()][1:] or [root]) for _ in range(2))
        odd = dice.choice(["", "0", "-1", "2", "x", "1e999", "99999999", "1.5", "A1:XFD1048576", "5%"])
        match dice.randrange(5):
            case 0 if node.attrib:
                node.set(dice.choice(node.keys()), odd)
            case 1:
                node.text = odd
            case 2:
                node.clear()
            case 3:
                node.tag = other.tag
            case _:
                node.append(copy.deepcopy(other))
    return etree.tostring(root)


def office_files(dice, _):
    merged = '<w:tcPr><w:gridSpan w:val="2"/><w:vMerge w:val="restart"/></w:tcPr>' + office.paragraph("5%")
    body = office.paragraph("It is 5%.", '<w:r><w:footnoteReference w:id="7"/></w:r>')
    note = f'<w:footnote w:id="7">{office.paragraph("Of 9.")}</w:footnote>'
    book, deck = office.book("S", ROWS), office.deck("T", ROWS)
    book.active.merge_cells("A2:A3")
    book.active.append([0.5, "=A4*2"])
    deck.slides[0].shapes[1].table.cell(0, 0).merge(deck.slides[0].shapes[1].table.cell(1, 1))
    files = [
        (office.word(body, office.table(*ROWS, [merged]), footnotes=note), "word/document.xml"),
        (office.saved(deck), "ppt/slides/slide1.xml"),
        (office.saved(book), "xl/worksheets/sheet1.xml"),
    ]
    for data, part in itertools.cycle(files):
        xml = rearranged(zipfile.ZipFile(io.BytesIO(data)).read(part), dice)
        yield document, office.rewritten(data, lambda name, own: xml if name == part else own), "a"  # noqa: B023


def pdfs(dice, _):
    table = "".join(pages.row(100 + 14 * at, *row) + pages.rule(104 + 14 * at) for at, row in enumerate(ROWS))
    seeds = [
        pages.put(50, 80, "Table 1: Results.") + pages.rule(88) + table,
        pages.put(50, 700, "1 It is 5%."),
    ]
    while True:
        words = ["Table 2", "5.1", "12", "a-", "Acc", "*b", "[1]", "9%", "It is so."]
        places = (
            (dice.choice([50, 130, 210, dice.randrange(700)]), 86 + 7 * dice.randrange(12)) for _ in range(9)
        )
        more = "".join(
            pages.put(*at, dice.choice(words), size=dice.choice([0, 6, 10, 10, 30])) for at in places
        )
        content = (
            dice.choice([damaged(seeds, dice).decode("ascii", "ignore"), seeds[0] + more, more]) for _ in "ab"
        )
        yield document, pages.drawn(*content), "a.pdf"


class Hang(BaseException):
    pass


def cpu():
    """With that of the processes which have ended, since mathematics is compared in one."""
    return sum(os.times()[:4])


def hang(*_):
    raise Hang


@pytest.mark.parametrize(
    "family",
    [
        *(latex, prose, html_and_rst, footnotes, office_files, pdfs),
        *(replies, agents, verdicts, events),
        *(result_files, formulas, label_sheets, summaries, results_by_case),
    ],
)
def test_any_text_is_read_or_refused(family, repo):
    faults, start = {}, cpu()
    before = signal.signal(signal.SIGPROF, hang)
    for count, (read, *given) in enumerate(family(random.Random(SECONDS), repo), 1):
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        try:
            read(*given)
        except (InputError, CallError):
            pass
        except (Exception, Hang) as error:
            frames = [
                each for each in traceback.extract_tb(error.__traceback__) if "evalcite" in each.filename
            ]
            place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else str(error)[-400:]
            faults.setdefault(f"{type(error).__name__} at {place}", given)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        if count >= ROUNDS and cpu() - start > SECONDS:
            break
    signal.signal(signal.SIGPROF, before)
    print(f"{family.__name__}: {count} inputs in {cpu() - start:.0f} s of CPU")
    assert not faults, "\n".join(f"{place}: {given!r:.300}" for place, given in faults.items())


@pytest.mark.parametrize(
    ("name", "text", "first"),
    [
        ("a.html", "93.1<sup>" * 3000, "93.1"),
        ("a.html", "<math><mfrac><mn>1</mn><tr><td>2", "1"),
        ("a.md", r"It is 5 $\def\a#1{\a{#1#1}}\a{x}$", "5"),
        ("a.csv", "model,pass,notes\na,0.9,[pass] " + "run=0123abcd]" * 5000, "0.9"),
    ],
    ids=["scripts in scripts", "a row in a fraction", "a macro in a formula", "brackets in a note"],
)
def test_what_once_crashed_or_hung_is_read(name, text, first):
    assert document(text.encode(), name)[0][0][1] == first


def test_numbers_too_large_to_store_or_add_up_are_left_out_of_a_reply():
    reply = Response.parse(parse_json('{"text": "", "state": {"a": 1e999}, "usage": {"a": 1e308, "b": 0.5}}'))
    assert (reply.state, transcript.joined([reply, reply]).usage) == ({"a": None}, {"b": 1})


def test_a_seed_that_is_no_number_or_name_is_asked_for(repo):
    log = inspect_log([["C"]])
    log["plan"]["config"]["seed"] = []
    assert "--seed" in import_text(repo, "inspect", log, seed=None, code=2).err


def test_an_endless_count_is_refused(repo):
    results = {"results": {"t": {"acc,none": 0.5}}, "n-samples": {"t": {"effective": 10**400}}}
    assert (
        "effective" in import_text(repo, "lm-eval", results, "--summary", name="results_1.json", code=2).err
    )


def test_a_number_format_longer_than_excel_allows_is_not_applied():
    assert number_formats.shown(0, "[$" * 2000, datetime(1899, 12, 30)) is None
