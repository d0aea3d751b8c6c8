"""The register's column `member`, in stored files."""

import shutil
from pathlib import Path

from processor.jobs.federation.federation import Federation
from processor.model.federation import MEMBER, NOT_MEMBER
from processor.model.months import Month
from tests.support.running import REPO_ROOT, write_file


def test_a_register_of_format_2_still_opens():
    shutil.copy(REPO_ROOT / "tests/stored/players-2.csv", "players.csv")
    rows = Federation.at(Path()).register_rows
    assert [(row.id, row.name, row.member, row.since) for row in rows] == [
        ("M001", "Yeni, Üye", MEMBER, None),
        ("1", "", NOT_MEMBER, Month.parse("2026-02")),
    ]


def test_an_officers_own_column_of_that_name_locks_nobody_out():
    write_file("players.csv", "id,hidden,member,(format 1)\n1,yes,since 2019,")
    federation = Federation.at(Path())
    assert federation.hidden_ids == {"1"}
    (problem,) = federation.register_problems(Month.parse("2026-01"), ["1"])
    assert problem.code == "register-member-unread"
    assert not problem.is_error
