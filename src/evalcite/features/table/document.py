"""A table as a document, which any writer can write."""

from evalcite.features.audit import silencing
from evalcite.features.show.words import INTERVAL, VALUE
from evalcite.features.table import view, words
from evalcite.features.table.result import Table
from evalcite.output.blocks import Document
from evalcite.output.figures import MACRO
from evalcite.vcs.tree import WorkTree


def document(table: Table, workspace: WorkTree) -> Document:
    project, runs = silencing.current_project(workspace), [figure.entry.run for figure in table.wholes]
    outdated = {run.id: fields for run in runs if (fields := silencing.outdated(run, project))}
    claims = [claim for linked in table.claims.values() for claim in linked]
    return Document(
        view.title(table),
        view.cited(table, outdated),
        silences=silencing.homonyms(runs, project.track_aliases, _headings(table)),
        silences_for=silencing.stated(claims, outdated),
    )


def labels(table: Table) -> list[str]:
    """What heads its rows and columns."""
    entries = [figure.entry for figure in table.wholes]
    columns = {name for row in table.rows.values() for name in row.columns}
    return [
        *_ours(),
        *columns,
        *{text for entry in entries for text in (entry.name, entry.model, entry.prompt)},
    ]


def _headings(table: Table) -> dict[str, list[str]]:
    """For `silencing.homonyms`. A row that names its own track and model leaves no doubt of either."""
    found = {"wrong-metric": labels(table)}
    if table.by == "kind":
        cells = ((name, kind, cell) for name, row in table.rows.items() for kind, cell in row.columns.items())
        others = {
            text for name, kind, cell in cells for text in (name, kind) if cell.track not in (name, kind)
        }
        found["wrong-track"] = [*_ours(), view.title(table), *others]
    return found


def _ours() -> list[str]:
    return [
        phrase()
        for phrase in (words.TRACK, words.MODEL, words.POOLED, words.BACKGROUND, MACRO, VALUE, INTERVAL)
    ]
