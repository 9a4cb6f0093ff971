"""A figure should be reviewed once its track's recipe has changed."""

from collections.abc import Iterator

from evalcite.core.language import COMMA, Phrase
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
        if (fields := project.changes_since(run.record)) is None:
            yield flaw(quote, _GONE(track=measured.track))
        elif fields:
            yield flaw(quote, _CHANGED(track=measured.track, fields=COMMA().join(fields), run=run.id))
