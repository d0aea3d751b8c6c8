"""Measures what a first visit to the website, and its first search, load. It needs Chromium.

    python -m tests.benchmarks.site_search FOLDER

A federation of 50,000 invented players with common Turkish names is published in FOLDER.
"""

import csv
import shutil
import sys
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks.timing import time_command
from tests.support.common_names import invent_members
from tests.web.conftest import chromium
from tests.web.visitor import count_bytes_of_search, file_size, site_address, visit

PLAYER_COUNT = 50_000
COMMON_WORD_COUNT = 60
SAMPLE_STEP = 1250  # Every so many players, one is sought by name and by ID.


def publish(folder, members):
    shutil.rmtree(folder / "federation", ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "list.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "name", "club", "rating", "k"])
        writer.writerows([*member, 1400 + row % 900, 20] for row, member in enumerate(members))
    options = ["--list", f"2025-12={folder / 'list.csv'}", "--type", "standard"]
    time_command("init", folder / "federation", *options)
    (folder / "federation/2026-01").mkdir(exist_ok=True)
    time_command("publish", folder / "federation")
    return site_address(folder / "federation")


def main(folder):
    members = invent_members(PLAYER_COUNT)
    address = publish(folder, members)
    words = Counter(word for _, name, _ in members for word in name.replace(",", "").split())
    texts_by_kind = {
        "common words": [word for word, _ in words.most_common(COMMON_WORD_COUNT)],
        "whole names": [name for _, name, _ in members[::SAMPLE_STEP]],
        "IDs": [player_id for player_id, _, _ in members[::SAMPLE_STEP]],
    }
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request))
        visit(page, address)
        print(f"first view: {sum(map(file_size, requests)):,} bytes")
        for kind, texts in texts_by_kind.items():
            sizes = sorted((count_bytes_of_search(page, address, text), text) for text in texts)
            print(f"{kind}: median {sizes[len(sizes) // 2]}, largest {sizes[-3:]}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
