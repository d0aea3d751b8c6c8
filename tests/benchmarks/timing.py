"""Times a command or a piece of code, and prints the medians."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

# The system gives a process's peak memory in bytes on macOS, and in kilobytes on Linux.
_MAXRSS_UNITS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Timing(NamedTuple):
    """The seconds that some work took. `cpu` is user and system time together."""

    wall: float
    cpu: float
    # Memory is measured only for a whole command.
    peak_megabytes: float = 0

    def plus(self, other):
        return Timing(self.wall + other.wall, self.cpu + other.cpu)


class Stopwatch:
    """Times the work of this process, in any thread, from the moment that it is made."""

    def __init__(self):
        self.wall_start = time.perf_counter()
        self.cpu_start = time.process_time()

    def elapsed(self):
        return Timing(time.perf_counter() - self.wall_start, time.process_time() - self.cpu_start)


def call_in_subprocess(function, *arguments):
    """Calls a function in a new process, so that its memory is not counted as a later command's."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def time_python(*arguments, exit_code=0):
    """Times a whole Python command, from the interpreter's start, and checks its exit code."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == exit_code, command
    return Timing(
        wall=time.perf_counter() - start,
        cpu=usage.ru_utime + usage.ru_stime,
        peak_megabytes=usage.ru_maxrss / _MAXRSS_UNITS_PER_MEGABYTE,
    )


def time_command(*arguments, exit_code=0):
    return time_python("-m", "processor", *arguments, exit_code=exit_code)


def time_rate(events, rating_list, *options, exit_code=0):
    arguments = [events, "--list", rating_list, *options, "--type", "standard"]
    return time_command("rate", *arguments, exit_code=exit_code)


def _format_median_and_range(figures):
    return f"{statistics.median(figures):.3f} ({min(figures):.3f} to {max(figures):.3f})"


def _format_times(wall_figures, cpu_figures):
    wall = _format_median_and_range(wall_figures)
    cpu = _format_median_and_range(cpu_figures)
    return f"wall {wall}, CPU {cpu}"


def print_timings(rounds, ratios=()):
    """Prints the median and range of each measurement, and then of each ratio.

    Each round is a dict of timings by name. A ratio is two names, and is taken within a round.
    """
    for name in rounds[0]:
        wall, cpu, megabytes = zip(*(timings[name] for timings in rounds), strict=True)
        memory = f"{max(megabytes):.0f} MB" if any(megabytes) else ""
        print(f"{name:24} {_format_times(wall, cpu)} {memory}")
    for name, baseline in ratios:
        wall = [timings[name].wall / timings[baseline].wall for timings in rounds]
        cpu = [timings[name].cpu / timings[baseline].cpu for timings in rounds]
        print(f"{name} / {baseline}: {_format_times(wall, cpu)}")
