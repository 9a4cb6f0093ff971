"""`cite`: make a citation, keep its runs, and put its footnote into a document."""

import dataclasses
import logging
import os
from collections.abc import Sequence
from pathlib import Path

from evalcite import files
from evalcite.core.errors import InputError, RefusedError
from evalcite.core.language import speaking, worded
from evalcite.core.names import listing, suggestion
from evalcite.core.rule import check_varied
from evalcite.core.run import Run
from evalcite.features.cite import result, words
from evalcite.features.cite.citation import cite_change, cite_figure
from evalcite.features.cite.into import addition, check_place
from evalcite.features.cite.keep import keep_and_say
from evalcite.features.cite.markup import written
from evalcite.features.cite.subject import Subject
from evalcite.features.claims.citation import cite_claim
from evalcite.features.show.remarks import unrecorded
from evalcite.features.status.view import cautions
from evalcite.output.citation import Citation
from evalcite.runs.plain import unstaged
from evalcite.runs.plain.roles import Roles
from evalcite.runs.sides import command_for, resolve
from evalcite.vcs.tree import WORKSPACE, WorkTree

log = logging.getLogger(__name__)


def cite(
    tree: WorkTree,
    track: str | None = None,
    metric: str | None = None,
    *,
    at: str = WORKSPACE,
    stratum: str | None = None,
    given: str | None = None,
    case: str | None = None,
    macro: bool = False,
    base: str | None = None,
    vary: Sequence[str] = (),
    align: bool = False,
    shared: bool = False,
    percent: bool = False,
    claim: str | None = None,
    into: str | os.PathLike[str] | None = None,
    after: str | None = None,
    replace: str | None = None,
    format_: str | None = None,
    lang: str | None = None,
) -> result.Citation:
    """A figure, with `base` a difference, or with `claim` somebody else's number."""
    if align and base is None:
        raise InputError(
            worded(
                "--align measures a base on the same suite, so it needs --base.",
                "--align 用于在同一测试集上测量基线，因此需要 --base。",
            )
        )
    if shared and base is None:
        raise InputError(
            worded(
                "--shared chooses the cases that a base has too, so it needs --base.",
                "--shared 选取的是与基线共有的用例，因此需要 --base。",
            )
        )
    aligned: Sequence[Run] = ()
    path = None if into is None else Path(into)
    check_place(path, after, replace)
    with speaking(lang):
        if claim is not None:
            if track or stratum or given or case or macro or base or vary or percent:
                raise InputError(
                    worded(
                        "a claim is cited as its source gives it. With --claim, give only --at or --into.",
                        "声明按其来源的原样引用。使用 --claim 时，只能再给出 --at 或 --into。",
                    )
                )
            citation = _claim(tree, claim, at)
        elif not (track and metric):
            raise InputError(
                worded(
                    "name a track and a metric, as in `evalcite cite offline pass`, or give --claim.",
                    "请指定轨道和指标，如 `evalcite cite offline pass`，或给出 --claim。",
                )
            )
        elif base is not None:
            if given or case:
                raise InputError(
                    worded(
                        "a difference is over a track or a stratum. Drop --base, or --given and --case.",
                        "差值只针对整条轨道或某个分层。请去掉 --base，或去掉 --given 和 --case。",
                    )
                )
            head = _run(tree, at, track, metric, paired=True)
            if align:
                Subject(metric, stratum).figure(head)  # A mistyped name should cost no calls.
                aligned = _aligned(tree, base, at, track, vary, shared)
            runs = aligned[-2:] or (_run(tree, base, track, metric, paired=True, as_base=True), head)
            check_varied(vary, [run.record for run in runs if run.record.pipeline])
            citation = cite_change(
                runs[0],
                runs[1],
                metric,
                stratum=stratum,
                macro=macro,
                vary=vary,
                shared=shared,
                percent=percent,
            )
        elif vary:
            raise InputError(
                worded(
                    "--vary declares how two runs differ, so it needs --base.",
                    "--vary 用于声明两次运行的不同之处，因此需要 --base。",
                )
            )
        elif given == metric:
            raise InputError(
                worded(
                    f"every case that passed `{given}` passes it. Give --given another metric.",
                    f"通过了 `{given}` 的用例当然都通过它。请为 --given 另选一个指标。",
                )
            )
        else:
            run = _run(tree, at, track, metric)
            citation = cite_figure(
                run, metric, stratum=stratum, given=given, case=case, macro=macro, percent=percent
            )
    if path:
        cited, content, remarks = addition(citation, path, format_, after, replace)
    else:
        cited, content, remarks = written(citation, format_ or "markdown"), None, []
    kept = keep_and_say(tree, aligned or citation.runs, is_plain_figure=not (base or macro))
    if path and content:
        files.write(path, content)
    staged = [run for run in citation.runs[-1:] if not unstaged.is_of_a_file(run.record)]
    for warning in unrecorded(staged, Roles(tree).provenance):
        log.warning("%s", warning)
    for remark in remarks:
        log.info("%s", remark)
    return result.Citation(*cited, kept)


