"""Measures publishing and the app for docs/speed.md:  python -m tests.benchmarks.federation FOLDER [REPEATS]

The inputs and 35 published months are made in FOLDER once, and reused.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import inputs, pages
from tests.benchmarks.timing import apart, rate, run, show

PLAYERS, FILES, FILES_IN_EARLIER_MONTHS = 50_000, 200, 20


def init(federation, large):
    run("init", federation, "--list", f"2025-12={large / 'list.xlsx'}", "--type", "standard")


def show_site(federation, latest):
    site = federation / "public" / "site"
    files = [path for path in site.rglob("*") if path.is_file()]
    first_view = [*site.glob("*.*"), site / "data" / "about.js", site / "data" / latest / "news.js"]
    for name, paths in {
        "site": files,
        "first view": first_view,
        "first search": [site / "data" / "names.js"],
    }.items():
        print(
            f"{name} at {latest}: {len(paths)} files, {sum(path.stat().st_size for path in paths):,} bytes"
        )


def first_month(large, scratch):
    federation = scratch / "federation"
    shutil.rmtree(federation, ignore_errors=True)
    init(federation, large)
    shutil.copytree(large / "events", federation / "2026-01")
    found = {
        "rate": rate(large / "events", "--list", large / "list.xlsx", "-o", scratch / "report.xlsx")
    }
    found |= apart(pages.answering, shutil.copytree(federation, scratch / "app"))
    shutil.rmtree(scratch / "app")
    found["publish"] = run("publish", federation)
    shutil.rmtree(federation / "public")
    found["public files alone"] = run("publish", federation)
    return found


def measure_first_month(large, repeats):
    with tempfile.TemporaryDirectory() as scratch:
        rounds = [first_month(large, Path(scratch)) for _ in range(repeats)]
        show(rounds, [(name, "rate") for name in rounds[0] if name != "rate"])
        show_site(Path(scratch, "federation"), "2026-01")


def make_years(years, large):
    init(years, large)
    apart(inputs.months, years, PLAYERS, FILES_IN_EARLIER_MONTHS, range(35))
    run("publish", years)


def month_36(years, scratch):
    federation = scratch / "federation"
    shutil.rmtree(federation, ignore_errors=True)
    shutil.copytree(years, federation)
    apart(inputs.months, federation, PLAYERS, FILES, [35])
    last_report = federation / "reports" / "ratings-2028-11.xlsx"
    found = {
        "rate": rate(federation / "2028-12", "--list", last_report, "-o", scratch / "report.xlsx")
    }
    found["publish"] = run("publish", federation)
    return found | apart(pages.looking_up, federation)


def measure_month_36(years, repeats):
    show([{"first search, 35 months": apart(pages.looking_up, years)["first search"]}], [])
    with tempfile.TemporaryDirectory() as scratch:
        rounds = [month_36(years, Path(scratch)) for _ in range(repeats)]
        show(rounds, [(name, "rate") for name in rounds[0] if name != "rate"])
        show_site(Path(scratch, "federation"), "2028-12")


def main(folder, repeats=3):
    large, years = folder / "large", folder / "years"
    if not large.exists():
        apart(inputs.federation, large, PLAYERS, FILES)
    measure_first_month(large, repeats)
    if not years.exists():
        make_years(years, large)
    measure_month_36(years, repeats)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
