"""Settle a run's model, prompt, dataset and seed: from the flags, then the file, then the environment."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from evalcite.core import naming
from evalcite.core.errors import InputError
from evalcite.core.identity import content_hash, digest
from evalcite.core.language import worded
from evalcite.files import read_bytes
from evalcite.files.text import decode
from evalcite.importers.batch import Batch, Prompt
from evalcite.importers.names import as_label
from evalcite.vcs import lfs

log = logging.getLogger(__name__)

VARIABLES = {
    "model": "MODEL_VERSION",
    "prompt": "PROMPT_VERSION",
    "dataset": "DATASET_VERSION",
    "seed": "SEED",
}


@dataclass(frozen=True)
class Provenance:
    model: str
    prompt: Prompt
    dataset: str
    seed: int | str
    given_by: Mapping[str, str]
    """For each field, `flag`, `file` or `environment`."""
    overridden: Mapping[str, int | str]
    """What the file says, where a flag says otherwise."""


def settle(batch: Batch, flags: Mapping[str, str | None]) -> Provenance:
    """`flags` may hold any of the keys of `VARIABLES`."""
    own = {"model": batch.model, "prompt": batch.prompt and batch.prompt.label, "dataset": batch.dataset}
    stated = {name: as_label(text or "") for name, text in own.items()}
    stated["seed"] = "" if batch.seed is None else str(batch.seed)
    values, given_by = {}, {}
    for name, variable in VARIABLES.items():
        offers = {"flag": flags.get(name), "file": stated[name], "environment": os.environ.get(variable)}
        if giver := next((giver for giver, text in offers.items() if text and text.strip()), None):
            values[name], given_by[name] = naming.label(offers[giver], name), giver
    if missing := [name for name in VARIABLES if name not in values]:
        remedies = "".join(
            worded(
                f"\n  {name}: give --{name} or set {VARIABLES[name]}",
                f"\n  {name}：请给出 --{name}，或设置 {VARIABLES[name]}",
            )
            for name in missing
        )
        raise InputError(
            worded(
                f"the results do not say all of how they were made.{remedies}\n"
                "Write `none` for one that does not apply.",
                f"这些结果没有完整说明它们是如何产生的。{remedies}\n不适用的请写 `none`。",
            )
        )
    seed = naming.seed(values["seed"])
    overridden: dict[str, int | str] = {}
    for name, value in (("model", values["model"]), ("seed", str(seed))):
        if stated[name] not in ("", value):
            overridden[name] = stated[name]
            message = worded(
                "--%s %s contradicts the file, which says %s. The flag is used, and footnotes give both.",
                "--%s %s 与文件中的 %s 不一致。将采用该选项的值，脚注会同时列出两者。",
            )
            log.warning(message, name, value, stated[name])
    prompt = _prompt(values["prompt"], batch.prompt, by_flag=given_by["prompt"] == "flag")
    return Provenance(values["model"], prompt, values["dataset"], seed, given_by, overridden)


def _prompt(written: str, own: Prompt | None, by_flag: bool) -> Prompt:
    """The prompt, whose hash covers the flag's and the log's, since a log may hold only part of it."""
    if not by_flag:
        return Prompt(written, own.hash if own else "")
    given = Prompt(written)
    if "/" in written or "\\" in written:
        path = Path(written.replace("\\", "/"))
        lfs.refuse_pointer(data := read_bytes(path, f"--prompt {written}"), written)
        text = decode(data, written)
        given = Prompt(path.stem, content_hash(text.encode()))
    return Prompt(given.label, digest([given.hash or given.label, own.hash])) if own and own.hash else given
