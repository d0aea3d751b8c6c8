"""A month that an earlier release published is not stopped by a check that it never had."""

from dataclasses import replace

import pytest

from processor.jobs.month import check_month
from processor.model.months import Month
from processor.model.options import ListArgument, MonthState, Options
from tests.support.running import write_file

LIST = "id,name,rating\n1,Eren Kaya,1800\n2,Umut Şen,1700\n3,Ufuk Güneş,1600\n4,Ece Tan,1500"
HEADER = "event,start,round,white_id,white,black_id,black,result"
GAMES = f"{HEADER}\nLale,2025-12-06,1,1,,2,,1-0"
FILES_BY_CODE = {
    "list-without-names": {"list.csv": LIST.replace("name", "Spielername")},
    "same-name-and-date": {"in/b.csv": f"{HEADER}\nLale,2025-12-06,1,3,,4,,1-0"},
    "not-a-person": {"in/a.csv": f"{GAMES}\nLale,2025-12-06,1,3,,,nobody,1-0"},
}


@pytest.mark.parametrize("code", FILES_BY_CODE)
def test_a_new_error_is_a_warning_for_a_month_that_stands_as_it_was_published(code):
    files = {"list.csv": LIST, "in/a.csv": GAMES} | FILES_BY_CODE[code]
    paths = {name: write_file(name, text) for name, text in files.items()}
    options = Options(
        events=[paths["in/a.csv"].parent],
        lists=[ListArgument(paths["list.csv"])],
        period=Month.parse("2026-01"),
        type="standard",
    )
    for state in (MonthState.OPEN, MonthState.CORRECTED):
        errors = check_month(replace(options, state=state)).problems.errors
        assert [error.code for error in errors] == [code]

    result = check_month(replace(options, state=MonthState.PUBLISHED))
    assert result.month is not None
    assert result.problems.errors == []
    assert code in [problem.code for problem in result.problems]
