"""Run skyrelay or a peer as a child process, and measure it."""

import json
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

BENCHES = Path(__file__).resolve().parent
REPOSITORY = BENCHES.parent


class BenchmarkError(Exception):
    """A program failed or gave a wrong answer."""


@dataclass(frozen=True)
class Run:
    """The JSON that a process printed, and what the whole process cost."""

    output: dict[str, Any]
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Skyrelay:
    binary: Path

    def run(self, command: str, name: str, options: str) -> Run:
        """Run a command on a scenario file, or on a shipped scenario by name."""
        arguments = [command, scenario(name), *options.split(), "--json"]
        return measure([str(self.binary), *arguments], REPOSITORY)

    def large_town(self, folder: str) -> str:
        """Generate a town of 10,000 nodes and 1,000 UAVs, and give its file."""
        file = str(Path(folder) / "large.json")
        options = ["--nodes", "10000", "--uavs", "1000", "-o", file]
        subprocess.run([self.binary, "generate", *options], check=True)
        return file


def scenario(name: str) -> str:
    if name.endswith(".json"):
        return name
    return str(REPOSITORY / "scenarios" / f"{name}.json")


def run_peer(
    module: str, *arguments: str, python: str = sys.executable
) -> dict[str, Any]:
    """A peer's result. Peers time themselves, leaving out start-up and model building.

    They run apart because Linux counts this process's peak memory in every child's.
    """
    command = [python, "-m", f"peers.{module}", *arguments]
    return measure(command, BENCHES).output


def measure(command: list[str], directory: Path, log: IO[str] | None = None) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=directory, stdout=subprocess.PIPE, stderr=log
    ) as child:
        assert child.stdout is not None
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    wall_seconds = time.perf_counter() - start
    if child.returncode != 0:
        raise BenchmarkError(f"{shlex.join(command)} exited with {child.returncode}")
    return Run(
        output=json.loads(printed),
        wall_seconds=wall_seconds,
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        peak_bytes=usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
    )
