"""A table's corpus metrics: built-in ones from predictions and answers, and --formula from counts."""

import logging
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from evalcite.core import statistics
from evalcite.core.aggregators.classes import PREDICTED
from evalcite.core.aggregators.own import OWN
from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.formula import read_formula
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing, suggestion
from evalcite.core.numbers import as_written
from evalcite.core.run import UNREADABLE
from evalcite.core.scale import Scale
from evalcite.files.tables import header_key
from evalcite.importers.batch import Item, Measure
from evalcite.importers.formats.table_rows import FIELDS, Record, ScoreRow, spelt
from evalcite.importers.scores import read_score, shows_decimal_comma
from evalcite.importers.source import Option, Source
from evalcite.scoring.metrics.corpus import SCALES, counting
from evalcite.scoring.rules import Rules, Tokenizer

log = logging.getLogger(__name__)

FORMULA = Option(
    "formula",
    list[str],
    "NAME=FORMULA",
    Phrase("a metric from sums of columns, as in p=tp/(tp+fp).", "由各列之和算出的指标，如 p=tp/(tp+fp)。"),
)
TOKENIZE = Option(
    "tokenize",
    str,
    "NAME",
    Phrase(
        "for `bleu`: 13a, zh, char, intl or none. Default: by the answers.",
        "`bleu` 的分词方式：13a、zh、char、intl 或 none。默认：根据答案选择。",
    ),
)
POSITIVE = Option(
    "positive",
    str,
    "CLASS",
    Phrase(
        "for `auc`: the answer that a high prediction stands for.", "用于 `auc`：预测值高所代表的那个答案。"
    ),
)

_FIELDS = {**FIELDS, **spelt(expected="answer label y_true 答案 标签", output="hypothesis y_pred 预测")}
_COLUMNS = {"output": "prediction", "expected": "answer"}
_OF_CLASSES = ("macro_f1", "auc")


