"""A TREC run file, scored against its judgments as `trec_eval -c` scores it."""

import logging
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import cast

from evalcite.core.errors import InputError, Place
from evalcite.core.identity import digest
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.files import shown
from evalcite.files.text import decode, refuse_conflict
from evalcite.importers.batch import Batch, Item, Measure
from evalcite.importers.source import Option, Source
from evalcite.scoring.case import Case
from evalcite.scoring.metric import Metric
from evalcite.scoring.metrics import BUILT_IN, built_in, find, is_ranking
from evalcite.scoring.reading import Reading
from evalcite.scoring.response import Response
from evalcite.scoring.rules import Rules

log = logging.getLogger(__name__)

METRICS = ("map", "mrr", "precision@10", "recall@100", "ndcg@10")
OPTIONS = (
    QRELS := Option("qrels", Path, "FILE", Phrase("the judgments.", "相关性标注文件。")),
    MIN_GRADE := Option(
        "min_grade",
        int,
        "N",
        Phrase("the lowest relevant grade. Default: 1.", "算作相关的最低等级。默认：1。"),
        least=1,
    ),
    IGNORE_IDENTICAL := Option(
        "ignore_identical_ids",
        bool,
        "",
        Phrase("drop self-hits, as BEIR does.", "像 BEIR 那样去掉与查询 id 相同的结果。"),
    ),
)

ByQuery = dict[str, dict[str, float]]
"""For each query, its documents with their grades or their scores."""


def read(source: Source) -> list[Batch]:
    if not (path := source.option(QRELS)):
        raise InputError(
            worded(
                "a TREC run is scored against its judgments. Give them with --qrels FILE.",
                "TREC 运行要对照相关性标注评分。请用 --qrels FILE 给出。",
            )
        )
    metrics = {name: _metric(name) for name in source.metrics or METRICS}
    judged, systems = _judgments(source, path), _systems(source)
    qrels, least = digest(judged), source.option(MIN_GRADE) or 1
    ignoring = {"identical_ids": "ignored"} if source.option(IGNORE_IDENTICAL) else {}
    measures = {
        name: Measure({"from": "trec", "qrels": qrels, **_stated(_least(name, least)), **ignoring})
        for name in metrics
    }
    batches = []
    for tag, ranked in sorted(systems.items()):
        _check_queries(ranked, judged, source.name)
        if ignoring:
            for query, found in ranked.items():
                found.pop(query, None)
        elif own := [query for query in judged if query in ranked.get(query, ())]:
            message = worded(
                "%s: queries retrieve a document with their own id: %s. trec_eval counts such a document and "
                "BEIR drops it. For BEIR's figures give --ignore-identical-ids.",
                "%s：有查询检索到了与自身 id 相同的文档：%s。trec_eval 会计入这样的文档，BEIR 则会去掉。"
                "若要得到 BEIR 的数字，请给出 --ignore-identical-ids。",
            )
            log.warning(message, source.name, listing(own, 3))
        items = [_item(query, grades, ranked.get(query), metrics, least) for query, grades in judged.items()]
        # A tag names a submission and not a model, so it serves only to tell several apart.
        model = tag if len(systems) > 1 else None
        absent = len(judged.keys() - ranked.keys())
        conditions = _stated(least) | ignoring | ({"no_results": absent} if absent else {})
        batches.append(Batch(items, measures, model, conditions=conditions))
    return batches


def _metric(name: str) -> Metric:
    if is_ranking(name) and (metric := built_in(name, Rules())):
        return metric
    defaults_first = dict.fromkeys(filter(None, [*map(find, METRICS), *BUILT_IN]))
    choices = ", ".join(each.written("K") for each in defaults_first if each.is_ranking)
    raise InputError(
        worded(
            f"`{name}` is not a ranking metric. Choose from: {choices}.",
            f"`{name}` 不是排序指标。可选：{choices}。",
        )
    )


def _least(metric: str, grade: int) -> int:
    """The lowest grade that the metric counts, where `grade` is the lowest that is relevant."""
    return 1 if (found := find(metric)) and found.weighs_grades else grade


def _stated(least: int) -> dict[str, int]:
    """The default grade goes unsaid."""
    return {"min_grade": least} if least > 1 else {}


def _item(
    query: str,
    grades: Mapping[str, float],
    found: Mapping[str, float] | None,
    metrics: Mapping[str, Metric],
    least: int,
) -> Item:
    ranking = [
        document for document, _ in sorted((found or {}).items(), key=lambda hit: hit[::-1], reverse=True)
    ]
    reading, scores = Reading(Response(retrieved=ranking), "answer", (), ""), {}
    for name, metric in metrics.items():
        counted = _least(name, least)
        gold = {document: grade for document, grade in grades.items() if grade >= counted}
        scores[name] = cast(float, metric.score(Case(query, "", gold=gold), reading)) if gold else 0.0
    # English: stored in runs.
    return Item(query, scores, failed="" if found else "no results", content=digest(grades))


