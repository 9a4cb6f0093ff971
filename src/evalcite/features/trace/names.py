"""Cut headings, keys and paths into words that compare equal: `Top-1 Acc.` meets `top1_accuracy`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

Words = frozenset[str]

_STEM = 5
"""Words are cut to this length, which joins plurals and abbreviations such as `Manip.` to their words."""

_RUN = re.compile(r"[A-Za-z0-9]+|[^\W\d_A-Za-z]+")
_PIECE = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+")
_HAN = re.compile(r"[\u3400-\u9fff]")

_SAME = {
    "accuracy": "acc 准确率 正确率 准确度",
    "precision": "prec 精确率 精准率 查准率 精确度",
    "recall": "rec 召回率 召回 查全率",
    "mean": "avg average averaged 平均 均值",
    "overall": "total all pooled 总体 整体 总计 全部",
    "validation": "val valid dev 验证",
    "test": "测试",
    "train": "训练",
    "loss": "损失",
    "error": "err 错误 误差",
    "success": "成功",
    "pass": "passed passing 通过",
    "hit": "hits 命中",
    "latency": "延迟 时延",
    "time": "耗时 时间",
    "cost": "成本 费用",
    "baseline": "基线",
    "weighted": "加权",
    "macro": "宏",
    "perplexity": "ppl 困惑度",
    "auc": "auroc",
    "faithfulness": "忠实度",
    "relevance": "相关性",
    "hallucination": "幻觉",
    "ci": "interval intervals 区间",
    "xgb": "xgboost",
    "lgb": "lightgbm lgbm",
    "nb": "朴素贝叶斯",
    "rf": "随机森林",
    "svm": "支持向量机",
}
_ENGLISH = {other: word for word, others in _SAME.items() for other in others.split()}
_CHINESE = re.compile("|".join(sorted(filter(_HAN.match, _ENGLISH), key=len, reverse=True)))

_FILLERS = """a an the of on in at to for from by with and or as is are was were be been it its this
    that these those we our ours has have had about approximately per than which while across achieve
    achieves achieved
    reach reaches reached gets got gives yields scores scored scoring obtains shows json jsonl csv tsv yaml
    yml txt log ipynb md pct percent true score rate ratio value values metric metrics result results
    达到 得分 分数 结果 指标 数值"""
_EMPTY = frozenset(_FILLERS.split())
_VAGUE = "overall mean final summary report output eval evaluation data model run best current latest 模型"


@lru_cache(maxsize=2**16)
def words(text: str) -> Words:
    return frozenset(filter(None, map(_stem, _cut(unicodedata.normalize("NFKC", text)))))


@lru_cache(maxsize=2**16)
def initials(text: str, whole: bool = False) -> Words:
    """`attack success rate` gives `asr`. Unless it is taken `whole`, so does any three or four words' run."""
    pieces = (piece.lower() for piece in _PIECE.findall(text))
    letters = "".join(piece[0] for piece in pieces if not piece.isdigit() and piece != "the")
    if whole:
        return frozenset([letters] if 2 <= len(letters) <= _STEM else []) - _EMPTY
    return frozenset(letters[at : at + n] for n in (3, 4) for at in range(len(letters) - n + 1)) - _EMPTY


def joined(text: str) -> Words:
    """`held-out` gives the stem of `heldout`."""
    return words(" ".join(map("".join, re.findall(r"(?<![A-Za-z])([A-Za-z]{1,4})[- ](?=([a-z]+))", text))))


def telling(found: Words) -> Words:
    """Without the words that could stand beside any result."""
    return found - words(_VAGUE)


def _cut(text: str) -> Iterator[str]:
    for run in _RUN.findall(text):
        if _HAN.match(run):
            yield from _CHINESE.findall(run)
            for rest in _CHINESE.split(run.replace("的", " ")):
                yield from (pair for at in range(len(rest) - 1) if " " not in (pair := rest[at : at + 2]))
        elif len(run) <= 2 or not run.isascii() or run.lower() in _ENGLISH:
            yield run
        else:
            # A letter beside a number belongs to it, as in `7b` and `f1`.
            yield from re.findall(r"(?<![A-Za-z])[A-Za-z]\d+|\d+[A-Za-z](?![A-Za-z])", run)
            yield from _PIECE.findall(run)
            if run.isalpha():
                yield run


def _stem(word: str) -> str:
    word = word.lower()
    if word in _EMPTY or (len(word) == 1 and word.isascii() and word.isalpha() and word not in "nk"):
        return ""
    word = _ENGLISH.get(word, word)
    return word if word.isdigit() else (word.removesuffix("s") if len(word) > 4 else word)[:_STEM]
