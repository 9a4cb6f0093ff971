"""What the name of a row or a column hints at. A hint picks what to try, and the figures decide."""

import re

from evalcite.documents.clauses import FLAGS

TOTAL = re.compile(r"\b(?:(?:sub)?totals?|sum|overall|all|pooled|combined)\b|[合总小]计|总|全部|整体", FLAGS)
AGGREGATE = re.compile(
    rf"\b(?:w?avg|ave|average|mean|macro)(?![a-z])|平均|均[分值]|综合|{TOTAL.pattern}", FLAGS
)
CHANGE = re.compile(
    r"[Δ∆δ△]|\b(?:delta|diff|differences?|gains?|changes?|improve\w*|impr|drop|gap|lift|uplift|increase|decrease"
    r"|reduction|savings?|speed-?up|vs)\b|提升|提高|增[益幅长量]|[涨降]幅|变化|差[值异距]|下降|降低|改[进善]|加速|节省",
    FLAGS,
)
BASELINE = re.compile(r"\b(?:base(?:line)?|ref(?:erence)?|control)\b|基[线准]|对照", FLAGS)
_STATISTIC = r"\b(?:p\d\d|median|max|min|std|sd|geomean)\b|中位|最[大小]|标准差"
SUMMARY = re.compile(f"{AGGREGATE.pattern}|{_STATISTIC}", FLAGS)
"""A row or column that is drawn from the others."""
NOT_ADDITIVE = re.compile(
    rf"{_STATISTIC}|\b(?:ratio|rank|unique|distinct|kappa|corr|correlation)\b|排名|去重|{CHANGE.pattern}",
    FLAGS,
)
"""A figure whose overall value does not follow from its value in each part."""
LOWER_IS_BETTER = re.compile(
    r"↓|\b(?:loss|ppl|perplexity|err(?:or)?s?|[wc]er|fid|r?mse|mae|latency|time|cost|ms|memory|fpr|rank)\b"
    r"|损失|困惑度|错误|延迟|时延|耗时|成本|显存|排名",
    FLAGS,
)
