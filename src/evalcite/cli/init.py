"""`evalcite init`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.features.init import content, words
from evalcite.features.init.init import init
from evalcite.features.init.requirements import REQUIREMENTS
from evalcite.output.blocks import Table, Text
from evalcite.project.layout import SUITE_FILE


@in_chinese(
    """在当前目录建立一个可运行的小项目。

    git 和 DVC 仓库不存在时会自动创建。不覆盖任何文件，也不提交。
    """
)
def command(
    ci: Annotated[
        str | None,
        typer.Option(metavar="github|gitlab", help=Help("Also write CI workflows.", "同时生成 CI 工作流。")),
    ] = None,
    rubric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=Help(
                "Also copy a judge's rubric: faithfulness, correctness or relevance.",
                "同时复制一份评分细则：faithfulness、correctness 或 relevance。",
            ),
        ),
    ] = None,
    no_starter: Annotated[
        bool,
        typer.Option(
            "--no-starter",
            help=Help(
                "With --ci: write only the jobs, as for a paper and its results.",
                "与 --ci 同用：只生成 CI 作业，适用于只有论文和结果文件的仓库。",
            ),
        ),
    ] = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Set up a small working project in this folder.

    The git and DVC repositories are created if they are absent. Nothing is overwritten or committed.

    Example: evalcite init --ci github --rubric faithfulness
    """
    done = init(Path.cwd().resolve(), ci, rubric or (), starter=not no_starter)
    if json:
        output.print_json(done)
        return
    rows = [[words.CREATED(), path] for path in done.created]
    rows += [[words.EXTENDED(), path] for path in done.extended]
    terminal = output.terminal()
    output.write(terminal.render([Table([], rows)]) or words.NOTHING_TO_DO())
    for path, text in done.by_hand.items():
        advice = words.TO_INSTALL if path == REQUIREMENTS else words.TO_ADD
        output.write(f"\n{terminal.render([Text(advice(path=path))])}\n\n{text}")
    if rubric:
        entries = "".join(map(content.judged_metric, rubric))
        output.write(f"\n{terminal.render([Text(words.TO_JUDGE(path=SUITE_FILE))])}\n\n{entries}")
    if done.own:
        output.name_next(["show"] if done.own == "tracks" else ["trace"])
    else:
        output.name_next(next_steps.to_run(workspace()))
