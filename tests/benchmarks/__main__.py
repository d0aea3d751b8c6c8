"""Measures `rate` for docs/speed.md, on Linux or macOS:  python -m tests.benchmarks FOLDER [REPEATS]

The inputs are made in FOLDER once, and reused.
"""

import sys
from pathlib import Path

from tests.benchmarks import floors, inputs, probes
from tests.benchmarks.timing import apart, rate, show

MONTHS = {
    "small": (inputs.federation, 5_000, 20),
    "large": (inputs.federation, 50_000, 200),
    "tenth": (inputs.world, 190_000, 660),
    "world": (inputs.world, 1_900_000, 6_600),
}
# Each is a CSV list and a folder of events.
AWKWARD = {
    "50 evenings": (inputs.evenings, 50),
    "500 evenings": (inputs.evenings, 500),
    "500 newcomers": (inputs.namesakes, 500),
    "5000 newcomers": (inputs.namesakes, 5_000),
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


def one_round(folder):
    small, large, tenth, world = (folder / name for name in MONTHS)
    found = {}
    for month in (small, large):
        found[month.name] = rate(
            month / "events", "--list", month / "list.xlsx", "-o", month / "report.xlsx"
        )
    found["next month"] = rate(
        large / "next", "--list", large / "report.xlsx", "-o", large / "next.xlsx"
    )
    rate(large / "events", "--list", large / "list.xlsx", "--csv", large / "csv")
    found["large, pandas"] = apart(probes.pandas_with_excel, large)
    found["large, floor"] = apart(floors.with_excel, large)
    for month in (tenth, world):
        found[month.name] = rate(
            month / "events", "--list", month / "list.txt", "--csv", month / "csv"
        )
    found["world, pandas"] = apart(probes.pandas_with_text, world)
    found["world, floor"] = apart(floors.with_text, world)
    (world / "no events").mkdir(exist_ok=True)
    found["world, next month"] = rate(
        world / "no events", "--list", world / "csv", "--csv", world / "next"
    )
    for month in (folder / name for name in AWKWARD):
        status = 1 if "newcomers" in month.name else 0  # each of them is a question
        found[month.name] = rate(
            month / "events",
            "--list",
            month / "list.csv",
            "--csv",
            month / "csv",
            exits_with=status,
        )
    return found


def main(folder, repeats=3):
    for name, (make, *sizes) in (MONTHS | AWKWARD).items():
        if not (folder / name).exists():
            apart(make, folder / name, *sizes)
    show([one_round(folder) for _ in range(repeats)], RATIOS)
    print("engine {:.2f} s, reference {:.1f} s".format(*apart(probes.engine_and_reference)))
    for listed, wanted in ((50_000, 500), (500_000, 5_000)):
        print(
            f"{wanted} misspelt names among {listed}: {apart(probes.suggestions, listed, wanted):.1f} s"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
