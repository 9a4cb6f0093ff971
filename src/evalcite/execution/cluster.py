"""`executor: dask://HOST:PORT`: make each call on a Dask worker.

Only the call travels. The journal, the rate limit, resends and verdicts stay here, and so does the gold.
"""

import asyncio
import posixpath
import secrets
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.execution import cluster_worker
from evalcite.execution.cluster_worker import CORPUS, Call, Done, Shipment
from evalcite.execution.executor import Outcome
from evalcite.files import bundle
from evalcite.processes.watch import hook
from evalcite.processes.watch.watching import Event
from evalcite.project.layout import PROMPTS, SUITE
from evalcite.project.params.track import Track
from evalcite.project.suite.world import WORLD
from evalcite.project.targets.base import INTERRUPTED, Data, MismatchError
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree, is_within

try:
    import distributed
except ImportError:
    raise InputError(
        worded(
            'a `dask://` executor needs Dask. Run `pip install "evalcite[dask]"`.',
            '`dask://` 执行器需要 Dask。请运行 `pip install "evalcite[dask]"`。',
        )
    ) from None

_SECONDS_TO_CONNECT = 10
_SECONDS_WITHOUT_WORKERS = 30


class ClusterExecutor:
    def __init__(self, track: Track, root: Path, corpus: Path, used: Iterable[str]) -> None:
        """`used` are the files outside its `code` that the system is known to need."""
        self._track, self._root, self._corpus, self._used = track, root, corpus, list(used)
        self._events = [Event("check", path, hook.mark(str(root / path))) for path in self._used]
        self._key = f"evalcite-shipment-{secrets.token_hex(8)}"
        self._client: Any = None
        self._shipment: Any = None
        self._homes: dict[str, str] = {}
        """For each session, the worker that may remember it."""

    async def open(self) -> None:
        address = self._track.runner.executor.removeprefix("dask://")
        try:
            self._client = await distributed.Client(
                address, asynchronous=True, set_as_default=False, timeout=_SECONDS_TO_CONNECT
            )
        except OSError:
            raise self._refusal(
                worded("no Dask scheduler answers there. Start one", "该地址没有 Dask 调度器应答。请启动一个")
            ) from None
        await self._require_workers()
        await self._require_same_version()
        held = Holdings(WorkTree(self._root))
        files = {path: self._root / path for path in _system_files(held, [*self._track.code, *self._used])}
        files[CORPUS] = self._corpus
        packed = bundle.pack({held.name_of(path): file for path, file in files.items()})
        shipment = Shipment(self._key, self._track, packed, held.name_of("."))
        with warnings.catch_warnings():
            # Scattering it, as Dask advises for large data, would lose it with the worker that held it.
            warnings.filterwarnings("ignore", "Sending large graph")
            self._shipment = self._client.submit(cluster_worker.hold, shipment, key=self._key)

    async def send(self, case: Data, run: Data) -> Outcome:
        return await self._submit(Call("send", case, run), run.get("session", ""))

    async def act(self, case: Data, run: Data) -> Outcome:
        return await self._submit(Call("act", case, run), run["session"])

    async def end(self, session: str) -> None:
        if session in self._homes:
            await self._submit(Call("end", session), session)
            self._homes.pop(session, None)

    async def _submit(self, call: Call, session: str) -> Outcome:
        """The call goes as one object, which Dask does not search for names of tasks."""
        home = self._homes.get(session)
        future = self._client.submit(cluster_worker.send, self._shipment, call, pure=False, workers=home)
        try:
            outcome = await self._result(future, home)
        except distributed.KilledWorker:
            # English: stored in runs.
            return Outcome(error="worker_lost", message="its Dask workers kept dying", retry_after=0)
        except distributed.client.FutureCancelledError:
            raise self._refusal(
                worded(
                    "the scheduler was lost or cancelled the run. Check it",
                    "调度器已失联，或取消了这次运行。请检查它",
                )
            ) from None
        finally:
            future.release()
        if isinstance(outcome, InputError):
            raise _from_worker(outcome)
        if not outcome:
            del self._homes[session]
            # English: stored in runs.
            return Outcome(error=INTERRUPTED, message="its Dask worker was lost", retry_after=0)
        if session:
            self._homes[session] = outcome.worker
        # A worker has copies, with times of their own, and lacks what was not sent.
        for event in outcome.events:
            mark = event.mark and hook.mark(str(self._root / event.name))
            if mark or event.kind in ("list", "unwatched", "start"):
                self._events.append(event._replace(mark=mark))
        return outcome.outcome

    def events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    async def environment(self) -> Data:
        found = await self._on_workers(cluster_worker.environment, self._key)
        reports = [found[worker] for worker in sorted(found)]
        if error := next((report for report in reports if isinstance(report, MismatchError)), None):
            raise _from_worker(error)
        return next((report for report in reports if isinstance(report, dict) and report), {})

    async def close(self) -> None:
        if self._client:
            await self._on_workers(cluster_worker.close, self._key)
            await self._client.close()

    async def _result(self, future: Any, home: str | None) -> Done | InputError | None:
        """None if the one worker that may run it is gone."""
        result = asyncio.ensure_future(future.result())
        try:
            while not (await asyncio.wait([result], timeout=_SECONDS_TO_CONNECT))[0]:
                await self._require_workers()
                if home and home not in await self._client.nthreads():
                    return None
            found: Done | InputError = result.result()
            return found
        finally:
            result.cancel()

    async def _require_workers(self) -> None:
        try:
            await self._client.wait_for_workers(1, timeout=_SECONDS_WITHOUT_WORKERS)
        except (OSError, AttributeError):  # A client that has lost its scheduler raises either.
            raise self._refusal(
                worded(
                    "the cluster has no workers, or is gone. Start some",
                    "集群没有 worker，或已不存在。请启动 worker",
                )
            ) from None

    async def _require_same_version(self) -> None:
        ours = version("evalcite")
        for worker, theirs in (await self._on_workers(version, "evalcite")).items():
            if theirs != ours and not isinstance(theirs, OSError):
                raise self._refusal(
                    worded(
                        f"worker {worker} does not have evalcite {ours}. Install it there",
                        f"worker {worker} 上没有 evalcite {ours}。请在那里安装",
                    )
                )

    async def _on_workers(self, function: Any, *arguments: Any) -> dict[str, Any]:
        """Each worker's result or error. Nothing, if the cluster is gone."""
        if self._client.status == "running":
            with suppress(OSError):
                async with asyncio.timeout(_SECONDS_WITHOUT_WORKERS):
                    return dict(await self._client.run(function, *arguments, on_error="return"))
        return {}

    def _refusal(self, problem: str) -> InputError:
        executor = self._track.runner.executor
        return InputError(
            worded(
                f"cannot run on {executor}: {problem}, or write `executor: local`.",
                f"无法在 {executor} 上运行：{problem}，或改写为 `executor: local`。",
            )
        )


def _from_worker(error: InputError) -> InputError:
    return type(error)(worded(f"on a Dask worker: {error}", f"在 Dask worker 上：{error}"))


def _system_files(held: Holdings, paths: Sequence[str]) -> list[str]:
    """What version control holds at the paths, with the prompts and the recorded world. Never the cases."""
    own = [name for path in paths for name in held.at([path]) or [path] if not is_within(name, SUITE)]
    folders = (folder for path in paths for folder in PurePosixPath(path).parents)
    return [*own, *(posixpath.normpath(folder / "__init__.py") for folder in folders), PROMPTS, WORLD]
