"""`evalcite run`: bring dvc.yaml in step with the tracks, and walk their stages until all are sound."""

import logging
from collections.abc import Collection, Sequence
from contextlib import ExitStack

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.features.run.checks import StageChecks
from evalcite.features.run.dvc_yaml.rewrite import rewritten_pipelines
from evalcite.features.run.merges import clear_conflicts
from evalcite.features.run.rollback import rolling_back
from evalcite.features.run.stages import busy_message
from evalcite.features.run.track_inputs import PIPELINES, TrackInputs, hash_file, section_of
from evalcite.features.run.walker import Walker
from evalcite.features.run.words import STAGES_REWRITTEN
from evalcite.project.layout import PARAMS, PROMPTS, SUITE_FILE
from evalcite.project.params import params_document
from evalcite.project.params.read import read_params
from evalcite.project.params.track import Track
from evalcite.runs.plain.find import plain_results
from evalcite.runs.plain.roles import Roles
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

_MOST_WALKS = 3
"""A run may show that the system reads another stage's output. That is then made, and the track checked."""


def chosen_tracks(tree: WorkTree, names: Sequence[str]) -> list[Track]:
    """The named tracks, or else all that are not live."""
    if tree.read(SUITE_FILE) is None:
        if plain_results(tree, Roles(tree), as_recorded=True):
            raise InputError(
                worded(
                    f"there is no {SUITE_FILE}, and this project's metrics come from its own pipeline. "
                    "Run `dvc repro`, then `evalcite show`.",
                    f"没有 {SUITE_FILE}，该项目的指标来自它自己的流水线。"
                    "请运行 `dvc repro`，再运行 `evalcite show`。",
                )
            )
        raise InputError(
            worded(
                f"there is no {SUITE_FILE} here or above. Run `evalcite init`, or go to your project.",
                f"当前目录及上级目录中都没有 {SUITE_FILE}。请运行 `evalcite init`，或进入你的项目目录。",
            )
        )
    params = read_params(tree)
    tracks = list({track.name: track for name in names for track in params.named(name)}.values())
    if not (tracks := tracks or [track for track in params.tracks.values() if not track.live]):
        advice = (
            worded(
                f"Name a live one: {', '.join(params.tracks)}.",
                f"请指定一条在线轨道：{', '.join(params.tracks)}。",
            )
            if params.tracks
            else worded("Add one.", "请添加一条。")
        )
        raise InputError(
            worded(f"there is no track under `tracks`. {advice}", f"`tracks` 下没有任何轨道。{advice}"),
            PARAMS,
        )
    return tracks


def reproduce(tree: WorkTree, names: Sequence[str] = (), *, force: bool = False) -> list[str]:
    """Bring tracks up to date, and return their names. `force` calls the system even if nothing changed."""
    tracks = chosen_tracks(tree, names)
    sections = {section_of(track) for track in tracks}
    for file in map(PIPELINES.__getitem__, sections):
        if tree.read(file) is None:
            raise InputError(
                worded(
                    f"there is no {file}. `evalcite init` writes it, and overwrites nothing.",
                    f"没有 {file}。`evalcite init` 会生成它，且不覆盖任何文件。",
                )
            )
    clear_conflicts(tree)
    _require_sections(tree)
    files.make_folder(tree.root / PROMPTS)  # DVC needs it, and git keeps no empty folder.
    names = [track.name for track in tracks]
    with ExitStack() as stack:
        for name in names:
            stack.enter_context(files.exclusive(tree.root, f"{name}.pipeline", busy_message(name)))
        checks = StageChecks(tree)
        hash_files = [
            hash_file(section, name) for section in sections for name in [*checks.inputs.params.tracks, ""]
        ]
        walker = Walker(tree, tracks, checks, stack.enter_context(rolling_back(tree, names, hash_files)))
        _update_stages(checks.inputs, sections)
        for _ in range(_MOST_WALKS):
            if not walker.walk(force):
                break
            if not _update_stages(walker.checks.inputs, sections) and all(map(walker.has_hashes, sections)):
                break
            force = False
    return names


def _require_sections(tree: WorkTree) -> None:
    """DVC reads every pipeline, and stops at one that loops over a key that is missing."""
    written = params_document(tree)
    for section, file in PIPELINES.items():
        if section not in written and f"foreach: ${{{section}}}".encode() in (tree.read(file) or b""):
            raise InputError(
                worded(
                    f"{file} loops over `{section}`, which is missing. Add the line `{section}: {{}}`.",
                    f"{file} 要遍历 `{section}`，但这里没有该键。请添加一行 `{section}: {{}}`。",
                ),
                PARAMS,
            )


def _update_stages(inputs: TrackInputs, sections: Collection[str]) -> bool:
    rewritten = rewritten_pipelines(inputs, sections)
    files.write_all({inputs.tree.root / file: data for file, data in rewritten.items()})
    for file in rewritten:
        log.info(STAGES_REWRITTEN(file=file))
    return bool(rewritten)
