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
        silences=silencing.homonyms(runs, project.track_aliases, headings(table)),
        silences_for=silencing.stated(claims, outdated),
    )


def headings(table: Table) -> dict[str, list[str]]:
    """For `silencing.homonyms`. A row that names its own track and model leaves no doubt of either."""
    ours = [
        phrase()
        for phrase in (words.TRACK, words.MODEL, words.POOLED, words.BACKGROUND, MACRO, VALUE, INTERVAL)
    ]
    entries = [figure.entry for figure in table.wholes]
    columns = {name for row in table.rows.values() for name in row.columns}
    labels = {text for entry in entries for text in (entry.name, entry.model, entry.prompt)}
    found = {"wrong-metric": [*ours, *columns, *labels]}
    if table.by == "kind":
        rows = table.rows.items()
        cells = (
            (text, cell.track)
            for name, row in rows
            for kind, cell in row.columns.items()
            for text in (name, kind)
        )
        found["wrong-track"] = [*ours, view.title(table), *{text for text, track in cells if text != track}]
    return found
