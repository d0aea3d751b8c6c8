"""Plants private values, edits the register and the events' names at random, and searches.

For a long run, set PRIVACY_RUNS.
"""

import csv
import os
import random
import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.privacy.club import BOY, GIRL, GUEST, NATIONAL_IDS, games_csv, make_club
from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.publishing import change_setting
from tests.support.running import run_cli, write_file

RUN_COUNT = int(os.environ.get("PRIVACY_RUNS", "6"))
EDITS_IN_A_RUN = 6
HIDDEN_NAMES = [("Nergül", "Gökbudak"), ("Doruntay", "Özkarabaş"), ("Wubbo", "Vandersloot")]
CORRECTED_NATIONAL_ID = "59000000777"
PRIVATE_VALUES = [*GIRL, *BOY, *GUEST, *NATIONAL_IDS, CORRECTED_NATIONAL_ID]
HEADERS = ["id", "name", "club", "national_id", "hidden"]


class TiredOfficer:
    """Does anything to the folder but say "no" under "hidden", or let a name stand."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.month_count = 1
        self.rows = []
        self.begin_register_again()

    def begin_register_again(self):
        self.rows = [
            {"id": "003", "name": "Gökbudak, Nergül", "hidden": "yes"},
            {"id": "005", "hidden": "evet"},
            {"id": "700", "hidden": "yes"},
            {"id": "001", "club": "Kule SK"},
        ]
        self._save_register()

    def _save_register(self):
        self.lose_register()
        grid = [HEADERS, *([row.get(header, "") for header in HEADERS] for row in self.rows)]
        if self.random.random() < 0.3:
            workbook = openpyxl.Workbook()
            for cells in grid:
                workbook.active.append(cells)
            workbook.save("club/players.xlsx")
            return
        with Path("club/players.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=self.random.choice(",;")).writerows(grid)

    def _change_a_row(self, **cells):
        self.random.choice(self.rows).update(cells)
        self._save_register()

    def _any_case(self, text):
        turkish_upper = text.replace("i", "İ").upper()
        plain = text.translate(str.maketrans("ÖöÜüŞş", "OoUuSs"))
        return self.random.choice([text, text.lower(), turkish_upper, plain])

    def _telling_name(self):
        given_name, surname = self.random.choice(HIDDEN_NAMES)
        words = self.random.choice([given_name, surname, f"{given_name} {surname}"])
        ending = self.random.choice(["", "'in", "’s", "ler", "un", "-2026"])
        subject = self.random.choice([words + ending] * 4 + NATIONAL_IDS[:1])
        return self._any_case(
            self.random.choice(["{} Kupası", "3. {}", "Cup ({})"]).format(subject)
        )

    def lose_register(self):
        for path in Path("club").glob("players.*"):
            path.unlink()

    def rename_register(self):
        for path in Path("club").glob("players.*"):
            path.replace(path.with_stem("players (1)"))

    def save_without_zeros(self):
        self.rows = [row | {"id": row["id"].lstrip("0")} for row in self.rows]
        self._save_register()

    def delete_a_row(self):
        self.rows = self.random.sample(self.rows, max(len(self.rows) - 1, 1))
        self._save_register()

    def clear_a_cell(self):
        self._change_a_row(hidden="")

    def mistype_an_id(self):
        self._change_a_row(id=self.random.choice(["002", "004", "030", "0003"]))

    def sort_one_column(self):
        ids = self.random.sample([row["id"] for row in self.rows], len(self.rows))
        self.rows = [row | {"id": new_id} for row, new_id in zip(self.rows, ids, strict=True)]
        self._save_register()

    def correct_a_national_id(self):
        self._change_a_row(national_id=CORRECTED_NATIONAL_ID)

    def paste_into_a_club(self):
        full_name = self._any_case(" ".join(self.random.choice(HIDDEN_NAMES)))
        self._change_a_row(club=self.random.choice([full_name, *NATIONAL_IDS[:2]]))

    def rename_an_event(self):
        write_file("club/2026-01/games.csv", games_csv(self._telling_name()))

    def rename_for_the_public(self):
        run_cli("public-name", "club", "Winter Cup", self._telling_name())

    def add_a_month(self):
        self.month_count += 1
        start = f"2026-{self.month_count - 1:02}-10"
        name = self._telling_name()
        games = games_csv(self.random.choice([name, ""]), start)
        write_file(f"club/2026-{self.month_count:02}/{name}.csv", games)

    def change_a_setting(self):
        settings = [("national_ids", "yes"), ("national_ids", "no"), ("public_birth", "year")]
        change_setting(*self.random.choice(settings))

    def delete_what_can_be_made_again(self):
        shutil.rmtree(self.random.choice(["club/.cache", "club/public"]), ignore_errors=True)


EDITS = [edit for name, edit in vars(TiredOfficer).items() if not name.startswith("_")]


@pytest.mark.parametrize("seed", slow.seeds(RUN_COUNT, quick=1))
def test_no_planted_value_reaches_the_public(seed):
    make_club()
    officer = TiredOfficer(seed)
    assert run_cli("publish", "club").exit_code == 0
    assert find_leaks([*PRIVATE_VALUES, "Kaya"]) == ["Kaya"]
    edits = officer.random.choices(EDITS, k=EDITS_IN_A_RUN)
    for count, edit in enumerate(edits, 1):
        edit(officer)
        result = run_cli("publish", "club", *officer.random.choice([[], ["--replace"]]))
        story = [edit.__name__ for edit in edits[:count]], result.output
        assert "program-fault" not in result.output, story
        assert find_leaks(PRIVATE_VALUES, least_files=0) == [], story
