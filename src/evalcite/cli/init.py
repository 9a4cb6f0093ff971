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
from evalcite.output.blocks import Command, Table, Text
from evalcite.project.layout import SUITE_FILE


@in_chinese(
    """在当前目录建立一个可运行的小项目。

    git 和 DVC 仓库不存在时会自动创建。不覆盖任何文件，也不提交。已有论文、DVC 流水线或导入结果的目录
    不会得到入门测试集，除非指定 --starter。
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
    starter: Annotated[
        bool,
        typer.Option(
            "--starter",
            help=Help(
                "Write the starter suite, whatever the folder has.", "无论目录中有什么，都生成入门测试集。"
            ),
        ),
    ] = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Set up a small working project in this folder.

    The git and DVC repositories are created if they are absent. Nothing is overwritten or committed. A
    folder that has a paper, a DVC pipeline or imported results gets no starter suite, unless you ask.

    Example: evalcite init --ci github --rubric faithfulness
    """
    done = init(Path.cwd().resolve(), ci, rubric or (), starter=starter)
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
        ways = [Command(words.NO_STARTER(found=words.OWN[done.own]()), "evalcite init --starter")]
        ways += [] if ci else [Command(words.TO_CHECK_IN_CI(), "evalcite init --ci github")]
        output.print_blocks(ways)
        output.name_next(next_steps.without_a_suite(done.own, workspace()))
    else:
        output.name_next(next_steps.to_run(workspace()))
