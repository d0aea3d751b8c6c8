"""Measures publishing and the app for docs/speed.md.

    python -m tests.benchmarks.federation FOLDER [REPEATS]

The inputs and 35 published months are made in FOLDER once, and reused.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import inputs, pages
from tests.benchmarks.timing import call_in_subprocess, print_timings, time_command, time_rate

PLAYER_COUNT = 50_000
EVENTS_IN_TIMED_MONTH = 200
EVENTS_IN_EARLIER_MONTHS = 20
EARLIER_MONTH_COUNT = 35


def init_federation(federation, input_folder):
    opening_list = f"2025-12={input_folder / 'list.xlsx'}"
    time_command("init", federation, "--list", opening_list, "--type", "standard")


def print_site_sizes(federation, latest_period):
    paths = [path for path in (federation / "public" / "site").rglob("*") if path.is_file()]
    size = sum(path.stat().st_size for path in paths)
    print(f"site at {latest_period}: {len(paths)} files, {size:,} bytes")


def print_against_rate(rounds):
    print_timings(rounds, ratios=[(name, "rate") for name in rounds[0] if name != "rate"])


def time_first_month(input_folder, scratch):
    federation = scratch / "federation"
    events = input_folder / "events"
    shutil.rmtree(federation, ignore_errors=True)
    init_federation(federation, input_folder)
    shutil.copytree(events, federation / "2026-01")
    timings = {"rate": time_rate(events, input_folder / "list.xlsx", "-o", scratch / "report.xlsx")}

    # Answering changes the folder, so the app gets a copy.
    app_copy = shutil.copytree(federation, scratch / "app")
    timings |= call_in_subprocess(pages.time_answering, app_copy)
    shutil.rmtree(app_copy)

    timings["publish"] = time_command("publish", federation)
    shutil.rmtree(federation / "public")
    timings["public files alone"] = time_command("publish", federation)
    return timings


def measure_first_month(input_folder, repeats):
    with tempfile.TemporaryDirectory() as scratch:
        print_against_rate([time_first_month(input_folder, Path(scratch)) for _ in range(repeats)])
        print_site_sizes(Path(scratch, "federation"), "2026-01")


def publish_earlier_months(federation, input_folder):
    init_federation(federation, input_folder)
    month_offsets = range(EARLIER_MONTH_COUNT)
    call_in_subprocess(
        inputs.write_months, federation, PLAYER_COUNT, EVENTS_IN_EARLIER_MONTHS, month_offsets
    )
    time_command("publish", federation)


def time_month_36(published_federation, scratch):
    federation = scratch / "federation"
    shutil.rmtree(federation, ignore_errors=True)
    shutil.copytree(published_federation, federation)
    call_in_subprocess(
        inputs.write_months, federation, PLAYER_COUNT, EVENTS_IN_TIMED_MONTH, [EARLIER_MONTH_COUNT]
    )
    last_report = federation / "reports" / "ratings-2028-11.xlsx"
    timings = {
        "rate": time_rate(federation / "2028-12", last_report, "-o", scratch / "report.xlsx"),
        "publish": time_command("publish", federation),
    }
    timings |= time_reports(federation, scratch / "committee.xlsx")
    timings |= call_in_subprocess(pages.time_lookups, federation)
    return timings | time_copies(federation, scratch / "copy")


def time_reports(federation, workbook, is_restored=False):
    """Times each of the committee's reports over all the months. A restored folder has no cache."""
    options_by_command = {
        "season": ["--from", "2026-01"],
        "select": ["--months", EARLIER_MONTH_COUNT + 1],
        "health": [],
    }
    timings = {}
    for command, options in options_by_command.items():
        if is_restored:
            shutil.rmtree(federation / ".cache")
        name = f"restored: {command}" if is_restored else command
        timings[name] = time_command(command, federation, *options, "-o", workbook)
    return timings


def time_copies(federation, copy):
    """Times the first lookups in a copy whose files have new dates, and in one without a cache."""
    timings = {}
    for name, left_out in (("copied", []), ("restored", [".cache"])):
        ignore = shutil.ignore_patterns("public", *left_out)
        shutil.copytree(federation, copy, ignore=ignore, copy_function=shutil.copyfile)
        lookup_timings = call_in_subprocess(pages.time_lookups, copy)
        timings[f"{name}: search"] = lookup_timings["first search"]
        timings[f"{name}: page"] = lookup_timings["first player's page"]
        if left_out:
            timings |= time_reports(copy, copy.with_suffix(".xlsx"), is_restored=True)
        shutil.rmtree(copy)
    return timings


def measure_month_36(published_federation, repeats):
    # This fills the cache, as the app would have done month by month.
    call_in_subprocess(pages.time_lookups, published_federation)
    with tempfile.TemporaryDirectory() as scratch:
        rounds = [time_month_36(published_federation, Path(scratch)) for _ in range(repeats)]
        print_against_rate(rounds)
        print_site_sizes(Path(scratch, "federation"), "2028-12")


def main(folder, repeats=3):
    input_folder = folder / "large"
    if not input_folder.exists():
        call_in_subprocess(
            inputs.write_federation, input_folder, PLAYER_COUNT, EVENTS_IN_TIMED_MONTH
        )
    measure_first_month(input_folder, repeats)

    published_federation = folder / "years"
    if not published_federation.exists():
        publish_earlier_months(published_federation, input_folder)
    measure_month_36(published_federation, repeats)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
