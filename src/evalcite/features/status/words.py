"""The words of `status`."""

from evalcite.core.language import Phrase

STATES = {
    "fresh": Phrase("fresh", "最新"),
    "stale": Phrase("stale", "已过期"),
    "altered": Phrase("altered", "被改动"),
    "unverified": Phrase("unverified", "未核实"),
    "missing": Phrase("not pulled", "未拉取"),
}
CHANGED = Phrase("changed since the run: {fields}", "运行之后有变化：{fields}")
LAGS = Phrase("{reason} (a live track may lag)", "{reason}（在线轨道允许滞后）")
NOT_RUN = Phrase("not run yet", "尚未运行")
TO_REFRESH = Phrase("To bring it up to date:", "更新方法：")
CAUSES = Phrase("{fields} ({causes})", "{fields}（{causes}）")
TO_RESTORE = Phrase(
    "Import it again, or go back to the committed files:", "请重新导入，或恢复为已提交的文件："
)
CODE = Phrase("code", "代码")
DATA = Phrase("data", "数据")
UNFETCHED = Phrase("the file is in neither git nor the local cache", "该文件既不在 git 中，也不在本地缓存中")
TO_CORRECT = Phrase(
    "That is how the dependencies were sorted. To correct it, "
    "add `PATH evalcite=code` or `=data` to .gitattributes.",
    "以上是各依赖的归类。若有误，请在 .gitattributes 中加入 `路径 evalcite=code` 或 `=data`。",
)
UNDECLARED = Phrase(
    "No stage declares {files}. Which stage wrote such a file is not known, so its recipe is that of all "
    "the stages in dvc.lock when it last changed, and an edit by hand may go unseen.",
    "没有阶段声明 {files}。无法得知此类文件由哪个阶段写出，因此其配方取自它最后一次变化时 "
    "dvc.lock 中的全部阶段，手工修改也可能无法发现。",
)
NO_RECIPE = Phrase(
    "dvc.lock records no run behind {files}, so its data, code and command are not known.",
    "dvc.lock 中没有 {files} 背后的运行记录，因此其数据、代码和命令均未知。",
)
TO_DECLARE = Phrase(
    "To record how it is made, run `dvc repro` with it listed under the `metrics` of its stage.",
    "若要记录它的来历，请把它列入写出它的阶段的 `metrics`，再运行 `dvc repro`。",
)
UNCHECKED = Phrase("Could not be checked against dvc.lock: {paths}.", "无法与 dvc.lock 核对：{paths}。")
SKIPPED = Phrase(
    "{file}: not a finite number, and left out: {keys}.", "{file}：不是有限数值，未列入：{keys}。"
)
TO_MAKE = Phrase("It could not be pulled. To make it here:", "未能取回。如需在本地生成：")
TO_FETCH = Phrase("To get it:", "获取方法：")
