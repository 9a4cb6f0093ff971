"""What the benchmarks share: a stopwatch for whole processes, the peers' environments, and verdicts."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

ROOT = Path(__file__).resolve().parent.parent
EVALCITE = [sys.executable, "-P", "-m", "evalcite"]

# An installed package has its bytecode, so an editable one is allowed to write it.
_UNSET = ("OPENAI_API_KEY", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in _UNSET} | {
    "DVC_NO_ANALYTICS": "1",
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    **{f"GIT_{who}_{what}": "bench" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
}

Command = Sequence[str | Path]
_verdicts: list[bool] = []


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of the process and all that it started."""
    megabytes: float = 0
    """The peak of the largest of them. It starts from this process's own, so keep that small."""
    output: bytes = b""


def measure(command: Command, folder: Path = ROOT, stdin: bytes = b"", **variables: str) -> Cost:
    """Run a command, and end the benchmark if it fails."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=ENVIRONMENT | variables, stdin=given, stdout=out, stderr=err
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode:
            said = (err.read() or out.read(2000)).decode(errors="replace")
            sys.exit(f"{command} exited with {process.returncode}:\n{said}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(wall, usage.ru_utime + usage.ru_stime, megabytes, out.read())


def medians(commands: Sequence[Command], folder: Path, rounds: int, **variables: str) -> list[Cost]:
    """Each command's run with the median wall time. They take turns, so that they share any disturbance."""
    turns = [[measure(command, folder, **variables) for command in commands] for _ in range(rounds)]
    return [sorted(costs)[rounds // 2] for costs in zip(*turns, strict=True)]


def fast_import(folder: Path, commits: Sequence[dict[str, bytes]], parent: str = "") -> None:
    """Add a commit to `main` for each set of changed files, and check out the last."""
    stream = []
    for number, files in enumerate(commits):
        stream.append(b"commit refs/heads/main\ncommitter bench <bench> %d +0000\n" % (1.8e9 + number * 3600))
        stream.append(b"data <<END\nChange %d\nEND\n" % number)
        stream += [f"from {parent}\n".encode()] if parent and not number else []
        stream += [b"M 644 inline %s\ndata %d\n%s\n" % (n.encode(), len(d), d) for n, d in files.items()]
    measure(["git", "fast-import", "--quiet"], folder, b"".join(stream))
    measure(["git", "reset", "-q", "--hard"], folder)


def peer_python(name: str, *pins: str) -> Path:
    """The Python of `.venv-NAME`, which is made and filled as needed."""
    folder = ROOT / f".venv-{name}"
    if not (folder / "bin/pip").exists():
        measure([sys.executable, "-m", "venv", folder])
    measure([folder / "bin/python", "-m", "pip", "install", "--disable-pip-version-check", *pins])
    return folder / "bin/python"


def show(name: str, cost: Cost, remark: str = "") -> None:
    print(f"  {name:44}{cost.wall:8.2f} s wall {cost.cpu:8.2f} s CPU  {remark}".rstrip(), flush=True)


def at_least(name: str, value: float, target: float, form: str = ".1f") -> None:
    _judge(name, f"{value:{form}}, target at least {target:{form}}", value >= target)


def at_most(name: str, value: float, target: float, form: str = ".1f") -> None:
    _judge(name, f"{value:{form}}, target at most {target:{form}}", value <= target)


def run(main: Callable[[], None]) -> NoReturn:
    """Run a benchmark. It exits with 1 if it missed a target."""
    started = time.perf_counter()
    print(_hardware(), flush=True)
    main()
    print(f"{sum(_verdicts)} of {len(_verdicts)} targets met, in {time.perf_counter() - started:.0f} s")
    sys.exit(not all(_verdicts))


def _judge(name: str, figures: str, is_met: bool) -> None:
    _verdicts.append(is_met)
    print(f"  {name}: {figures}: {'met' if is_met else 'MISSED'}", flush=True)


def _hardware() -> str:
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{models[0] if models else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB, "
        f"{platform.system()}, Python {platform.python_version()}; load {os.getloadavg()[0]:.1f}"
    )
