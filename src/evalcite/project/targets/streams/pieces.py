"""Put a text together from the pieces that events carry."""

import io
import re

from evalcite.core.language import worded
from evalcite.project.targets.streams.dialects import Role
from evalcite.project.targets.streams.settings import CUMULATIVE, StreamSettings

_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")


class TextBuffer(io.StringIO):
    """Joins pieces. A server that counts in UTF-16 may put half an emoji in each of two."""

    def __init__(self) -> None:
        super().__init__(newline="")

    def whole(self) -> str:
        return _SURROGATE_PAIR.sub(_character, self.getvalue())


class Pieces:
    """Joins pieces, or keeps the last. Since the wrong way gives a plausible text, the pieces are checked."""

    def __init__(self, settings: StreamSettings) -> None:
        self._settings, self._text, self._previous = settings, TextBuffer(), ""
        self._is_cumulative = False
        self._extending = self._others = 0
        """How many pieces began with all of the piece before them, and how many did not."""

    def add(self, piece: str, role: Role) -> None:
        if role == Role.REPLACEMENT or (role == Role.LAST and self._is_repeated_by(piece)):
            self._text, self._previous = TextBuffer(), ""
        elif piece:
            declared = self._settings.text
            self._is_cumulative = declared == CUMULATIVE if declared else role == Role.SO_FAR
            if self._is_cumulative:
                self._text = TextBuffer()
            if self._previous and piece != self._previous:
                self._extending += (extends := piece.startswith(self._previous))
                self._others += not extends
            self._previous = piece
        self._text.write(piece)

    def _is_repeated_by(self, last: str) -> bool:
        """A service may trim the whole answer, or add its sources. One piece is too little to tell by."""
        so_far, last = self._text.whole().strip(), last.strip()
        return last == so_far or bool(so_far and self._others and last.startswith(so_far))

    def whole(self) -> str:
        """One piece may break the pattern: a service may rewrite its last, to add citations."""
        if self._is_cumulative:
            is_doubtful = self._others >= 2 and not self._extending
        else:
            is_doubtful = self._extending >= 2 and self._others <= 1
        if is_doubtful and not self._settings.text:
            raise self._settings.track.error(
                worded(
                    "say how its service streams. "
                    "If each event repeats the text so far, set `stream: {text: cumulative}`. "
                    "If each has only what is new, set `stream: {text: incremental}`.",
                    "请说明该服务的流式输出方式。如果每个事件都重复此前的全部文本，请设置 `stream: {text: "
                    "cumulative}`；如果只含新增的文本，请设置 `stream: {text: incremental}`。",
                )
            )
        return self._text.whole()


def _character(pair: re.Match[str]) -> str:
    return pair[0].encode("utf-16", "surrogatepass").decode("utf-16")
