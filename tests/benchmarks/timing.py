"""Timing a command or a piece of code, and printing the medians."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple


class Took(NamedTuple):
    wall: float
    cpu: float  # user and system
    memory: float = 0  # a command's peak, in MB

    def after(self, earlier):
        return Took(earlier.wall + self.wall, earlier.cpu + self.cpu)


class Stopwatch:
    """For work in this process, in any thread."""

    def __init__(self):
        self.wall, self.cpu = time.perf_counter(), time.process_time()

    def read(self):
        return Took(time.perf_counter() - self.wall, time.process_time() - self.cpu)


def apart(function, *arguments):
    """In a process of its own, so that its memory is not counted as the next command's."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def python(*arguments, exits_with=0):
    """The whole command, from Python's start."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == exits_with, command
    memory = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Took(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, memory)


def run(*arguments, exits_with=0):
    return python("-m", "processor", *arguments, exits_with=exits_with)


def rate(*arguments, exits_with=0):
    return run("rate", *arguments, "--type", "standard", exits_with=exits_with)


def _spread(figures):
    return f"{statistics.median(figures):.3f} ({min(figures):.3f} to {max(figures):.3f})"


def show(rounds, ratios):
    """Each round gives what each piece of work took. Ratios are taken within a round."""
    for name in rounds[0]:
        wall, cpu, memory = zip(*(found[name] for found in rounds), strict=True)
        print(
            f"{name:24} wall {_spread(wall)}, CPU {_spread(cpu)}",
            f"{max(memory):.0f} MB" * any(memory),
        )
    for one, other in ratios:
        wall = _spread([found[one].wall / found[other].wall for found in rounds])
        print(
            f"{one} / {other}: wall {wall}, CPU {_spread([found[one].cpu / found[other].cpu for found in rounds])}"
        )
