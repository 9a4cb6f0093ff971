"""A plan: all that decides which calls a track makes. While it stays the same, no model is called."""

from dataclasses import asdict, dataclass

from evalcite.core.errors import InputError
from evalcite.core.identity import digest
from evalcite.core.judges import JUDGING
from evalcite.core.language import worded
from evalcite.core.run import PASS
from evalcite.files import jsonio
from evalcite.project.layout import PARAMS
from evalcite.project.params.track import Track
from evalcite.project.suite.manifest import Manifest
from evalcite.runs.inputs import System

PLAN = "plan.json"


@dataclass(frozen=True)
class Plan:
    code: str
    calls: str
    """The hash of the setup, the code and the questions."""
    verdicts: str | None = None
    """With retries, the hash of what decides that an attempt has failed."""
    judges: str | None = None
    """With judged metrics, the hash of what decides the questions that their judges are asked."""

    def as_dict(self) -> dict[str, str | None]:
        return {key: value for key, value in asdict(self).items() if value or key != "judges"}

    def encode(self) -> bytes:
        return jsonio.pretty({"format": 1, **self.as_dict()}).encode()


def make_plan(system: System, track: Track, manifest: Manifest) -> Plan:
    code, included = system.code, {"prompt_files": system.prompt_files} if system.prompt_files else {}
    calls = digest({"setup": track.setup() | included, "code": code, "questions": manifest.hashes.questions})
    scoring = {name: manifest.scoring[name] for name in manifest.metrics_of(track.name, track.kind)}
    judged = {name: definition for name, definition in scoring.items() if JUDGING in definition}
    judges = digest([manifest.dataset, judged]) if judged else None
    if not track.retries:
        return Plan(code, calls, judges=judges)
    if PASS not in scoring:
        raise InputError(
            worded(
                f"track `{track.name}` has retries but does not report `pass`, so no attempt can fail. "
                "Give it `retries: 0`, or add `pass` to its metrics.",
                f"轨道 `{track.name}` 设置了重试，却不报告 `pass`，因此任何一次尝试都不会判为未通过。"
                "请设置 `retries: 0`，或把 `pass` 加入它的指标。",
            ),
            PARAMS,
        )
    return Plan(code, calls, digest([manifest.dataset, manifest.scoring[PASS]]), judges)
