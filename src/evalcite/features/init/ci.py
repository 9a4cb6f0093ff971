"""CI workflows. They go at the top of the repository, and each project in it gets its own."""

import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import PurePosixPath

from evalcite.core.errors import InputError
from evalcite.core.identity import digest, short
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.features.init import content, gitlab

SERVICES = ("github", "gitlab")

_NIGHTLY = "evalcite-live.yml"
_SLUG = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_TITLE = re.compile(r"(?m)^name: .*")
_CONCURRENCY = re.compile(r"(?m)^concurrency: [\w-]+$")
_CHOICE = re.compile(r"(?ms)^# IF GATE\n(.*?)^(?:# ELSE\n(.*?)^)?# END\n")
_STEP = re.compile(r"(?m)^( *)# STEP (\S+)\n")


@dataclass(frozen=True)
class Needs:
    """What the workflows have to know of a project."""

    folder: str = ""
    has_tracks: bool = True
    has_gate: bool = True
    """False where there are only documents to check, and `gate` would find no track."""
    has_lfs: bool = False
    has_submodules: bool = False
    gitlab_stage: str = "test"
    in_merge_requests: bool = True
    """Whether GitLab runs the jobs in merge request pipelines, and not in branch pipelines."""


def check(service: str, folder: str = "") -> None:
    if service not in SERVICES:
        hint = suggestion(service, SERVICES)
        raise InputError(
            worded(
                f"there are no workflows for `{service}`. {hint}", f"没有适用于 `{service}` 的工作流。{hint}"
            )
        )
    if "$" in folder or "`" in folder or not folder.isprintable():
        raise InputError(
            worded(
                f"CI would not read the folder name `{folder}` as it is. "
                "Rename it without `$`, backticks and control characters.",
                f"CI 无法按原样读取目录名 `{folder}`。请改名，去掉 `$`、反引号和控制字符。",
            )
        )


def workflows(service: str, needs: Needs) -> dict[str, str]:
    """Each file by its path from the repository's top."""
    name = _short_name(needs.folder)
    values = {
        "PROJECT": _in_quotes(needs.folder or "."),
        "SUFFIX": name and f"-{name}",
        "LFS": json.dumps(needs.has_lfs),
        "SUBMODULES": "recursive" if needs.has_submodules else "false",
        "SUBMODULE_STRATEGY": "recursive" if needs.has_submodules else "none",
        "STAGE": _in_quotes(needs.gitlab_stage),
        "WHEN": gitlab.IN_MERGE_REQUESTS if needs.in_merge_requests else gitlab.IN_BRANCHES,
        "IN_MERGE_REQUESTS": gitlab.IN_MERGE_REQUESTS,
        "IN_BRANCHES": gitlab.IN_BRANCHES,
    }
    found = {}
    for path, text in content.folder(service).items():
        if path.endswith(_NIGHTLY) and not needs.has_tracks:
            continue
        text = _CHOICE.sub(r"\1" if needs.has_gate else r"\2", text)
        if name:
            # The dot keeps a project named `claims` clear of the top project's evalcite-claims.yml.
            path = str(PurePosixPath(path).with_suffix(f".{name}.yml"))
            text = _CONCURRENCY.sub(r"\g<0>__SUFFIX__", _TITLE.sub(rf"\g<0> ({name})", text))
        found[path] = re.sub(f"__({'|'.join(values)})__", lambda match: values[match[1]], _with_steps(text))
    return found


def _with_steps(text: str) -> str:
    """The services share their scripts. A line `# STEP name` stands for the one in templates/steps/."""
    return _STEP.sub(lambda line: textwrap.indent(_with_steps(content.step(line[2])), line[1]), text)


def _short_name(folder: str) -> str:
    """A name for the folder that suits a file and a job, and that no other folder gets."""
    if not folder or (_SLUG.fullmatch(folder) and len(folder) <= 40):
        return folder
    words = "-".join(_SLUG.findall(folder.lower()))[-30:].strip("-")
    return f"{words}-{short(digest(folder))}".lstrip("-")


def _in_quotes(text: str) -> str:
    """The text escaped for a placeholder between YAML's double quotes, which escape as JSON does."""
    return json.dumps(text, ensure_ascii=False)[1:-1]
