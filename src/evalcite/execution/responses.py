"""responses.jsonl: a header, then every attempt that was made, then the calls of any judges."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from evalcite import files
from evalcite.core.correction import unlabelled
from evalcite.core.errors import InputError, Place
from evalcite.core.identity import json_ready
from evalcite.core.inputs import Inputs
from evalcite.core.language import worded
from evalcite.core.run import Run
from evalcite.execution.basis import Basis
from evalcite.execution.plan import Plan
from evalcite.files import jsonio
from evalcite.project.layout import LOCKS, results_of
from evalcite.runs.stored import RECORD
from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.response import Response
from evalcite.vcs import dvc_meta
from evalcite.vcs.dvc_lock import Hashed, made_from, output_md5s
from evalcite.vcs.tree import Tree

FORMAT = 1
_EXTENDED = 2
"""The format of a file that has verdicts, or whose plan 0.1.0 would not find again, and so call anew."""
RESPONSES = "responses.jsonl"


class MissingAttemptError(InputError):
    """Scoring needs a call that was never made."""


class Key(NamedTuple):
    case: str
    repeat: int
    attempt: int


class Attempt(NamedTuple):
    response: Response | None
    """None if the call ended in an error."""
    latency: float = 0.0
    error: str = ""
    """Its kind, which goes into scores.csv. The message may hold paths and times, and stays here."""
    message: str = ""
    resends: int = 0
    """How often this same call was sent again after a transport fault. These are not retries."""
    asked: str = ""
    """The hash of its question, from `execution.basis`. 0.1.0 stored none."""
    reused: str = ""
    """If an earlier run made the call, that run's time."""
    transcript: Sequence[Mapping[str, Any]] = ()
    """The messages of a conversation up to its error."""

    def encode(self, key: Key, judged: str = "") -> bytes:
        """`judged` names the metric, if this is a call of its judge."""
        outcome = (
            {"response": self.response.as_reply()}
            if self.response
            else {"error": self.error, "message": self.message}
        )
        more = {name: value for name in ("resends", "asked", "reused") if (value := getattr(self, name))}
        metric = {"judged": judged} if judged else {}
        said = {"transcript": self.transcript} if self.transcript else {}
        return jsonio.line({**metric, **key._asdict(), "latency": self.latency, **more, **outcome, **said})

    @classmethod
    def decode(cls, line: bytes) -> tuple[Key, Self]:
        return cls.of(json.loads(line))

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> tuple[Key, Self]:
        response = Response.parse(stored["response"]) if "response" in stored else None
        error, message = ("", "") if response else (stored["error"], stored["message"])
        more = (stored.get("resends", 0), stored.get("asked", ""), stored.get("reused", ""))
        details = (stored["latency"], error, message, *more)
        attempt = cls(response, *msgspec.convert(details, tuple[float, str, str, int, str, str]))
        if "transcript" in stored:
            attempt = attempt._replace(transcript=msgspec.convert(stored["transcript"], list[dict[str, Any]]))
        return msgspec.convert((stored["case"], stored["repeat"], stored["attempt"]), Key), attempt


@dataclass(frozen=True)
class Responses:
    plan: Plan
    time: str
    environment: Mapping[str, Any]
    attempts: Mapping[Key, Attempt]
    inputs: Inputs = field(default_factory=Inputs)
    announced: Mapping[str, str] = field(default_factory=dict)
    """The hashes in plan.json when the run began, if it then used other files than were known."""
    tries: int = 1
    """How many runs of this plan had been made on the machine, this one included."""
    verdicts: Mapping[str, "Responses"] = field(default_factory=dict)
    """For each judged metric, the calls of its judge."""
    unanswered: int = 0
    """How many of a judge's calls failed. The next run makes them again."""
    basis: Basis | None = None
    """0.1.0 stored none, and nor do imports and judges."""

    def reused_attempts(self) -> dict[Key, Attempt]:
        """As a later run holds them."""
        return {
            key: attempt if attempt.reused else attempt._replace(reused=self.time)
            for key, attempt in self.attempts.items()
        }

    def deciding_attempts(self, case: Case, repeat: int, retries: int, examiner: Examiner) -> list[Attempt]:
        """The attempts up to the first that passes. The last of them is the one that is scored."""
        attempts = []
        for number in range(retries + 1):
            if not (attempt := self.attempts.get(Key(case.id, repeat, number))):
                raise MissingAttemptError(
                    worded(
                        f"case {case.id} needs attempt {number + 1}, which was never made.",
                        f"用例 {case.id} 需要第 {number + 1} 次尝试，但这次尝试从未进行。",
                    )
                )
            attempts.append(attempt)
            if number < retries and attempt.response and not examiner.failures(case, attempt.response):
                break
        return attempts

    def encode(self) -> Iterator[bytes]:
        is_extended = self.verdicts or self.plan.judges or self.inputs.go_beyond_git
        yield jsonio.line({"format": _EXTENDED if is_extended else FORMAT, **self._header()})
        for metric, own in {"": self, **self.verdicts}.items():
            yield from (own.attempts[key].encode(key, metric) for key in sorted(own.attempts))

    def _header(self) -> dict[str, Any]:
        header = {"plan": self.plan.as_dict(), "time": self.time, "environment": self.environment}
        more = {
            "inputs": self.inputs.as_dict(),
            "announced": self.announced,
            "tries": self.tries > 1 and self.tries,
            "verdicts": {metric: own._header() for metric, own in self.verdicts.items()},
            "unanswered": self.unanswered,
            "basis": self.basis and json_ready(asdict(self.basis)),
        }
        return header | {key: value for key, value in more.items() if value}

    @classmethod
    def decode(cls, data: bytes, name: str) -> Self:
        header, number = _header(data, name), 1
        attempts: dict[str, dict[Key, Attempt]] = {}
        try:
            for line in islice(io.BytesIO(data), 1, None):
                number += 1
                key, attempt = Attempt.of(stored := json.loads(line))
                attempts.setdefault(stored.get("judged", ""), {})[key] = attempt
            return cls._of(header, attempts)
        except (ValueError, TypeError, KeyError, RecursionError, InputError) as error:
            remedy = worded(
                "Restore them with `dvc checkout`, or make them again with `evalcite run --force`.",
                "请用 `dvc checkout` 恢复，或用 `evalcite run --force` 重新生成。",
            )
            raise InputError(
                worded(f"the stored responses are damaged. {remedy}", f"已保存的回复已损坏。{remedy}"),
                Place(name, number),
            ) from error

    @classmethod
    def _of(
        cls, header: Mapping[str, Any], attempts: Mapping[str, Mapping[Key, Attempt]], metric: str = ""
    ) -> Self:
        """`attempts` has the system's under "", and each judge's under its metric."""
        datetime.fromisoformat(header["time"])
        more = (header.get("inputs", {}), header.get("announced", {}), header.get("tries", 1))
        inputs, announced, tries = msgspec.convert(more, tuple[Inputs, dict[str, str], int])
        judges = msgspec.convert(header.get("verdicts", {}), dict[str, dict[str, Any]])
        plan = msgspec.convert(header["plan"], Plan)
        return cls(
            *(plan, header["time"], header["environment"], attempts.get(metric, {})),
            *(inputs, announced, tries),
            verdicts={name: cls._of(own, attempts, name) for name, own in judges.items()},
            unanswered=msgspec.convert(header.get("unanswered", 0), int),
            basis=msgspec.convert(header.get("basis"), Basis | None),
        )


