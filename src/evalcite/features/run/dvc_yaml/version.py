"""dvc.yaml has no format, so a stage that an older evalcite lacks names the version that it needs."""

import re

from evalcite.core.errors import InputError
from evalcite.core.language import worded

NEEDS = "0.2.0"
"""The last release that changed the stages. A later one is asked for only by stages that this cannot run."""


def require(version: str) -> None:
    if _numbers(version) > _numbers(NEEDS):
        raise InputError(
            worded(
                f"this stage needs evalcite {version} or later. Upgrade evalcite.",
                f"该阶段需要 evalcite {version} 或更高版本。请升级 evalcite。",
            )
        )


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]{1,9}", version)]
