"""A metric that a model judges, as suite.yaml declares it."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from evalcite.core import naming
from evalcite.core.errors import InputError, Problems
from evalcite.core.identity import content_hash, digest
from evalcite.core.judges import JUDGING
from evalcite.core.language import Phrase, worded
from evalcite.core.recipe import NONE
from evalcite.core.scale import Scale
from evalcite.core.secrets import without_credentials
from evalcite.files.text import decode, refuse_conflict
from evalcite.files.yaml12 import Map
from evalcite.project.layout import SUITE, SUITE_FILE
from evalcite.project.params import values
from evalcite.project.params.runner import LOCAL, RunnerSettings, read_runner
from evalcite.project.params.track import Prompt, Track
from evalcite.project.targets.kinds import check_target, options_of
from evalcite.scoring.rubric import VERSION, Rubric
from evalcite.vcs.tree import Tree, is_within

_REQUIRED = {
    "target": Phrase(
        "Name what to call, such as `openai:http://127.0.0.1:8000/v1`.",
        "请写明要调用的对象，如 `openai:http://127.0.0.1:8000/v1`。",
    ),
    "model": Phrase("Name it, since every footnote will.", "请写明模型，每条脚注都会列出它。"),
    "rubric": Phrase(
        "Name a file in suite/. `evalcite init --rubric faithfulness` writes one.",
        "请指定 suite/ 中的一个文件。`evalcite init --rubric faithfulness` 可以生成一份。",
    ),
}
_PARSERS: dict[str, Callable[[Any], Any]] = {
    "target": check_target,
    "model": lambda value: naming.label(value, "model"),
    "seed": naming.seed,
    "sampling": lambda value: values.mapping(value, "sampling"),
    "params": lambda value: values.mapping(value, "params"),
    "timeout": lambda value: values.seconds(value, "timeout"),
}
_ORIGIN = re.compile(r"\A(\w+://)?[^/?]*/?")
_TRANSPORT = ("api_key_env", "headers", "stream")
_OF_AGENTS = ("tools", "environment", "max_steps")
_RUNNER = RunnerSettings(max_errors=1.0)
"""A call that fails leaves one row unjudged, and is no reason to give up the others."""
# English: it names what is stored.
_JUDGE_OF = "judge of "
_TITLE = Phrase("judge of {metric}", "{metric} 的评判模型")


class JudgeTrack(Track):
    """A judge as the runner calls it."""

    def error(self, problem: str) -> InputError:
        return InputError(f"`{self.name}`: {problem}", SUITE_FILE)

    @property
    def title(self) -> str:
        return _TITLE(metric=self.name.removeprefix(_JUDGE_OF))

    @property
    def file(self) -> str:
        return SUITE_FILE

    def as_response(self, reply: Any) -> Any:
        """A function or a service may give the verdict itself, where a model gives its text."""
        if not (isinstance(reply, dict) and "score" in reply):
            return reply
        verdict = {key: reply[key] for key in ("score", "reason") if key in reply}
        kept = {key: reply[key] for key in ("model", "usage") if key in reply}
        return {"text": json.dumps(verdict, ensure_ascii=False), **kept}


class JudgedMetric(NamedTuple):
    track: JudgeTrack
    rubric: Rubric
    scale: Scale

    @property
    def settings(self) -> dict[str, Any]:
        """All that moves a verdict. A service may change its host, key and pace, and be the same judge.

        A chat API is told the model. Any other service may well be chosen by its path.
        """
        track = self.track
        settings = {
            "model": track.model,
            "rubric": content_hash(self.rubric.text.encode()),
            "target": track.target if track.target_kind.is_local else None,
            "path": _ORIGIN.sub("", without_credentials(track.address)) or None
            if track.target_kind.is_remote
            else None,
            "seed": None if track.seed == NONE else track.seed,
            "sampling": track.sampling,
            "params": track.params,
            "options": {key: value for key, value in track.options.items() if key not in _TRANSPORT},
        }
        return {key: value for key, value in settings.items() if value not in (None, {})}

    @property
    def definition(self) -> dict[str, Any]:
        return {JUDGING: {**self.settings, "version": VERSION}, **self.scale.definition()}

    @property
    def key(self) -> str:
        return digest(self.definition)


def read_judged(name: str, entry: Map, scale: Scale, tree: Tree, problems: Problems) -> JudgedMetric:
    if not isinstance(section := entry["judge"], Map):
        raise InputError(
            worded(
                "write `judge` as a mapping with a `target`, a `model` and a `rubric`.",
                "请把 `judge` 写成含有 `target`、`model` 和 `rubric` 的映射。",
            )
        )
    if scale.formula or not scale.range:
        raise InputError(
            worded(
                f"`{name}` is judged, so it needs a `range` and no `formula`. The default is [0, 1].",
                f"`{name}` 由模型评判，因此需要 `range`，且不能有 `formula`。默认范围是 [0, 1]。",
            )
        )
    options = [key for key in options_of(section.get("target")) if key not in _OF_AGENTS]
    section.check_keys([*_PARSERS, *options, "rubric", "runner", "price"], problems)
    for key, advice in _REQUIRED.items():
        if section.get(key) in (None, ""):
            raise InputError(
                worded(
                    f"the judge of `{name}` has no `{key}`. {advice.en}",
                    f"`{name}` 的评判模型没有 `{key}`。{advice.zh}",
                )
            )
    given = {key: parse(section[key]) for key, parse in _PARSERS.items() if section.get(key) is not None}
    runner = read_runner(section.section("runner", problems), _RUNNER, problems)
    if runner.executor != LOCAL:
        raise InputError(
            worded(
                "a judge is called from this machine. Remove `executor`.",
                "评判模型从本机调用。请删去 `executor`。",
            )
        )
    track = JudgeTrack(
        name=_JUDGE_OF + name,
        kind="judge",
        live=False,
        code=(),
        prompt=Prompt(NONE, "", NONE),
        options={key: values.data(section[key], key) for key in options if section.get(key) is not None},
        runner=runner,
        price={} if section.get("price") is None else values.price(section["price"], given["model"]),
        **{"seed": NONE, **given},
    )
    return JudgedMetric(track, _rubric(section["rubric"], tree, problems), scale)


def check_distinct(name: str, metric: JudgedMetric, others: Mapping[str, JudgedMetric | None]) -> None:
    """Verdicts are kept by a judge's settings, and its host is none of them."""
    for other, known in others.items():
        if other != name and known and known.key == metric.key and known.track.target != metric.track.target:
            raise InputError(
                worded(
                    f"the judges of `{other}` and `{name}` differ only in their address, so they would share "
                    "their verdicts. Give each its own `model`.",
                    f"`{other}` 和 `{name}` 的评判模型只有地址不同，会共用判定。请为它们各给一个 `model`。",
                )
            )


def _rubric(value: Any, tree: Tree, problems: Problems) -> Rubric:
    if not is_within(path := values.project_path(value, "rubric"), SUITE):
        raise InputError(
            worded(
                f"a rubric is frozen with the suite. Move `{path}` into {SUITE}/.",
                f"评分细则随测试集一起冻结。请把 `{path}` 移到 {SUITE}/ 中。",
            )
        )
    if (data := tree.read(path)) is None:
        raise InputError(
            worded(
                f"there is no rubric `{path}`. Add it, or copy one with `evalcite init --rubric`.",
                f"没有评分细则 `{path}`。请添加它，或用 `evalcite init --rubric` 复制一份。",
            )
        )
    refuse_conflict(text := decode(data, tree.label(path)), tree.label(path))
    (rubric := Rubric(text)).check(tree.label(path), problems)
    return rubric
