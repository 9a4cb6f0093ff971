"""Warn of what only a whole run's replies show, and its recipe does not."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence

from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.numbers import is_number
from evalcite.project.params.track import Track
from evalcite.project.targets.base import NO_END_MARK
from evalcite.project.targets.chat import BACKEND_KEYS
from evalcite.runs.inputs import System
from evalcite.scoring.response import TRANSCRIPT, Response

log = logging.getLogger(__name__)

_OTHER_CAP = {"max_completion_tokens": "max_tokens", "max_tokens": "max_completion_tokens"}


def log_cautions(track: Track, system: System, replies: Sequence[Response]) -> None:
    if gold := system.inputs.gold:
        log.warning(
            worded(
                f"track `{track.name}` opened {listing(gold)}, so it can see the gold. "
                "Its figures and footnotes will say so.",
                f"轨道 `{track.name}` 打开了 {listing(gold)}，因此能看到标准答案。"
                "它的数字和脚注都会注明这一点。",
            )
        )
    for caution in (
        *_exceeded_caps(track, replies),
        *_mixed_backends(replies),
        *_unmarked_streams(track, replies),
    ):
        log.warning(worded("track `%s`: %s", "轨道 `%s`：%s"), track.name, caution)


def _exceeded_caps(track: Track, replies: Sequence[Response]) -> Iterator[str]:
    """Another kind of target may add up the usage of several calls, each within the cap."""
    if not track.target_kind.is_one_completion:
        return
    replies = [reply for reply in replies if TRANSCRIPT not in reply.extra]  # So does a conversation.
    counts = [reply.usage.get("output_tokens", 0) for reply in replies]
    sent = {**track.sampling, **track.options.get("request", {})}
    for name, other in _OTHER_CAP.items():
        cap = sent.get(name, 0)
        if is_number(cap) and (over := [count for count in counts if 0 < cap < count]):
            yield (
                worded(
                    f"{len(over)} of {len(replies)} replies are longer than `{name}: {cap}` allows, up to "
                    f"{max(over):.0f} tokens. The server ignores that cap, or leaves reasoning out of it. "
                    f"Try `{other}`, or remove the cap.",
                    f"{len(replies)} 条回复中有 {len(over)} 条超过了 `{name}: {cap}` 的限制，最长达 "
                    f"{max(over):.0f} 个 token。服务器忽略了该上限，或未把推理计入其中。"
                    f"请试试 `{other}`，或去掉该上限。",
                )
            )


def _mixed_backends(replies: Sequence[Response]) -> Iterator[str]:
    for key in BACKEND_KEYS:
        counts = Counter(str(reply.extra[key]) for reply in replies if reply.extra.get(key))
        if len(counts) > 1:
            shares = listing([f"{name} ({count})" for name, count in sorted(counts.items())])
            yield (
                worded(
                    f"its replies came from more than one `{key}`: {shares}. "
                    "Its figures mix them, and `diff` cannot tell. If the service is a router, pin one in "
                    "the track's `request`.",
                    f"它的回复来自不止一个 `{key}`：{shares}。它的数字混合了这些来源，`diff` 无法分辨。"
                    "如果该服务是路由器，请在轨道的 `request` 中固定一个。",
                )
            )


def _unmarked_streams(track: Track, replies: Sequence[Response]) -> Iterator[str]:
    if count := sum(NO_END_MARK in reply.extra for reply in replies):
        yield (
            worded(
                f"{count} of {len(replies)} replies came in a stream with no end mark, so they were scored "
                f"without proof that they are whole. {track.target_kind.unmarked_stream_remedy.en}",
                f"{len(replies)} 条回复中有 {count} 条来自没有结束标记的流，因此评分时无法确认它们完整。"
                f"{track.target_kind.unmarked_stream_remedy.zh}",
            )
        )