def responses_path(track: str) -> str:
    return f"{results_of(track)}/{RESPONSES}"


def header_of(data: bytes, name: str) -> Responses | None:
    """Responses without their attempts, which are slow to read. Their first line is enough."""
    try:
        return Responses._of(_header(data, name), {})
    except (KeyError, TypeError, ValueError):
        return None


def header_in(path: Path) -> Responses | None:
    """None too for those of a newer evalcite, which may share the cache."""
    with suppress(OSError, InputError), path.open("rb") as file:
        return header_of(file.readline(), path.name)
    return None


def stored_header(tree: Tree, track: str) -> Responses | None:
    return header_of(stored_bytes(tree, track), responses_path(track))


def recorded_time(tree: Tree, track: str) -> str | None:
    """When the responses that dvc.lock records were begun."""
    return _header(_recorded_bytes(tree, track), responses_path(track)).get("time")


def stored_responses(tree: Tree, track: str) -> Responses | None:
    """The track's responses, from the tree or else from DVC's cache. None if they are not at hand."""
    data = stored_bytes(tree, track)
    return Responses.decode(data, tree.label(responses_path(track))) if data else None


def responses_behind(tree: Tree, run: Run) -> Responses | None:
    """Those that a run of this tree was scored from, if they are at hand."""
    data = bytes_behind(tree, run)
    responses = Responses.decode(data, tree.label(responses_path(run.record.labels.track))) if data else None
    return responses if responses and responses.plan.calls == calls_behind(run) else None


def bytes_behind(tree: Tree, run: Run) -> bytes:
    """By dvc.lock where it says, since `git checkout` leaves another branch's replies to the same calls."""
    data = stored_bytes(tree, run.record.labels.track)
    if (locked := locked_responses(tree, run)) and locked.md5 not in dvc_meta.file_hashes(data):
        return dvc_meta.cached(tree.root, locked.md5) or b""
    return data


def locked_responses(tree: Tree, run: Run) -> Hashed | None:
    """The responses from which, by the tree's dvc.lock, this very run was scored."""
    track = run.record.labels.track
    record = f"{results_of(track)}/{RECORD}"
    data = tree.read(record) or b""
    for lock in LOCKS:
        used = made_from(tree, lock, record)
        if record in used and used[record].md5 in dvc_meta.file_hashes(data) and _claims(data) == run.id:
            return used.get(responses_path(track))
    return None


def _claims(record: bytes) -> str:
    with suppress(ValueError, KeyError, TypeError):
        return str(json.loads(record)["run"])
    return ""


def calls_behind(run: Run) -> str | None:
    """The hash that the plan of its responses has."""
    if not run.record.is_imported:
        return run.record.origin.get("calls")
    return hashed if isinstance(hashed := run.record.origin.get("replies"), str) else unlabelled(run).digest


def stored_bytes(tree: Tree, track: str) -> bytes:
    return tree.read(responses_path(track)) or _recorded_bytes(tree, track)


def _recorded_bytes(tree: Tree, track: str) -> bytes:
    return files.read_bytes(cached) if (cached := cached_output(tree, responses_path(track))) else b""


def cached_output(tree: Tree, path: str) -> Path | None:
    """Where DVC's cache holds the version of a stage's output that the tree's locks record."""
    return dvc_meta.cached_file(tree.root, output_md5s(tree, LOCKS, ".").get(path, ""))


def _header(data: bytes, name: str) -> dict[str, Any]:
    try:
        header = dict(json.loads(io.BytesIO(data).readline()))
    except (ValueError, TypeError):
        return {}
    jsonio.check_format(header, _EXTENDED, name)
    return header


def served_models(attempts: Iterable[Attempt]) -> list[str]:
    """The models that these name, in order."""
    return sorted({each.response.model for each in attempts if each.response} - {""})
