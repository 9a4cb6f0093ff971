"""Move what all tracks watch, params.yaml and prompts/, from the stages of each track to one shared stage."""

from typing import Any

from evalcite.features.run.dvc_yaml import text
from evalcite.features.run.dvc_yaml.text import MARK, SHARED
from evalcite.features.run.dvc_yaml.version import NEEDS
from evalcite.features.run.track_inputs import hash_file
from evalcite.files.yaml12 import Seq
from evalcite.project.layout import PARAMS, PROMPTS
from evalcite.vcs.dvc_lock import storable
from evalcite.vcs.dvc_stages import parsed

_PLAN = "stage plan ${key}"
_MOVED: list[tuple[str, str, object]] = [
    ("plan", "deps", PROMPTS),
    ("plan", "params", {PARAMS: None}),
    ("score", "deps", PARAMS),
]
# English: written to the project's files, which are the same in every language.
_STAGE = """\
{name}: # Cheap. It works out which tracks an edit concerns.
  cmd: {cmd}
  wdir: {wdir}
  deps:
    - {prompts}
  params:
    - {params}:
  outs:
    - {own}: {{persist: true}}
"""


def with_shared_stage(data: bytes, file: str, section: str) -> bytes | None:
    """None unless the stages are still recognisable, and the edit reads back as it was meant."""
    plan, score = (text.body_of(data, file, stage) for stage in ("plan", "score"))
    if not (plan and score and isinstance(plan["cmd"], str) and _PLAN in plan["cmd"]):
        return None
    stages, lines = parsed(data, file)["stages"], text.lines_of(data)
    for stage in (stages["plan"], stages["score"]):
        if "foreach" not in stage or not isinstance(stage["do"].get("deps"), Seq):
            return None
        if stage["foreach"] != f"${{{section}}}" and MARK not in lines[text.line_of(stage, "foreach")]:
            return None
    block, before = _block(plan, section), text.line_of(stages, "plan")
    added = [text.indent(lines[before]) + line for line in block]
    while lines[before - 1].lstrip().startswith("#"):
        before -= 1
    meant, removed = storable(parsed(data, file)), list[int]()
    meant["stages"] |= parsed("\n".join(block).encode(), file)
    for name, key, item in _MOVED:
        body, meant_body = stages[name]["do"], meant["stages"][name]["do"]
        if isinstance(items := body.get(key), Seq) and item in items:
            removed.append(text.line_numbers(items)[items.index(item)])
            meant_body[key].remove(item)
            if not meant_body[key]:
                removed.append(text.line_of(body, key))
                del meant_body[key]
    edited = text.spliced(lines, removed, before, added)
    return edited if storable(parsed(edited, file)) == meant else None


def _block(plan: Any, section: str) -> list[str]:
    """It is called as `plan` is, and from the same folder."""
    command = plan["cmd"].replace(
        _PLAN, f"stage --needs-evalcite {NEEDS} inputs" + " --live" * (section == "live")
    )
    values = {"cmd": text.scalar(command), "wdir": text.scalar(str(plan.get("wdir", "")))}
    block = _STAGE.format(name=SHARED, prompts=PROMPTS, params=PARAMS, own=hash_file(section), **values)
    return [line for line in block.splitlines() if "wdir" in plan or "wdir:" not in line]
