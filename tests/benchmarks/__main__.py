"""Measures `rate` for docs/speed.md, on Linux or macOS.

    python -m tests.benchmarks FOLDER [REPEATS]

The inputs are made in FOLDER once, and reused.
"""

import sys
from functools import partial
from pathlib import Path

from tests.benchmarks import floors, inputs, probes
from tests.benchmarks.timing import call_in_subprocess, print_timings, time_rate

# Each of these functions writes its inputs into the folder of that name.
ORDINARY_MONTHS = {
    "small": partial(inputs.write_federation, player_count=5_000, event_count=20),
    "large": partial(inputs.write_federation, player_count=50_000, event_count=200),
    "tenth": partial(inputs.write_world, player_count=190_000, event_count=660),
    "world": partial(inputs.write_world, player_count=1_900_000, event_count=6_600),
}
# Each of these is a CSV list and a folder of events.
AWKWARD_MONTHS = {
    "50 evenings": partial(inputs.write_evenings, evening_count=50),
    "500 evenings": partial(inputs.write_evenings, evening_count=500),
    "500 newcomers": partial(inputs.write_namesakes, newcomer_count=500),
    "5000 newcomers": partial(inputs.write_namesakes, newcomer_count=5_000),
}
RATIOS = [
    ("large", "large, pandas"),
    ("large, floor", "large, pandas"),
    ("next month", "large"),
    ("world", "world, pandas"),
    ("world, floor", "world, pandas"),
    ("world, next month", "world"),
    ("large", "small"),
    ("world", "tenth"),
    ("500 evenings", "50 evenings"),
    ("5000 newcomers", "500 newcomers"),
]


def measure_federation(folder):
    timings = {}
    for name in ("small", "large"):
        month = folder / name
        timings[name] = time_rate(
            month / "events", month / "list.xlsx", "-o", month / "report.xlsx"
        )
    large = folder / "large"
    timings["next month"] = time_rate(
        large / "next", large / "report.xlsx", "-o", large / "next.xlsx"
    )
    # This run only makes the tables that pandas is then timed on writing.
    time_rate(large / "events", large / "list.xlsx", "--csv", large / "csv")
    timings["large, pandas"] = call_in_subprocess(probes.time_pandas_with_excel, large)
    timings["large, floor"] = call_in_subprocess(floors.time_excel_floor, large)
    return timings


def measure_world(folder):
    timings = {}
    for name in ("tenth", "world"):
        month = folder / name
        timings[name] = time_rate(month / "events", month / "list.txt", "--csv", month / "csv")
    world = folder / "world"
    timings["world, pandas"] = call_in_subprocess(probes.time_pandas_with_text, world)
    timings["world, floor"] = call_in_subprocess(floors.time_text_floor, world)
    no_events = world / "no events"
    no_events.mkdir(exist_ok=True)
    timings["world, next month"] = time_rate(no_events, world / "csv", "--csv", world / "next")
    return timings


def measure_awkward_months(folder):
    timings = {}
    for name in AWKWARD_MONTHS:
        month = folder / name
        # Each newcomer raises a question, and so those runs stop.
        exit_code = 1 if "newcomers" in name else 0
        timings[name] = time_rate(
            month / "events", month / "list.csv", "--csv", month / "csv", exit_code=exit_code
        )
    return timings


def measure_round(folder):
    return measure_federation(folder) | measure_world(folder) | measure_awkward_months(folder)


def main(folder, repeats=3):
    for name, write_inputs in (ORDINARY_MONTHS | AWKWARD_MONTHS).items():
        if not (folder / name).exists():
            call_in_subprocess(write_inputs, folder / name)
    print_timings([measure_round(folder) for _ in range(repeats)], RATIOS)

    engine_seconds, reference_seconds = call_in_subprocess(probes.time_engine_and_reference)
    print(f"engine {engine_seconds:.2f} s, reference {reference_seconds:.1f} s")
    for player_count, misspelt_count in ((50_000, 500), (500_000, 5_000)):
        seconds = call_in_subprocess(probes.time_suggestions, player_count, misspelt_count)
        print(f"{misspelt_count} misspelt names among {player_count}: {seconds:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
