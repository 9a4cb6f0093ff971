"""Replies that are read when they are asked for. A sample needs a few dozen of what may be 100,000."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter

from evalcite.core.run import Row, Run
from evalcite.execution.labelling.replies import RatedReply, Replies
from evalcite.execution.responses import Responses, bytes_behind, calls_behind, header_of, responses_path
from evalcite.features.cases.lines import SortedLines
from evalcite.features.cases.recorded import RecordedResponses
from evalcite.vcs.tree import Tree

Read = Callable[[Sequence[Row], Responses], Replies]

_case_of = attrgetter("case")


class OnDemand(Mapping[tuple[str, int], RatedReply]):
    def __init__(self, run: Run, recorded: RecordedResponses, read: Read) -> None:
        rows = self._rows = run.rows

        @cache
        def of_case(case: str) -> Replies:
            own = rows[bisect_left(rows, case, key=_case_of) : bisect_right(rows, case, key=_case_of)]
            return read(own, replace(recorded.header, attempts=recorded.attempts(case)))

        self._of_case = of_case

    def __getitem__(self, key: tuple[str, int]) -> RatedReply:
        return self._of_case(key[0])[key]

    def __iter__(self) -> Iterator[tuple[str, int]]:
        return (key for case in dict.fromkeys(map(_case_of, self._rows)) for key in self._of_case(case))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def replies_on_demand(tree: Tree, run: Run, read: Read) -> Replies | None:
    """From the same responses as `responses_behind` gives. None if those are not at hand."""
    data = bytes_behind(tree, run)
    header = header_of(data, responses_path(run.record.labels.track))
    if not header or header.plan.calls != calls_behind(run):
        return None
    return OnDemand(run, RecordedResponses(SortedLines(data).headed()), read)
