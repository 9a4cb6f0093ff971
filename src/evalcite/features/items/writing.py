"""Write a collected matrix, with tables of its items and models, and say what it holds."""

from collections.abc import Sequence
from pathlib import Path

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.features.items import paragraphs, words
from evalcite.features.items.collect import Collected
from evalcite.features.items.inputs import beside
from evalcite.features.items.matrix import Matrix
from evalcite.files.tables import to_csv
from evalcite.output.blocks import Block, Table

_ITEM_HEADER = ["item", "stratum"]
_MODEL_HEADER = ["model", "base_model", "prompt", "track", "date", "run"]


def matrix_csv(matrix: Matrix) -> str:
    return to_csv([["model", *matrix.items], *([model, *cells] for model, cells in matrix.rows().items())])


def write(collected: Collected, path: Path) -> list[Path]:
    if path.suffix.lower() != ".csv":
        raise InputError(
            worded(
                "a matrix is written as CSV. Give a name that ends in .csv.",
                "矩阵以 CSV 格式写出。请给出以 .csv 结尾的文件名。",
            ),
            files.shown(path),
        )
    items, models = beside(path, "items"), beside(path, "models")
    _refuse_if_edited(items, _ITEM_HEADER, "--items")
    _refuse_if_edited(models, _MODEL_HEADER, "--models")
    records = ((name, row, row.source.record) for name, row in collected.models.items())
    runs = ([name, r.recipe.model, r.labels.prompt, row.track, r.date, row.run] for name, row, r in records)
    strata = ([item, about["stratum"] or ""] for item, about in collected.items.items())
    contents = {
        path: matrix_csv(collected.whole),
        items: to_csv([_ITEM_HEADER, *strata]),
        models: to_csv([_MODEL_HEADER, *runs]),
    }
    files.write_all(contents)
    return list(contents)


def as_blocks(collected: Collected) -> list[Block]:
    rows = [[row.source.record.recipe.model, row.track, row.run] for row in collected.models.values()]
    table = Table([words.MODEL(), words.TRACK(), words.RUN()], rows)
    return [*paragraphs.opening(collected.whole, collected.settings), table]


def _refuse_if_edited(path: Path, header: Sequence[str], option: str) -> None:
    """Refuse to overwrite a table to which the user has added a column, such as families or topics."""
    if path.is_file() and files.read_bytes(path).splitlines()[:1] != [",".join(header).encode()]:
        raise InputError(
            worded(
                "this file has been edited, and would be overwritten. "
                f"Rename it, and pass it as {option} FILE.",
                f"该文件已被编辑过，继续会覆盖它。请为它改名，并以 {option} FILE 传入。",
            ),
            files.shown(path),
        )
