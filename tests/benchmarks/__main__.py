"""Measures the figures in docs/speed.md, on Linux or macOS:  python -m tests.benchmarks FOLDER [REPEATS]

The inputs are made in FOLDER once, and reused.
"""

import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks import inputs, probes

MONTHS = {
    "small": (inputs.federation, 5_000, 20),
    "large": (inputs.federation, 50_000, 200),
    "tenth": (inputs.world, 190_000, 660),
    "world": (inputs.world, 1_900_000, 6_600),
}


def apart(function, *arguments):
    """In a process of its own, so that its memory is not counted as the next command's."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def rate(*arguments):
    """Seconds, and peak memory in MB, of the whole command."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "processor", "rate", *map(str, arguments), "--type", "standard"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def one_round(folder):
    small, large, tenth, world = (folder / name for name in MONTHS)
    found = {}
    for month in (small, large):
        found[month.name] = rate(month / "events", "--list", month / "list.xlsx", "-o", month / "report.xlsx")
    found["next month"] = rate(large / "next", "--list", large / "report.xlsx", "-o", large / "next.xlsx")
    rate(large / "events", "--list", large / "list.xlsx", "--csv", large / "csv")
    found["large, pandas"] = apart(probes.pandas_with_excel, large), 0
    for month in (tenth, world):
        found[month.name] = rate(month / "events", "--list", month / "list.txt", "--csv", month / "csv")
    found["world, pandas"] = apart(probes.pandas_with_text, world), 0
    return found


def main(folder, repeats=3):
    for name, (make, size, count) in MONTHS.items():
        if not (folder / name).exists():
            apart(make, folder / name, size, count)
    rounds = [one_round(folder) for _ in range(repeats)]
    for name in rounds[0]:
        times, memory = zip(*(found[name] for found in rounds), strict=True)
        print(
            f"{name:14} {statistics.median(times):6.1f} s ({min(times):.1f} to {max(times):.1f})",
            f"{max(memory):.0f} MB" * any(memory),
        )
    for one, other in (
        ("large", "large, pandas"),
        ("next month", "large"),
        ("world", "world, pandas"),
        ("large", "small"),
        ("world", "tenth"),
    ):
        ratios = [found[one][0] / found[other][0] for found in rounds]
        print(f"{one} / {other}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
    print("engine {:.2f} s, reference {:.1f} s".format(*apart(probes.engine_and_reference)))
    for listed, wanted in ((50_000, 500), (500_000, 5_000)):
        print(f"{wanted} misspelt names among {listed}: {apart(probes.suggestions, listed, wanted):.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