def _run(
    tree: WorkTree, at: str, track: str, metric: str, *, paired: bool = False, as_base: bool = False
) -> Run:
    """A base may name another track. A stale result is refused: its tree did not produce it."""
    side = resolve(tree, at)
    name = side.track if as_base and side.track else track
    side = side.only(name)
    is_track = name in side.results or name in side.plain
    if side.tree and not is_track and (figures := unstaged.figures_in(side.tree, name)) is not None:
        if metric not in figures:
            raise InputError(
                worded(
                    f"it has no figure `{metric}`. {suggestion(metric, figures)}",
                    f"其中没有数字 `{metric}`。{suggestion(metric, figures)}",
                ),
                name,
            )
        return unstaged.run_of(name, {metric: figures[metric]})
    run, result = side.run(name), side.result(name)
    if metric in result.skipped:
        raise InputError(
            worded(
                f"`{metric}` is not a finite number in {side.name}, so there is no figure. "
                "Have the evaluation write a number there, or cite another key.",
                f"`{metric}` 在 {side.name} 中不是有限的数，因此没有可引用的数字。"
                "请让评测在那里写入数字，或引用其他键。",
            ),
            name,
        )
    if result.state == "stale":
        message = worded(
            f"`{name}` is stale in {side.name}: its {listing(result.changed, 12)} changed after the run.",
            f"`{name}` 在 {side.name} 中已过时：它的 {listing(result.changed, 12)} 在运行之后发生了变化。",
        )
        if not (result.is_usable and side.name != WORKSPACE):
            refresh = (
                worded(f"Run `{command_for(result)}`, or cite", f"请运行 `{command_for(result)}`，或")
                if side.name == WORKSPACE
                else worded("Cite", "请")
            )
            option = "--base" if as_base else "--at"
            raise RefusedError(
                worded(
                    f"{message} {refresh} the earlier run by its id: {option} {run.id}",
                    f"{message}{refresh}按 id 引用先前的运行：{option} {run.id}",
                )
            )
        log.warning("%s", message)
    for caution in cautions([dataclasses.replace(result, skipped=())]):
        log.warning("%s", caution.text)
    return side.with_world(run) if paired else run


def _aligned(
    tree: WorkTree, base: str, at: str, track: str, vary: Sequence[str], shared: bool
) -> Sequence[Run]:
    from evalcite.features.cite.aligned import aligned_runs

    head = resolve(tree, at)
    return aligned_runs(
        resolve(tree, base), head if head.track else resolve(tree, f"{at}:{track}"), vary, shared
    )


def _claim(tree: WorkTree, name: str, at: str) -> Citation:
    from evalcite.features.claims import ledger

    claim = ledger.read(resolve(tree, at).tree or tree if at != WORKSPACE else tree).require(name)
    if claim.changed and claim.alert:
        raise RefusedError(
            worded(
                f"the last check of `{name}` found {claim.alert.status}, so the source no longer bears it "
                f"out. Review it, and run `evalcite claim accept {name}`.",
                f"`{name}` 上次检查的结果是 {claim.alert.status}，来源已不再支持它。"
                f"请复查后运行 `evalcite claim accept {name}`。",
            )
        )
    if claim.expired():
        log.warning(
            worded(
                "`%s` expired after %s. `evalcite claim accept` renews it.",
                "`%s` 的有效期已于 %s 结束。可用 `evalcite claim accept` 续期。",
            ),
            name,
            claim.expires,
        )
    if claim.essential:
        log.info(words.ESSENTIAL(qualifiers="; ".join(claim.essential)))
    return cite_claim(claim)
