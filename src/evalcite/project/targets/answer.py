"""What came back from a service: a status with a text, or with a stream of events."""

import io
import re
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NoReturn

from evalcite.files.encodings import codec, encoding_of
from evalcite.files.jsonio import text_or_json
from evalcite.project.targets.base import CallError, clipped, parse_json
from evalcite.project.targets.streams import sse

if TYPE_CHECKING:
    from aiohttp import ClientResponse

_NO_QUOTA = "insufficient_quota"
_CHUNK = 2**16

Listener = Callable[[sse.Event], None]


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    content_type: str
    text: str = ""
    is_stream: bool = False
    """If so, its events went to the listener, and it has no text."""

    @property
    def is_delimited(self) -> bool:
        """Whether HTTP marked the end. Otherwise a dropped connection looks like a finished reply."""
        return "Content-Length" in self.headers or "Transfer-Encoding" in self.headers

    @property
    def is_out_of_quota(self) -> bool:
        return _NO_QUOTA in self.text

    def __str__(self) -> str:
        """The status, with the server's own explanation if it gave one."""
        said: Any = clipped(self.text)
        if "html" in self.content_type:
            said = " ".join(re.sub("<[^<>]*>", " ", said).split())
        with suppress(CallError):
            said = parse_json(said)
        said = said[0] if isinstance(said, list) and len(said) == 1 else said
        for key in ("error", "message", "detail"):
            said = said.get(key) or said if isinstance(said, dict) else said
        return f"HTTP {self.status}: {text_or_json(said).strip()}".removesuffix(": ")


class ReportedError(Exception):
    """A failure that a service reports in the body, since it had already sent HTTP 200."""

    def __init__(self, failure: Any) -> None:
        self._failure = failure

    def raise_as_status(self, check: Callable[[Answer], None]) -> NoReturn:
        """Raise what `check` does for the status that the failure names. Without one, it is counted."""
        text = text_or_json(self._failure)
        fields = self._failure if isinstance(self._failure, dict) else {}
        for status in (fields.get("status"), fields.get("code"), 429 if _NO_QUOTA in text else None):
            if is_error_status(status):
                check(Answer(int(str(status)), {}, "application/json", text))
        raise CallError("model_error", f"the service reports an error: {text}") from None


def is_error_status(code: Any) -> bool:
    return bool(re.fullmatch(r"[45][0-9][0-9]", str(code)))


async def read_answer(response: "ClientResponse", chunks: AsyncIterator[bytes], listener: Listener) -> Answer:
    """A stream is passed on as it arrives. It is held whole only if it came under another content type."""
    answer, is_ok = Answer(response.status, response.headers, response.content_type), response.status < 300
    held, parser = io.BytesIO(), sse.EventParser()
    is_live = is_ok and response.content_type == sse.CONTENT_TYPE
    is_first = True
    async for chunk in chunks:
        if is_first and chunk.startswith(b"{"):  # A server may set the type before it finds a fault.
            is_live = False
        is_first = False
        if is_live:
            _pass_on(parser.feed(chunk), listener)
        else:
            held.write(chunk)
    content = held.getvalue()
    if not is_live and not (is_ok and sse.looks_like_events(content)):
        return replace(answer, text=_text(content, response.charset, "strict" if is_ok else "replace"))
    for start in range(0, len(content), _CHUNK):
        _pass_on(parser.feed(content[start : start + _CHUNK]), listener)
    _pass_on(parser.close(), listener)
    return replace(answer, is_stream=True)


def _pass_on(events: Iterable[sse.Event], listener: Listener) -> None:
    for event in events:
        listener(event)


def _text(content: bytes, charset: str | None, errors: str) -> str:
    """Nothing is guessed: UTF-8 that was cut inside a character would pass for some other encoding."""
    encoding = encoding_of(content, declared=codec(charset or "") or "utf-8") or "utf-8"
    try:
        return content.decode(encoding, errors)
    except UnicodeError:
        raise CallError(
            "bad_reply", "the reply is neither UTF-8 nor in the charset that it declares"
        ) from None
