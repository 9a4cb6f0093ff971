"""`evalcite view`."""

from contextlib import suppress
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Lang, Side, workspace
from evalcite.vcs.tree import WORKSPACE

_PORT = Help(
    "Default: 7150, or any free one if that is taken. 0 is any free one.",
    "默认为 7150，被占用时任选空闲端口。0 表示任选空闲端口。",
)


@in_chinese(
    """在浏览器中阅读运行、比较回复并标注。

    只监听 127.0.0.1，不调用模型，除标注和引用所保留的运行外不写任何文件。按 Ctrl-C 结束。
    """
)
def command(
    side: Side = WORKSPACE,
    port: Annotated[int | None, typer.Option(metavar="N", min=0, max=65535, help=_PORT)] = None,
    no_open: Annotated[
        bool, typer.Option("--no-open", help=Help("Do not open a browser.", "不打开浏览器。"))
    ] = False,
    lang: Lang = None,
) -> None:
    """Read runs, compare replies and label them in a browser.

    It listens on 127.0.0.1 only, calls no model, and writes only labels and the runs that citations keep.
    Ctrl-C ends it.

    Example: evalcite view main:offline
    """
    from evalcite.features.view import words
    from evalcite.features.view.server import Viewer

    with Viewer(workspace().root, side, port) as viewer, suppress(KeyboardInterrupt):
        output.write(viewer.url)
        output.tell(words.SERVING())
        if not no_open:
            viewer.open()
        viewer.wait()
