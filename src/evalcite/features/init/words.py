"""The words of `init`."""

from evalcite.core.language import Phrase

CREATED = Phrase("created", "新建")
EXTENDED = Phrase("extended", "追加")
NOTHING_TO_DO = Phrase("The project is already set up.", "项目已经设置好了。")
NO_GATE_JOB = Phrase(
    "{path} has no gate job, and there is now something to gate. Delete it, and run this again.",
    "{path} 中没有门禁作业，而现在已有可设门禁的轨道。请删除该文件后重新运行本命令。",
)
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
PRIVATE_ADDRESS = Phrase(
    "CI installs evalcite from {address}, which a hosted runner cannot reach, or has no key for. Give the "
    "job that access, or name an https address in {path}. A token can stand there as ${{NAME}}.",
    "CI 将从 {address} 安装 evalcite，但托管的运行器无法访问它，或没有它的密钥。"
    "请为作业开通访问权限，或在 {path} 中改用 https 地址。令牌可以写成 ${{NAME}}。",
)
PUBLIC_ADDRESS = Phrase(
    "CI installs evalcite from {address}. If that needs a login, write https://USER:${{NAME}}@HOST there, "
    "and give the job a token as NAME.",
    "CI 将从 {address} 安装 evalcite。如需登录，请把地址写成 https://USER:${{NAME}}@HOST，"
    "并以 NAME 为作业提供令牌。",
)
IN_BRANCH_PIPELINES = Phrase(
    "Your jobs seem to run in branch pipelines, so evalcite's run there too, and yours still block a merge. "
    "If you use merge request pipelines, change the rule in {path}.",
    "你的作业看来在分支流水线中运行，因此 evalcite 的作业也在其中运行，你的作业仍能阻止合并。"
    "如果你使用合并请求流水线，请修改 {path} 中的规则。",
)
TO_JUDGE = Phrase(
    "To judge by a rubric, edit it to suit your cases, and add this under `metrics` in {path}. Write the "
    "metrics that are there in the same way, each on a line of its own, as `- pass`:",
    "如需按评分细则评判，请先根据你的用例修改细则，再把以下内容加入 {path} 的 `metrics`。"
    "原有的指标也请照此每行写一个，如 `- pass`：",
)
DVC_IGNORED = Phrase(
    "git ignores .dvc/, which every clone needs. Take it out of .gitignore, and try again.",
    "git 忽略了 .dvc/，而每个克隆都需要它。请把它从 .gitignore 中去掉后重试。",
)
