"""The view of `refresh`: a line for each change, as compilers print them."""

from collections.abc import Iterator, Sequence

from evalcite.core.escape import one_line
from evalcite.core.language import COMMA
from evalcite.core.pipeline import UNRECORDED
from evalcite.features.audit.words import UNREAD
from evalcite.features.cite.keep import to_commit
from evalcite.features.refresh import words
from evalcite.features.refresh.result import DELIBERATE, Refresh, Rewritten
from evalcite.output.blocks import Block, Text


def lines(found: Refresh, check: bool) -> list[str]:
    return [one_line(line) for line in _lines(found, check)]


def as_blocks(found: Refresh, check: bool) -> list[Block]:
    """For a notebook. A terminal gets the lines, which it must not wrap."""
    return [Text(line) for line in lines(found, check)]


def _lines(found: Refresh, check: bool) -> Iterator[str]:
    for moved in found.changes:
        fields = [name for name in moved.differs if name != UNRECORDED]
        differs = (
            words.DIFFERS(fields=COMMA().join(fields)) if fields else words.UNRECORDED() * bool(moved.differs)
        )
        numbers = _numbers(moved.numbers) or words.SAME_NUMBER()
        yield words.MOVED(**vars(moved) | {"numbers": numbers, "differs": differs})
    for left in found.left:
        yield words.LEFT(**vars(left))
        yield from [words.TO_WRITE(numbers=_numbers(left.numbers))] if left.numbers else ()
        yield from [words.TO_PASTE(footnote=left.footnote)] if left.footnote else ()
    yield from ((words.WRONG if doubt.is_wrong else words.REVIEW)(**vars(doubt)) for doubt in found.review)
    yield from (UNREAD(**vars(unread)) for unread in found.unread)
    history = sum(left.reason in DELIBERATE for left in found.left)
    yield words.SUMMARY(
        verb=(words.WOULD if check else words.DID)(),
        moved=len(found.changes),
        current=found.current,
        history=history,
        left=len(found.left) - history,
        review=len(found.review),
    )
    if found.files:
        yield words.COMMIT(files=to_commit(found.kept, found.files))


def _numbers(numbers: Sequence[Rewritten]) -> str:
    return COMMA().join(f"{number.old} → {number.new}" for number in numbers)
