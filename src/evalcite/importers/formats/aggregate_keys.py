"""What a key or a column means in a file of aggregates. Any other is a metric if it holds a number."""

import re
from collections.abc import Collection
from functools import cache

from evalcite.files.tables import header_key

SETUP = ("model", "prompt", "seed")

_CASES = "samples|examples|cases|questions|items"
_UNITS = "task|prompt|image|episode|document|doc|row|sentence|pair"
"""How many there were says what was tested, but they may not be what the figures are means over."""
_ROLES = {
    "model": r"model(_name|_id)?|模型(名称)?",
    "prompt": r"prompt(_version)?|提示词",
    "seed": r"(random_)?seed",
    "dataset": r"dataset(_name)?|数据集",
    "case": r"case|(case|sample|question|query|instance|problem|doc)_id|question|query|instruction"
    r"|用例(编号|id)?|问题",
    "label": r"(task|metric)(_name)?|benchmark|name|stratum|category|subset|subject|class"
    r"|任务|指标|类别|分层",
    "value": r"value|mean|score|值|数值|得分|分数",
    "n": rf"n|num|count|total|support|sample_size|{_CASES}"
    rf"|(n|num|number_of|total)_((test|eval)_)?({_CASES}|problems|instances|queries)|(n|num)_(test|eval)"
    r"|(sample|example|case|question|item|problem|instance|query)_count"
    r"|样本[数量]|用例数|题数|总数",
    "stderr": r"stderr|std_err(or)?|standard_error|sem?|标准误差?",
    "low": r"(ci_?(95)?_)?low(er)?(_bound)?",
    "high": r"(ci_?(95)?_)?(high|upper)(_bound)?",
    "time": r"date(time)?|timestamp|created(_at)?|日期",
    "unused": r"(run_|job_)?id|run(_name)?|(start|end)_time|\w+_(at|timestamp)|(git_)?(commit|sha|hash)"
    r"|notes?|comments?|remarks?|output(_\w+)?(path|file|dir)|编号|序号|备注"
    r"|((un)?resolved|passed|failed|error)_ids",
    "data": r"limit|max_samples|(\w+_)?split|revision|(data|dataset)_(path|file|version|revision|hash)"
    rf"|(n|num|number_of|total)_({_UNITS})s|({_UNITS})_count",
    "scorer": r"(task_|metric_)?version|(judge|grader|scorer)(_model|_name)?|threshold|版本",
    "param": r"config(uration)?|(hyper)?param(eter)?s|settings|(\w+_)?(kw)?args|temperature|top_[pk]"
    r"|(num_|n_)?(few_?)?shots?|max_(new_)?tokens|max_length|batch_size|learning_rate|lr|\w+_version",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
STATISTICS = ("n", "stderr", "low", "high")
_SPLIT = re.compile(r"(train|eval|val|validation|dev|test|predict)_(.+)")
_ALSO_SLICES = ("low", "high", "se", "sem")
"""These may as well name a difficulty or a language."""


@cache
def role_of(key: str) -> str:
    """One of `_ROLES`, or empty."""
    return next((role for role, pattern in _PATTERNS.items() if pattern.fullmatch(header_key(key))), "")


def split_of(key: str) -> tuple[str, str]:
    """`eval_accuracy` gives `eval` and `accuracy`. Without a split, the first is empty."""
    found = _SPLIT.fullmatch(header_key(key))
    return (found[1], found[2]) if found else ("", header_key(key))


def statistic_of(key: str, metrics: Collection[str]) -> tuple[str, str]:
    """The metric or split, if it names one, and the statistic: `acc_stderr` gives `acc` and `stderr`."""
    split, rest = split_of(key)
    if split and role_of(rest) == "n":
        if any(split_of(name)[0] == split and name != header_key(key) for name in metrics):
            return split, "n"
        return "", "n" if split in ("eval", "test") else ""
    if header_key(key) in _ALSO_SLICES and "value" not in metrics and "mean" not in metrics:
        return "", ""
    if role := role_of(key):
        return "", role if role in STATISTICS else ""
    words = header_key(key).split("_")
    for cut in range(1, len(words)):
        metric, ending = "_".join(words[:cut]), "_".join(words[cut:])
        if (role := role_of(ending)) in STATISTICS and metric in metrics and ending not in ("low", "high"):
            return metric, role
    return "", ""
