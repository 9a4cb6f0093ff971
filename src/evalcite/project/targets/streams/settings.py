"""The `stream` setting of an `http:` target."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from evalcite.core.language import worded
from evalcite.core.recipe import NONE
from evalcite.project.params.track import Track
from evalcite.project.targets.base import Data
from evalcite.project.targets.fields import Field
from evalcite.project.targets.streams.sse import Event

CUMULATIVE, PLAIN = "cumulative", "plain"
_TEXTS = ("incremental", CUMULATIVE, PLAIN)


@dataclass(frozen=True)
class StreamSettings:
    """What is left out is told from the events."""

    track: Track
    text: str | None = None
    end: str | Data | None = None

    @classmethod
    def of(cls, track: Track) -> Self:
        given = track.options.get("stream", {})
        if not isinstance(given, dict) or not given.keys() <= {"text", "end"}:
            advice = worded(
                "To ask the service for a stream, use `request`.",
                "若要请求服务以流式返回，请使用 `request`。",
            )
            raise track.error(
                worded(
                    f"`stream` takes `text` and `end`. {advice}", f"`stream` 只接受 `text` 和 `end`。{advice}"
                )
            )
        if given.get("text") not in (None, *_TEXTS):
            raise track.error(
                worded(
                    f"`stream.text` must be one of {', '.join(_TEXTS)}.",
                    f"`stream.text` 必须是 {', '.join(_TEXTS)} 之一。",
                )
            )
        if "end" in given and not (given["end"] and isinstance(given["end"], str | dict)):
            forms = worded(
                "an event's name or data in quotes, as `{PATH: VALUE}`, or `none`",
                "带引号的事件名或数据、`{PATH: VALUE}`，或 `none`",
            )
            raise track.error(worded(f"write `stream.end` as {forms}.", f"请把 `stream.end` 写成{forms}。"))
        return cls(track, **given)

    def is_end(self, event: Event) -> bool:
        if isinstance(self.end, dict):
            with suppress(LookupError):
                return all(Field(path).find(event.json) == value for path, value in self.end.items())
        return self.end != NONE and self.end in (event.name, event.data.strip())
