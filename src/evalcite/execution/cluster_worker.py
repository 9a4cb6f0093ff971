"""What runs on a Dask worker: a local executor for each run, in a folder that holds the shipped files."""

import asyncio
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from evalcite.core import language
from evalcite.core.errors import InputError
from evalcite.execution.executor import LocalExecutor, Outcome
from evalcite.files import bundle
from evalcite.processes.watch.watching import Event
from evalcite.project.layout import FROZEN
from evalcite.project.params.track import Track
from evalcite.project.targets.base import Data

CORPUS = f"{FROZEN}/corpus.jsonl"

_SECONDS_BETWEEN_CHECKS = 2


class Shipment:
    """Not a dataclass, which Dask would take apart."""

    def __init__(self, key: str, track: Track, files: bytes, folder: str) -> None:
        """`folder` is the project's place among the files."""
        self.key, self.track, self.files, self.folder = key, track, files, folder
        self.language = "zh" if language.messages_are_chinese() else "en"


class Call:
    def __init__(self, method: str, *arguments: Data | str) -> None:
        """`method` is the executor's `send`, `act` or `end`."""
        self.method, self.arguments = method, arguments


class Done(NamedTuple):
    outcome: Outcome
    events: list[Event]
    worker: str


@dataclass
class _Session:
    ready: asyncio.Future[LocalExecutor] = field(default_factory=asyncio.Future)
    keeper: asyncio.Task[None] | None = None


_sessions: dict[str, _Session] = {}


def hold(shipment: Shipment) -> Shipment:
    return shipment


async def send(shipment: Shipment, call: Call) -> Done | InputError:
    """An error is returned, since Dask would log a raised one along with the call."""
    from distributed import get_worker

    language.choose(shipment.language)
    if not (session := _sessions.get(shipment.key)):
        session = _sessions[shipment.key] = _Session()
        session.keeper = asyncio.create_task(_keep(shipment, session))
    try:
        executor = await asyncio.shield(session.ready)
        outcome = await getattr(executor, call.method)(*call.arguments) or Outcome()
        return Done(outcome, executor.events(), get_worker().address)
    except InputError as error:
        return error


async def environment(key: str) -> Data | InputError:
    session = _sessions.get(key)
    try:
        return await (await session.ready).environment() if session else {}
    except InputError as error:
        return error


async def close(key: str) -> None:
    if (session := _sessions.get(key)) and session.keeper:
        session.keeper.cancel()
        await asyncio.wait([session.keeper])


async def _keep(shipment: Shipment, session: _Session) -> None:
    """Hold the system open while the runner is there. A killed runner cannot say that it has gone."""
    try:
        with tempfile.TemporaryDirectory(prefix="evalcite-") as name:
            root = Path(name).resolve() / shipment.folder
            await asyncio.to_thread(bundle.unpack, shipment.files, Path(name))
            executor = LocalExecutor(shipment.track, root, root / CORPUS)
            try:
                await executor.open()
                session.ready.set_result(executor)
                while await _is_wanted(shipment.key):
                    await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
            finally:
                await executor.close()
    except Exception as error:
        if not session.ready.done():
            session.ready.set_exception(error)
    finally:
        session.ready.cancel()
        del _sessions[shipment.key]


async def _is_wanted(key: str) -> bool:
    """The scheduler forgets a shipment when its client disconnects."""
    from distributed import get_worker

    with suppress(OSError):
        return bool((await get_worker().scheduler.get_task_status(keys=[key])).get(key))
    return False
