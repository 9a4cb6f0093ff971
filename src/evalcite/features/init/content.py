"""The text of the files that `init` writes."""

from collections.abc import Collection
from pathlib import Path

from evalcite.core import language
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.features.init.additions import under
from evalcite.vcs.tree import WorkTree

_TEMPLATES = Path(__file__).with_name("templates")

RUBRICS = ("faithfulness", "correctness", "relevance")

# English: written to the project's files, which are the same in every language.
DVC = {
    ".dvc/config": "[core]\n    analytics = false\n    check_update = false\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
}
"""A DVC repository that does not phone home. `dvc init` writes in place, and so can leave one that does."""

LINES = {
    ".gitattributes": [
        f"{pattern} text=auto eol=lf"
        for pattern in (
            "/suite/**",
            "/prompts/**",
            "/results/**",
            "/starter/**",
            "/params.yaml",
            "dvc.*",
            "*.dvc",
        )
    ],
    ".dvcignore": ["__pycache__/", ".DS_Store", "~$*", ".~lock.*"],
    "results/.gitignore": ["plan.json", "responses.jsonl", "/_suite/*.jsonl"],
}
"""Lines that a file must have, whatever else it has."""

# English: written to the project's files, which are the same in every language.
_SETUP = {
    "model": ("word-overlap-1", "Model, prompt and seed are required. Write `none` if one does not apply."),
    "prompt": ("prompts/v1.txt", "With a slash it is a file, compared by its text. Without, a label."),
    "seed": ("42", ""),
    "sampling": ("{temperature: 0}", ""),
    "repeats": ("1", "Independent runs of each case."),
    "retries": ("0", "Further attempts after a failed verdict."),
    "timeout": ("60", "Seconds for one call."),
    "params": ("{}", "Your own settings, passed to the target."),
}
# English: written to the project's files, which are the same in every language.
_SECTIONS = """\
tracks: # Run by `evalcite run` or `dvc repro`. A track may override any key above.
  offline:
    target: python:starter.bot:answer
    code: starter
{overrides}live: {{}} # Tracks that need a service. Run by `evalcite run NAME`.
gates: {{}} # For example, offline: [{{metric: pass, margin: 0.02}}]
runner: {{concurrency: 8, max_errors: 0.05}}
"""


def params(taken: Collection[str] = ()) -> str:
    """The text of params.yaml. A key that another pipeline has taken is set on the track instead."""
    top = [
        f"{key}: {value}{note and f' # {note}'}\n"
        for key, (value, note) in _SETUP.items()
        if key not in taken
    ]
    overrides = [f"    {key}: {value}\n" for key, (value, _) in _SETUP.items() if key in taken]
    return "".join(top) + _SECTIONS.format(overrides="".join(overrides))


def stages() -> str:
    """The entries under `stages` in dvc.yaml."""
    return _text("freeze-stage.yaml") + _text("track-stages.yaml").replace("__SECTION__", "tracks")


def starter(*, samples: bool) -> dict[str, str]:
    """The starter's files. Without its sample cases, the suite asks for nothing that only they have."""
    texts = folder("starter")
    if samples:
        return texts
    own = {path: text for path, text in texts.items() if not path.startswith("suite/")}
    return own | {"suite/suite.yaml": texts["suite/suite.yaml"].replace(", recall@2", "")}


def rubric(name: str) -> tuple[str, str]:
    """The path in a project, and the text, of a shipped rubric in the current language."""
    if name not in RUBRICS:
        raise InputError(
            worded(
                f"there is no rubric `{name}`. {suggestion(name, RUBRICS)}",
                f"没有评分细则 `{name}`。{suggestion(name, RUBRICS)}",
            )
        )
    file = f"{name}.{language.current()}.txt"
    return f"suite/rubrics/{file}", _text(f"rubrics/{file}")


def judged_metric(name: str) -> str:
    """The entry of suite.yaml's `metrics` that uses a shipped rubric."""
    judge = f'target: "openai:http://127.0.0.1:8000/v1", model: YOUR-MODEL, rubric: {rubric(name)[0]}'
    return f"- name: {name}\n  judge: {{{judge}}}\n"


def live_pipeline() -> str:
    entries = _text("track-stages.yaml").replace("__SECTION__", "live")
    entries = entries.replace("  do:\n", "  do:\n    wdir: ..\n")
    return "vars:\n  - ../params.yaml\n" + under("stages", entries)


def folder(name: str) -> dict[str, str]:
    """The files of a template folder, by their path in it."""
    return {path: _text(f"{name}/{path}") for path in WorkTree(_TEMPLATES / name).files(".")}


def step(name: str) -> str:
    """A script that several CI jobs share."""
    return _text(f"steps/{name}")


def _text(path: str) -> str:
    return (_TEMPLATES / path).read_text("utf-8")
