"""Arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli.help import Help
from evalcite.core.errors import InputError
from evalcite.core.language import choose, worded, write_for_programs
from evalcite.files import explained
from evalcite.project.layout import find_root
from evalcite.vcs.tree import WorkTree

SIDE_HELP = Help(
    "A git revision, a run id or `workspace`, optionally followed by :TRACK.",
    "git 版本、运行 id 或 `workspace`，后面可加 :TRACK。",
)

Json = Annotated[
    bool, typer.Option("--json", help=Help("Print JSON.", "输出 JSON。"), callback=write_for_programs)
]
Md = Annotated[bool, typer.Option("--md", help=Help("Print a pull request comment.", "输出拉取请求的评论。"))]
OnlyTrack = Annotated[
    str | None, typer.Option("--track", metavar="TRACK", help=Help("Only this track.", "只看这条轨道。"))
]
Lang = Annotated[
    str | None,
    typer.Option(
        "--lang",
        metavar="en|zh",
        help=Help(
            "The language of reports, messages and help. Default: $EVALCITE_LANG, else en.",
            "报告、消息和帮助的语言。默认：$EVALCITE_LANG，否则为 en。",
        ),
        callback=choose,
    ),
]
"""Declaring it is enough: its callback sets the language for the rest of the command."""
Side = Annotated[str, typer.Argument(metavar="SIDE", help=SIDE_HELP)]
Pull = Annotated[
    bool,
    typer.Option(
        "--pull",
        help=Help(
            "Fetch the metrics files or replies that it needs from DVC's remote.",
            "从 DVC 远端取回所需的指标文件或回复。",
        ),
    ),
]


OneCase = Annotated[
    str | None,
    typer.Option(
        "--case",
        metavar="ID",
        help=Help(
            "Show this case: its question, replies and assertions.", "显示这条用例的问题、回复和断言。"
        ),
    ),
]
Replies = Annotated[
    bool,
    typer.Option(
        "--replies",
        help=Help(
            "With --md: quote the replies to a few cases that broke. They may be private.",
            "与 --md 同用：引用几条新失败用例的回复。回复可能含有隐私。",
        ),
    ),
]
Align = Annotated[
    bool,
    typer.Option(
        "--align",
        help=Help(
            "With --base: run its code on this suite and setup, and keep that run.",
            "与 --base 同用：用当前的测试集和设置运行它的代码，并保留这次运行。",
        ),
    ),
]

Shared = Annotated[
    bool,
    typer.Option(
        "--shared",
        help=Help(
            "Where only the cases differ, compare on those that both runs have unchanged.",
            "若只有用例不同，则在两次运行共有且未修改的用例上比较。",
        ),
    ),
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FIELD", help=Help("Measure the effect of this setup field.", "衡量该设置字段的效果。")
    ),
]
Stratum = Annotated[
    str | None, typer.Option(metavar="NAME", help=Help("Only this stratum.", "只取这个分层。"))
]
Fragment = Annotated[
    bool,
    typer.Option(
        "--fragment",
        help=Help(
            "LaTeX to \\input, and no whole document.", "生成供 \\input 使用的 LaTeX 片段，而不是完整文档。"
        ),
    ),
]


class Format(StrEnum):
    text = "text"
    github = "github"


FindingsFormat = Annotated[
    Format, typer.Option("--format", help=Help("`github` prints annotations.", "`github` 输出 GitHub 注解。"))
]


def workspace(pull: bool = False) -> WorkTree:
    """The project that the command was run in."""
    with explained(worded("the current folder", "当前目录"), "open"):
        return WorkTree(find_root(Path.cwd()), pulls=pull)


def fields(vary: list[str] | None) -> list[str]:
    """--vary may be repeated, or given a list with commas."""
    return [field.strip() for given in vary or () for field in given.split(",")]


def replies_need_md(replies: bool, md: bool) -> None:
    if replies and not md:
        raise InputError(
            worded(
                "--replies is for a comment. Add --md, or read one case with `evalcite diff --case ID`.",
                "--replies 只用于评论。请加上 --md，或用 `evalcite diff --case ID` 查看一条用例。",
            )
        )


def one_format(md: bool, json: bool) -> None:
    if md and json:
        raise InputError(
            worded(
                "--md and --json are two forms of one report. Give one of them.",
                "--md 和 --json 是同一份报告的两种形式。请只指定一个。",
            )
        )
