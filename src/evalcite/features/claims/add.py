"""Record a claim."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.document import Document
from evalcite.features.claims import ledger, terms
from evalcite.features.claims.anchors import conditions
from evalcite.features.claims.anchors.locate import Target, first_reading
from evalcite.features.claims.model import Claim, Reading
from evalcite.features.claims.sources.fetch import Limits
from evalcite.features.claims.sources.load import is_later_reading, load, source_name
from evalcite.features.claims.states import Recorded, state_of
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    name: str
    source: str
    target: Target
    conditions: str = ""
    settings: Sequence[str] = ()
    """Each as KEY=VALUE."""
    essential: Sequence[str] = ()
    expires: str | None = None
    track: str | None = None
    metric: str | None = None
    replace: bool = False


def add(root: Path, request: Request, limits: Limits) -> Recorded:
    _check(request, ledger.read(WorkTree(root)))
    settings, expires = terms.parse_settings(request.settings), terms.parse_expiry(request.expires)
    source, stated = source_name(root, request.source), " ".join(request.conditions.split())
    page = load(root, [source], limits)[source]
    reading = _read(page, source, request.target, stated)
    quoted = conditions.stated(stated, reading.passage)
    if stated and not quoted:
        log.warning(
            worded(
                "the conditions are not in the source, so they are kept as your words and not watched.",
                "来源中没有这些条件，因此它们作为你的描述保存，不会被监测。",
            )
        )
    claim = Claim(
        name=request.name,
        source=source,
        reading=reading,
        expires=expires,
        conditions=stated,
        conditions_quoted=quoted,
        settings=settings,
        essential=tuple(dict.fromkeys(filter(None, map(str.strip, request.essential)))),
        track=request.track,
        metric=request.metric,
    )
    ledger.append(root, "add", claim, is_later_reading=is_later_reading(page, reading.anchor))
    return Recorded((state_of(claim, "NEW", reading),))


def _check(request: Request, book: ledger.Ledger) -> None:
    terms.check_name(request.name, [*book.claims, *book.retired, *book.damaged])
    if request.name in book.damaged:
        raise InputError(book.damaged[request.name])
    if request.name in book.claims and not request.replace:
        raise InputError(
            worded(
                f"there is already a claim `{request.name}`. Choose another name, or give --replace to "
                "record it anew. Its history is kept.",
                f"已有声明 `{request.name}`。请另取一个名称，或给出 --replace 重新记录，其历史会保留。",
            )
        )
    if bool(request.track) != bool(request.metric):
        raise InputError(
            worded(
                "a claim is linked to a track and a metric together. Give both --track and --metric.",
                "声明须同时关联轨道和指标。请同时给出 --track 和 --metric。",
            )
        )


def _read(page: Document | InputError, source: str, target: Target, stated: str) -> Reading:
    if isinstance(page, InputError):
        raise InputError(str(page), source)
    try:
        return first_reading(page, target, stated)
    except InputError as error:
        raise InputError(page.obstacle or str(error), source) from error
