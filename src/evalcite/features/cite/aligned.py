"""The two runs whose difference `cite --align` gives."""

import logging
from collections.abc import Sequence

from evalcite.core.errors import RefusedError
from evalcite.core.escape import shell
from evalcite.core.run import Run
from evalcite.features.cite import words
from evalcite.features.diff import remedy_view
from evalcite.features.diff.diff import diff
from evalcite.features.diff.words import ONE_RUN, SAME_RESPONSES
from evalcite.output.blocks import Command, Text
from evalcite.output.lines import as_text
from evalcite.runs.sides import Side

log = logging.getLogger(__name__)


def aligned_runs(base: Side, head: Side, vary: Sequence[str], shared: bool) -> list[Run]:
    """As `TrackDiff.runs`: the last two give the effect of the code. Empty if there is nothing to align."""
    compared = diff(base, head, vary=vary, align=True, shared=shared)
    name, found = next(iter(compared.tracks.items()))
    if found.unaligned or found.not_measured_again:
        lines = [
            f"{block.lead} {block.command}" if isinstance(block, Command) else as_text(block.text)
            for block in remedy_view.blocks(name, found, compared)
            if isinstance(block, Command | Text)
        ]
        why = words.UNALIGNED(track=name, base=base.name) if found.unaligned else SAME_RESPONSES()
        raise RefusedError(" ".join([why, *lines]))
    if not found.aligned:
        return []
    if found.is_one_run:
        log.warning("%s", ONE_RUN())
    elif setup := found.setup:
        fields, options = ", ".join(setup.differing), remedy_view.varying(setup.differing)
        if found.runs[-2] is found.runs[-1]:
            raise RefusedError(words.ONLY_SETUP(fields=fields, options=shell(options)))
        options = ["--base", setup.base.id, "--at", setup.head.id, *options]
        log.warning("%s", words.CODE_ALONE(fields=fields, options=shell(options)))
    return found.runs
