"""Timing one job against its peer."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from sympy.core.cache import clear_cache

CAP = 60  # seconds that a peer may take; past this its time counts as the cap
BUDGET = 3  # seconds spent repeating one side

Job = Callable[[], object]


@dataclass(frozen=True)
class Race:
    work: str
    peer: str
    limit: float | None  # the largest ratio that meets the target
    sides: Callable[[], tuple[Job, Job]]  # builds the input, and returns ours and the peer's
    is_warm: bool = False  # whether the caches are left as a session would have them


def run(race: Race) -> tuple[float, float]:
    """The best time of each side. They take turns, so that both meet the same load."""
    ours, theirs = race.sides()
    first = _in_child(theirs)
    ours()
    best, spent = [float("inf"), first], [0.0, first]
    for turn in range(200):
        for side, job in enumerate((ours, theirs)):
            if spent[side] < BUDGET or (turn < 5 and best[side] < 5):
                took = _once(job, race.is_warm)
                best[side], spent[side] = min(best[side], took), spent[side] + took
    return best[0], best[1]


def python(*arguments: str) -> Job:
    """A whole process."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, check=True, capture_output=True, env=environment)


def peak_megabytes(*arguments: str) -> float:
    """Measured from a small parent, since a child starts with its parent's high-water mark."""
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = python("-c", probe, sys.executable, *arguments)()
    return int(done.stdout) / (2**20 if sys.platform == "darwin" else 2**10)


def _forget() -> None:
    clear_cache()
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("exactproj") else ():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


def _once(job: Job, is_warm: bool = False) -> float:
    if not is_warm:
        _forget()
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def _in_child(job: Job) -> float:
    """In a process of its own, which can be stopped at the cap."""
    context = multiprocessing.get_context("fork")
    near, far = context.Pipe()
    child = context.Process(target=lambda: far.send(_once(job)))
    child.start()
    child.join(CAP)
    if child.exitcode:
        raise RuntimeError("the peer failed")
    child.kill()
    return near.recv() if near.poll() else CAP
