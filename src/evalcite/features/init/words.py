"""The words of `init`."""

from evalcite.core.language import Phrase

CREATED = Phrase("created", "新建")
EXTENDED = Phrase("extended", "追加")
NOTHING_TO_DO = Phrase("The project is already set up.", "项目已经设置好了。")
TO_ADD = Phrase(
    "{path} was left as it is. Add this, and rename any key that clashes:",
    "{path} 未作改动。请加入以下内容，如有键名冲突请改名：",
)
TO_INSTALL = Phrase(
    "CI installs from {path}, which does not yet say where evalcite comes from. It is not on PyPI, so its "
    "bare name must not stand there. Add its git URL, and the packages that your system needs:",
    "CI 按 {path} 安装依赖，但其中还没有 evalcite 的来源。它不在 PyPI 上，因此不能只写包名。"
    "请加入它的 git 地址，以及你的系统所需的软件包：",
)
NEXT = Phrase("Next:", "下一步：")
TO_JUDGE = Phrase(
    "To judge by a rubric, edit it to suit your cases, and add this under `metrics` in {path}:",
    "如需按评分细则评判，请先根据你的用例修改细则，再把以下内容加入 {path} 的 `metrics`：",
)
