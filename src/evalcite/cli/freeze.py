"""`evalcite freeze`."""

from evalcite.cli import next_steps, output
from evalcite.cli.help import in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.features.run.freeze import as_blocks, freeze_suite


@in_chinese(
    """校验测试集并生成指纹。

    所有问题一次报出，并注明文件和行号。
    """
)
def command(json: Json = False, lang: Lang = None) -> None:
    """Validate and fingerprint the suite.

    Every problem is reported at once, with its file and line.

    Example: evalcite freeze --json
    """
    tree = workspace()
    output.print_result(freeze_suite(tree), as_blocks, json=json, then=next_steps.to_run(tree))
