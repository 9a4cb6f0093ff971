"""Keep an import's replies beside its run, as a native run's are kept, and out of git."""

import hashlib
import logging

from evalcite import files
from evalcite.core.identity import digest
from evalcite.core.language import worded
from evalcite.core.run import Run
from evalcite.execution.labelling import replies
from evalcite.execution.labelling.attach import with_labels
from evalcite.execution.plan import Plan
from evalcite.execution.responses import (
    RESPONSES,
    Attempt,
    Key,
    Responses,
    calls_behind,
    responses_path,
    stored_header,
)
from evalcite.importers.batch import Batch
from evalcite.importers.build import CODE
from evalcite.importers.names import clean
from evalcite.project.layout import EARLIER_IMPORTS
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

_IGNORED = f"/{RESPONSES}".encode()


def responses_of(batch: Batch, run: Run) -> Responses:
    return Responses(Plan(CODE, calls_behind(run) or ""), run.record.time, {}, _attempts(batch, run))


def replies_hash(batch: Batch, run: Run) -> str:
    """It ties the replies to the record, since other replies may get the same scores. Empty without any."""
    attempts, hasher = _attempts(batch, run), hashlib.sha256()
    for key in sorted(attempts):
        hasher.update(attempts[key].encode(key))
    return hasher.hexdigest() if attempts else ""


def _attempts(batch: Batch, run: Run) -> dict[Key, Attempt]:
    cases = {row.case for row in run.rows}
    return {
        Key(case, item.repeat, 0): Attempt(item.response)
        for item in batch.items
        if item.response and (case := clean(item.case)) in cases
    }


def labelled(tree: WorkTree, batch: Batch, run: Run) -> Run:
    return with_labels(tree, run, lambda: replies.of_import(run, responses_of(batch, run)))


def keep_responses(tree: WorkTree, batch: Batch, run: Run) -> None:
    """The replies of an earlier import are set aside, even if this one has none."""
    track, responses = run.record.labels.track, responses_of(batch, run)
    path, earlier = tree.root / responses_path(track), stored_header(tree, track)
    is_imports = bool(earlier and earlier.plan.code == CODE)
    if earlier and is_imports and path.exists() and earlier.plan.calls != responses.plan.calls:
        aside = files.work_folder(tree.root, EARLIER_IMPORTS) / f"{digest(earlier.plan.calls)}.jsonl"
        files.write(aside, files.read_bytes(path))
    if path.exists() and not is_imports:
        if responses.attempts:
            log.warning(
                worded(
                    "the replies are not kept, as %s is not an import's. Move it.",
                    "%s 不是导入时生成的，因此未保存回复。请把它移走。",
                ),
                files.shown(path),
            )
    elif responses.attempts:
        ignore = path.with_name(".gitignore")
        lines = files.read_bytes(ignore).splitlines() if ignore.exists() else []
        if _IGNORED not in lines:
            files.write(ignore, b"\n".join([*lines, _IGNORED, b""]))
        files.write(path, responses.encode())
    else:
        files.remove(path)
