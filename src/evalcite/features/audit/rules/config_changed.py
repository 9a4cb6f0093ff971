"""A figure should be reviewed once its track's recipe has changed."""

from collections.abc import Iterator

from evalcite.core.language import COMMA, Phrase
from evalcite.core.rule import DATASET
from evalcite.documents.findings import Flaw
from evalcite.features.audit.rules.page import Page, flaw, rule

_CHANGED = Phrase(
    "the {track} track's {fields} changed since run {run}. Please review.",
    "运行 {run} 之后，{track} 轨道的 {fields} 已变更，请复核。",
)
_GONE = Phrase(
    "the project no longer has a track {track}. Please review.", "项目中已没有 {track} 轨道，请复核。"
)


@rule("config-changed", "warning")
def check(page: Page) -> Iterator[Flaw]:
    for _, quote, measured, project in page.measured():
        if (run := measured.run).record.aligned is not None:  # Its footnote says that it is not today's.
            continue
        fields, shared = project.changes_since(run.record), measured.subject.shared
        if fields and shared and DATASET not in (project.changes_since(shared.other_than(run).record) or ()):
            fields = [name for name in fields if name != DATASET]  # Its cases are all among today's.
        if fields is None:
            yield flaw(quote, _GONE(track=measured.track))
        elif fields:
            yield flaw(quote, _CHANGED(track=measured.track, fields=COMMA().join(fields), run=run.id))
