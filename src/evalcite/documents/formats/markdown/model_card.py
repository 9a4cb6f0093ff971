"""The results that a model card lists in its front matter, under `model-index`."""

from collections.abc import Iterator

from evalcite.documents.blocks import DataTable, TableCell
from evalcite.files import yaml12
from evalcite.files.yaml12 import Map

COLUMNS = ("Model", "Dataset", "Metric", "Value")


def results_table(front_matter: str) -> list[DataTable]:
    """One table, or none if the card lists no result."""
    if "model-index" not in front_matter:
        return []
    card = yaml12.load_mapping(f"\n{front_matter}".encode(), "")
    rows = [
        [_cell(model, "name"), _dataset(result), _cell(metric, "name", "type"), _cell(metric, "value")]
        for model in _maps(card, "model-index")
        for result in _maps(model, "results")
        for metric in _maps(result, "metrics")
    ]
    header = [TableCell(name, True, line=card.place("model-index").line or 1) for name in COLUMNS]
    return [DataTable([header, *rows])] if rows else []


def _maps(parent: Map, key: str) -> Iterator[Map]:
    return (entry for entry, _ in parent.entries(key) if isinstance(entry, Map))


def _dataset(result: Map) -> TableCell:
    """With its configuration and split, which tell one result from the next."""
    dataset = next(_maps(result, "dataset"), Map(result.start))
    name, part = _cell(dataset, "name", "type"), _cell(dataset, "config", "split").text
    return TableCell(f"{name.text} ({part})" if part else name.text, line=name.line)


def _cell(mapping: Map, *keys: str) -> TableCell:
    """The values of the keys, without repeats."""
    given = [key for key in keys if isinstance(mapping.get(key), str | int | float)]
    texts = {str(mapping[key]).casefold(): getattr(mapping[key], "text", str(mapping[key])) for key in given}
    return TableCell(", ".join(texts.values()), line=mapping.place(given[0] if given else "").line or 1)