class Corpus(NamedTuple):
    """The corpus metrics that an import asks for."""

    built_in: Sequence[str]
    formulas: Mapping[str, str]
    rules: Rules

    @classmethod
    def of(cls, source: Source, records: Sequence[Record], scores: Collection[str]) -> "Corpus":
        """A column that has a metric's name holds its scores, and is averaged as any other is."""
        columns = {*scores, *(column for _, row in records for column in row)}
        formulas = dict(map(_formula, source.option(FORMULA) or ()))
        if taken := next((name for name in formulas if name in columns), None):
            raise InputError(
                worded(
                    f"`{taken}` names a column and a formula. Give the formula another name.",
                    f"`{taken}` 既是列名又是公式名。请为公式另取一个名称。",
                )
            )
        for name in (name for name in SCALES if name in columns and source.wants(name)):
            message = worded(
                "%s: `%s` is that column's mean. For the corpus's, rename it and give --metric %s.",
                "%s：`%s` 是该列的平均值。若要语料级的值，请为该列改名，并给出 --metric %s。",
            )
            log.warning(message, source.name, name, name)
        if not (source.metrics or scores or formulas) and set(_COLUMNS.values()) <= set(
            map(header_key, columns)
        ):
            message = worded(
                "%s: `prediction` is held to `answer` only if you name a metric, as in --metric macro_f1.",
                "%s：只有指定了指标（如 --metric macro_f1），才会把 `prediction` 与 `answer` 比对。",
            )
            log.warning(message, source.name)
        built_in = [name for name in source.metrics if name in SCALES and name not in {*columns, *formulas}]
        return cls(built_in, formulas, _rules(source, built_in))

    @property
    def fields(self) -> Mapping[str, str]:
        return _FIELDS if self.built_in else FIELDS

    @property
    def names(self) -> list[str]:
        return [*self.built_in, *self.formulas]

    @property
    def statistics(self) -> list[str]:
        """The columns that the formulas read."""
        return [name for text in self.formulas.values() for name in read_formula(text).names]

    def without_statistics(self, lines: Sequence[ScoreRow]) -> list[ScoreRow]:
        """Such a column is no metric, nor a sign of aggregates though it be called `n`."""
        taken = set(self.statistics)
        return [
            line._replace(cells={k: v for k, v in line.cells.items() if k not in taken}) for line in lines
        ]

    def check_columns(self, records: Sequence[Record]) -> None:
        columns, place = dict.fromkeys(column for _, row in records for column in row), records[0][0].file
        if lacking := next((name for name in self.statistics if name not in columns), None):
            raise InputError(
                worded(
                    f"there is no column `{lacking}` for --formula. {suggestion(lacking, columns)}",
                    f"没有 --formula 所需的列 `{lacking}`。{suggestion(lacking, columns)}",
                ),
                place,
            )
        for field, usual in _COLUMNS.items() if self.built_in else ():
            found = [column for column in columns if _FIELDS.get(header_key(column)) == field]
            is_needless = field == "output" and self.built_in == ["auc"] and _probability(columns)
            if len(found) != 1 and not is_needless:
                has = (
                    worded(f"this table has {listing(found)}", f"该表有 {listing(found)}")
                    if found
                    else worded("this table has none", "该表没有")
                )
                message = worded(
                    f"`{self.built_in[0]}` needs one column `{usual}`, and {has}.",
                    f"`{self.built_in[0]}` 需要恰好一个 `{usual}` 列，而{has}。",
                )
                raise InputError(
                    worded(
                        f"{message} Name yours with --field {usual}=COLUMN.",
                        f"{message}请用 --field {usual}=COLUMN 指定你的列。",
                    ),
                    place,
                )

    def counted(
        self, lines: Sequence[ScoreRow], items: Sequence[Item], may_skip: bool
    ) -> tuple[list[Item], dict[str, Measure]]:
        """The items with their statistics, and what each metric is. They are of one system and one task.

        Only a column of scores can say that a row was skipped, so `may_skip` says whether there is one.
        """
        skipped = [item for item in items if may_skip and item.is_skipped]
        kept = [at for at, item in enumerate(items) if not (may_skip and item.is_skipped)]
        lines, items = [lines[at] for at in kept], [items[at] for at in kept]
        if not items:
            return skipped, {}
        measures: dict[str, Measure] = {}
        found: dict[str, list[dict[str, float]]] = {}
        for name in self.built_in:
            measures[name], found[name] = self._built_in(name, lines, items)
        for name, text in self.formulas.items():
            scale = Scale(None, aggregator="formula", formula=text)
            measures[name], found[name] = Measure({"from": "csv"}, scale), _by_formula(name, scale, lines)
        unread = {
            at
            for name in found
            for at, own in enumerate(found[name])
            if name in self.built_in and _is_unread(name, own)
        }
        return skipped + [
            replace(
                item, counted={name: found[name][at] for name in found}, reply=UNREADABLE * (at in unread)
            )
            for at, item in enumerate(items)
        ], measures

    def _built_in(
        self, name: str, lines: Sequence[ScoreRow], items: Sequence[Item]
    ) -> tuple[Measure, list[dict[str, float]]]:
        file, answers = lines[0].place.file, list(map(_answers, lines))
        if blank := [line for line, own in zip(lines, answers, strict=True) if not any(map(str.strip, own))]:
            if name in _OF_CLASSES:
                raise InputError(
                    worded(
                        f"`{name}` needs this row's `answer`. Fill it in, or remove the row.",
                        f"`{name}` 需要这一行的 `answer`。请补上，或删去该行。",
                    ),
                    blank[0].place,
                )
            log.warning(
                worded(
                    "%s: `%s` holds these to an empty answer: %s.", "%s：`%s` 把以下用例与空答案比对：%s。"
                ),
                file,
                name,
                listing(_cases(blank)),
            )
        counted = counting(
            name, dict(zip((str(line.place) for line in lines), answers, strict=True)), self.rules
        )
        if counted.caution:
            log.warning("%s: %s", file, counted.caution)
        said = (
            _numbers(lines)
            if name == "auc"
            else [_text(line.texts.get("output"), line.place) for line in lines]
        )
        said = ["" if item.error else text for item, text in zip(items, said, strict=True)]
        if name == "macro_f1":
            said = _checked_classes(said, answers, file)
        if silent := [
            item.case for item, text in zip(items, said, strict=True) if not text and not item.error
        ]:
            log.warning(
                worded(
                    "%s: rows without a prediction count against `%s`: %s.",
                    "%s：没有预测的行会拉低 `%s`：%s。",
                ),
                file,
                name,
                listing(silent),
            )
        scores = list(map(counted.scores, said, answers))
        return Measure({"from": "csv", **counted.definition}, SCALES[name]), scores


def _formula(given: str) -> tuple[str, str]:
    name, _, text = (part.strip() for part in given.partition("="))
    if not (name and text):
        raise InputError(
            worded(
                f"--formula {given} cannot be used. Write NAME=FORMULA, as in 'precision=tp/(tp+fp)'.",
                f"无法使用 --formula {given}。请写成 NAME=FORMULA，如 'precision=tp/(tp+fp)'。",
            )
        )
    return name, read_formula(text).text


def _rules(source: Source, built_in: Collection[str]) -> Rules:
    for option, metric in ((TOKENIZE, "bleu"), (POSITIVE, "auc")):
        if source.option(option) is not None and metric not in built_in:
            raise InputError(
                worded(
                    f"{option.flag} is for --metric {metric}. Give that, or leave it out.",
                    f"{option.flag} 用于 --metric {metric}。请一并给出，或去掉它。",
                )
            )
    tokenize: Any = source.option(TOKENIZE) or Rules.tokenize
    if tokenize not in get_args(Tokenizer):
        raise InputError(
            worded(
                f"--tokenize cannot be `{tokenize}`. {suggestion(tokenize, get_args(Tokenizer))}",
                f"--tokenize 不能是 `{tokenize}`。{suggestion(tokenize, get_args(Tokenizer))}",
            )
        )
    return Rules(tokenize=tokenize, positive=as_written(source.option(POSITIVE)) or "")


