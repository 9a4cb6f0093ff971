"""What to tell someone who lacks a Python package."""

import os

from evalcite.core.language import worded


def how_to_install(extra: str | None = None) -> str:
    """For one of evalcite's extras, or else for a package that the message has named."""
    if os.environ.get("PRE_COMMIT"):
        what = f'`".[{extra}]"`' if extra else ""
        return worded(
            f"pre-commit gives the hook an environment of its own. Add {what or 'the package'} to "
            "the hook's `additional_dependencies` in .pre-commit-config.yaml.",
            f"pre-commit 在独立的环境中运行钩子。请在 .pre-commit-config.yaml 中，"
            f"向该钩子的 `additional_dependencies` 加入 {what or 'Python 软件包的名称'}。",
        )
    if extra:
        return worded(
            f"Run `pip install 'evalcite[{extra}]'`.", f"请运行 `pip install 'evalcite[{extra}]'`。"
        )
    return worded(
        "Install the package where evalcite is installed, or correct the import.",
        "请把该软件包安装到 evalcite 所在的环境，或改正导入语句。",
    )
