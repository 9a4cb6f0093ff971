"""responses.jsonl: a header, then every attempt that was made."""

import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, NamedTuple, Self

import msgspec

from evalcite.core.errors import InputError, Place
from evalcite.core.run import Run
from evalcite.runner.plan import Plan
from evalcite.scoring.response import Response
from evalcite.store import dvc_meta, jsonio
from evalcite.store.layout import results_of
from evalcite.store.tree import Tree

FORMAT = 1
RESPONSES = "responses.jsonl"


class Key(NamedTuple):
    case: str
    repeat: int
    attempt: int


@dataclass(frozen=True, slots=True)
class Attempt:
    response: Response | None
    """None if the call ended in an error."""
    latency: float = 0.0
    error: str = ""
    """Its kind, which goes into scores.csv. The message may hold paths and times, and stays here."""
    message: str = ""
    resends: int = 0
    """How often this same call was sent again after a transport fault. These are not retries."""

    def encode(self, key: Key) -> bytes:
        outcome = (
            {"response": self.response.as_reply()}
            if self.response
            else {"error": self.error, "message": self.message}
        )
        resends = {"resends": self.resends} if self.resends else {}
        return jsonio.line({**key._asdict(), "latency": self.latency, **resends, **outcome})

    @classmethod
    def decode(cls, line: bytes) -> tuple[Key, Self]:
        stored = json.loads(line)
        response = Response.parse(stored["response"]) if "response" in stored else None
        error, message = ("", "") if response else (stored["error"], stored["message"])
        details = (stored["latency"], error, message, stored.get("resends", 0))
        attempt = cls(response, *msgspec.convert(details, tuple[float, str, str, int]))
        return msgspec.convert((stored["case"], stored["repeat"], stored["attempt"]), Key), attempt


@dataclass(frozen=True)
class Responses:
    plan: Plan
    time: str
    environment: Mapping[str, Any]
    attempts: Mapping[Key, Attempt]

    def encode(self) -> Iterator[bytes]:
        header = {
            "format": FORMAT,
            "plan": asdict(self.plan),
            "time": self.time,
            "environment": self.environment,
        }
        yield jsonio.line(header)
        yield from (self.attempts[key].encode(key) for key in sorted(self.attempts))

    @classmethod
    def decode(cls, data: bytes, name: str) -> Self:
        header, attempts, number = _header(data, name), {}, 1
        try:
            lines = io.BytesIO(data)
            next(lines, None)
            for line in lines:
                number += 1
                key, attempt = Attempt.decode(line)
                attempts[key] = attempt
            datetime.fromisoformat(header["time"])
            return cls(Plan(**header["plan"]), header["time"], header["environment"], attempts)
        except (ValueError, TypeError, KeyError, RecursionError, InputError) as error:
            remedy = "Restore them with `dvc checkout`, or make them again with `evalcite run --force`."
            raise InputError(f"the stored responses are damaged. {remedy}", Place(name, number)) from error


def responses_path(track: str) -> str:
    return f"{results_of(track)}/{RESPONSES}"


def stored_plan(tree: Tree, track: str) -> Plan | None:
    """The plan that the track's responses were made for, without reading them all."""
    try:
        return Plan(**_header(_stored_bytes(tree, track), responses_path(track))["plan"])
    except (KeyError, TypeError):
        return None


def recorded_time(tree: Tree, track: str) -> str | None:
    """When the responses that dvc.lock records were begun."""
    return _header(_recorded_bytes(tree, track), responses_path(track)).get("time")


def stored_responses(tree: Tree, track: str) -> Responses | None:
    """The track's responses, from the tree or else from DVC's cache. None if they are not at hand."""
    data = _stored_bytes(tree, track)
    return Responses.decode(data, tree.label(responses_path(track))) if data else None


def responses_behind(tree: Tree, run: Run) -> Responses | None:
    """The responses that answer the same calls as a run of this tree did, if they are at hand."""
    responses = stored_responses(tree, run.record.labels.track)
    return responses if responses and responses.plan.calls == run.record.origin.get("calls") else None


def _stored_bytes(tree: Tree, track: str) -> bytes:
    return tree.read(responses_path(track)) or _recorded_bytes(tree, track)


def _recorded_bytes(tree: Tree, track: str) -> bytes:
    return dvc_meta.cached(tree.root, dvc_meta.locked_outputs(tree).get(responses_path(track), "")) or b""


def _header(data: bytes, name: str) -> dict[str, Any]:
    try:
        header = dict(json.loads(io.BytesIO(data).readline()))
    except (ValueError, TypeError):
        return {}
    jsonio.check_format(header, FORMAT, name)
    return header