def _answers(line: ScoreRow) -> list[str]:
    """Several are a list, in JSON Lines."""
    given = line.texts.get("expected")
    return [_text(each, line.place) for each in (given if given and isinstance(given, list) else [given])]


def _text(cell: Any, place: Place) -> str:
    cell = cell[0] if isinstance(cell, list) and len(cell) == 1 else cell
    if (text := "" if cell is None else as_written(cell)) is None:
        raise InputError(
            worded(
                "a prediction or an answer must be text or a number, not a list or a mapping.",
                "预测和答案必须是文本或数字，不能是列表或映射。",
            ),
            place,
        )
    return "" if isinstance(cell, float) and math.isnan(cell) else text


def _numbers(lines: Sequence[ScoreRow]) -> list[str]:
    column = _probability({name for line in lines for name in line.cells})
    cells = [line.cells.get(column) if column else line.texts.get("output") for line in lines]
    remedy = worded(
        "`auc` needs a number as each `prediction`, or in a column `probability`.",
        "`auc` 要求每个 `prediction` 都是数字，或在 `probability` 列中给出数字。",
    )
    numbers = _read_numbers(lines, cells, remedy)
    if not (distinct := set(numbers) - {None}):
        raise InputError(remedy, lines[0].place)
    if distinct <= {-1, 0, 1}:
        message = worded(
            "%s: `auc` is of classes, and ranks nothing. Give scores in a column `probability`.",
            "%s：`auc` 是由类别算出的，不反映排序。请在 `probability` 列中给出分数。",
        )
        log.warning(message, lines[0].place.file)
    return ["" if number is None else repr(number) for number in numbers]


def _probability(columns: Collection[str]) -> str | None:
    return next(
        (name for name in sorted(columns) if header_key(name) in ("probability", "y_score", "概率")), None
    )


def _read_numbers(lines: Sequence[ScoreRow], cells: Sequence[Any], remedy: str) -> list[float | None]:
    comma, problems, found = any(map(shows_decimal_comma, cells)), Problems(), []
    for line, cell in zip(lines, cells, strict=True):
        try:
            number = read_score(cell, decimal_comma=comma)
            found.append(number if isinstance(number, float) and math.isfinite(number) else None)
        except InputError:
            problems.add(
                worded(
                    f"`{str(cell)[:40]}` cannot be read as one number. {remedy}",
                    f"`{str(cell)[:40]}` 无法读作单个数字。{remedy}",
                ),
                line.place,
            )
    problems.raise_any()
    return found


def _checked_classes(said: Sequence[str], answers: Sequence[list[str]], file: str) -> list[str]:
    from evalcite.scoring.metrics.classes import Classes

    classes = Classes("macro_f1", {str(at): own for at, own in enumerate(answers)})
    named = [classes.name_of(text) for text in said]
    if others := dict.fromkeys(name for name in named if name and name not in classes.names):
        if classes.names.keys().isdisjoint(named):
            raise InputError(
                worded(
                    f"no prediction is a class of `answer` ({listing(classes.names)}). "
                    "`macro_f1` needs classes, spelt alike in both columns.",
                    f"没有任何预测属于 `answer` 的类别（{listing(classes.names)}）。"
                    "`macro_f1` 需要类别，且两列的写法要一致。",
                ),
                file,
            )
        message = worded(
            "%s: no answer has these predicted classes, and each adds an F1 of 0 to `macro_f1`, as in "
            "scikit-learn: %s. Empty a prediction to count it only as a miss.",
            "%s：以下预测类别没有出现在任何答案中，与 scikit-learn 一样，每个都以 F1 为 0 计入 `macro_f1`："
            "%s。若只想计为漏判，请把该预测留空。",
        )
        log.warning(message, file, listing(name[:40] for name in others))
    return named


def _by_formula(name: str, scale: Scale, lines: Sequence[ScoreRow]) -> list[dict[str, float]]:
    columns: dict[str, list[float]] = {}
    for column in read_formula(scale.formula).names:
        remedy = worded(
            f"`{name}` needs a number in every row of `{column}`, even after an error: 0 adds nothing.",
            f"`{name}` 要求 `{column}` 的每一行都有数字，出错的行也不例外：写 0 不影响总和。",
        )
        numbers = _read_numbers(lines, [line.cells.get(column) for line in lines], remedy)
        if None in numbers:
            raise InputError(remedy, lines[numbers.index(None)].place)
        columns[column] = [number or 0 for number in numbers]
    return [
        OWN.scores(name, scale, dict(zip(columns, row, strict=True)))
        for row in zip(*columns.values(), strict=True)
    ]


def _is_unread(name: str, scores: Mapping[str, float]) -> bool:
    return name in _OF_CLASSES and statistics.column(name, PREDICTED) not in scores


def _cases(lines: Sequence[ScoreRow]) -> list[str]:
    return [line.fields["case"] for line in lines]