def _judgments(source: Source, path: Path) -> ByQuery:
    judged: ByQuery = {}
    width = 4
    for place, line in _lines(source.read(path), shown(path)):
        fields = _fields(line, width)
        if not judged and fields[-1].lower() in ("score", "relevance", "rel"):
            width = len(fields)
            continue
        if len(fields) not in (3, 4):
            raise InputError(
                worded(
                    "a judgment is `QUERY 0 DOCUMENT GRADE`. Check the file given as --qrels.",
                    "每条标注应为 `QUERY 0 DOCUMENT GRADE`。请检查 --qrels 给出的文件。",
                ),
                place,
            )
        grade = _number(fields[-1], worded("grade", "相关等级"), place, must_be_finite=True)
        if judged.setdefault(fields[0], {}).setdefault(fields[-2], grade) != grade:
            raise InputError(
                worded(
                    f"{fields[-2]} has two grades for query {fields[0]}. Keep one.",
                    f"{fields[-2]} 对查询 {fields[0]} 有两个相关等级。请只保留一个。",
                ),
                place,
            )
    return judged


def _systems(source: Source) -> dict[str, ByQuery]:
    systems: dict[str, ByQuery] = {}
    data = source.read()
    for place, line in _lines(data, source.name):
        if len(fields := _fields(line, 6)) < 6:
            raise InputError(
                worded(
                    "a result is `QUERY Q0 DOCUMENT RANK SCORE TAG`. Was the file cut short?",
                    "每条结果应为 `QUERY Q0 DOCUMENT RANK SCORE TAG`。请确认文件是否完整。",
                ),
                place,
            )
        query, _, document, _, score, tag = fields[:6]
        if tag not in systems and data.endswith(tag.encode()) and any(t.startswith(tag) for t in systems):
            raise InputError(
                worded(
                    "the file ends in the middle of this line. Write it again.",
                    "文件在这一行的中间结束了。请重新写出。",
                ),
                place,
            )
        ranked = systems.setdefault(tag, {}).setdefault(query, {})
        if document in ranked:
            raise InputError(
                worded(
                    f"{document} is retrieved twice for query {query}. Keep one.",
                    f"{document} 对查询 {query} 被检索到两次。请只保留一条。",
                ),
                place,
            )
        ranked[document] = _number(score, worded("score", "得分"), place)
    queries = {query for ranked_by in systems.values() for query in ranked_by}
    if stray := sorted(tag for tag, ranked in systems.items() if 2 * len(ranked) <= len(queries)):
        message = worded(
            f"the tag {stray[0]} is on only some of the queries. Give one run one tag, or split the file.",
            f"标签 {stray[0]} 只出现在部分查询上。请让一次运行只用一个标签，或拆分文件。",
        )
        raise InputError(message, source.name)
    return systems


def _lines(data: bytes, name: str) -> Iterator[tuple[Place, str]]:
    text = decode(data, name).rstrip("\x1a")
    refuse_conflict(text, name)
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip()[:1] not in ("", "#"):
            yield Place(name, number), line


def _fields(line: str, width: int) -> list[str]:
    """Where tabs part all the fields, an id may hold a space, as the name of a file does."""
    tabbed = line.strip().split("\t")
    return [field.strip() for field in tabbed] if len(tabbed) == width and all(tabbed) else line.split()


def _number(text: str, what: str, place: Place, *, must_be_finite: bool = False) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if math.isnan(number) or (must_be_finite and math.isinf(number)):
        raise InputError(
            worded(
                f"the {what} `{text}` is not a number. Write it like 1 or 0.5.",
                f"{what} `{text}` 不是数字。请写成 1 或 0.5 这样的形式。",
            ),
            place,
        )
    return number


def _check_queries(ranked: ByQuery, judged: ByQuery, name: str) -> None:
    if not ranked.keys() & judged.keys():
        ids = worded(
            f"it has {listing(ranked, 3)}, and the judgments have {listing(judged, 3) or 'none'}",
            f"其中有 {listing(ranked, 3)}，而标注中有 {listing(judged, 3) or '（无）'}",
        )
        raise InputError(
            worded(
                f"none of its queries is judged: {ids}. Check --qrels.",
                f"它的查询都没有相关性标注：{ids}。请检查 --qrels。",
            ),
            name,
        )
    if not any(found.keys() & judged.get(query, {}).keys() for query, found in ranked.items()):
        message = worded(
            "%s: no retrieved document is judged, so all score 0. Check that both files write ids alike.",
            "%s：检索到的文档都没有相关性标注，因此全部得 0 分。请检查两个文件中 id 的写法是否一致。",
        )
        log.warning(message, name)
    if unjudged := sorted(ranked.keys() - judged.keys()):
        log.warning(
            worded(
                "%s: left out, as they are not judged: queries %s.",
                "%s：以下查询没有相关性标注，未计入：%s。",
            ),
            name,
            listing(unjudged),
        )
    if absent := sorted(judged.keys() - ranked.keys()):
        message = worded(
            "%s: judged queries with no results score 0, as with `trec_eval -c`: %s.",
            "%s：有标注却没有结果的查询得 0 分，与 `trec_eval -c` 一致：%s。",
        )
        log.warning(message, name, listing(absent))
