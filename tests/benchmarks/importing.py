"""Times `import` on a zip of invented Vega folders, and on one ten times its size.

python -m tests.benchmarks.importing FOLDER
"""

import random
import shutil
import string
import sys
from datetime import date, timedelta
from pathlib import Path

from tests.benchmarks.timing import print_timings, time_command
from tests.support import pages
from tests.support.layouts import Player
from tests.support.tournaments import random_tournament

EVENT_COUNTS = (55, 550)
DAYS = 3 * 365
PLAYERS_PER_EVENT = 20
ROUNDS = 7


def invent_players(rng, count):
    def word():
        return "".join(rng.choices(string.ascii_lowercase, k=8)).title()

    return [
        Player(str(1000 + number), f"{word()}, {word()}", rng.randrange(1500, 2200), 1980)
        for number in range(count)
    ]


def write_archive(path, event_count):
    """Spreads the events over three years, with three players for each, and counts the files."""
    rng = random.Random(1)
    players = invent_players(rng, 3 * event_count)
    files = {}
    for number in range(event_count):
        entrants = rng.sample(players, PLAYERS_PER_EVENT)
        start = date(2023, 1, 1) + timedelta(number * DAYS // event_count)
        event = random_tournament(rng, entrants, ROUNDS, f"Open {number}", start)
        site = pages.vega_site(event, entrants)
        files |= {f"www{number}/{name}": content for name, content in site.items()}
    path.write_bytes(pages.make_zip(files))
    return len(files)


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    timings = {}
    for event_count in EVENT_COUNTS:
        archive = folder / f"archive-{event_count}.zip"
        club = folder / f"club-{event_count}"
        print(event_count, "events:", write_archive(archive, event_count), "files")
        shutil.rmtree(club, ignore_errors=True)
        time_command("init", club, "--unlisted", "rated", "--type", "standard")
        timings[f"import {event_count}"] = time_command("import", club, archive)
    print_timings([timings], [tuple(reversed(timings))])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
