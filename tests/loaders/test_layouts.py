"""One invented event, written in every layout, gives the reference's ratings."""

import unicodedata
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support import club, layouts
from tests.support.club import PLAYERS
from tests.support.layouts import save_file
from tests.support.running import problem_codes, rate

EVENT = club.swiss_event(forfeit=False)


def crosstable_in_notation(notation, event):
    return layouts.crosstable(event, PLAYERS, notation)


# Each layout is a function from an event to the rows of a sheet.
LAYOUTS = {
    "by starting rank": lambda event: layouts.chess_results(event, PLAYERS),
    "by final rank": lambda event: layouts.chess_results(event, PLAYERS, by_final_rank=True),
    "turkish": lambda event: layouts.chess_results(
        event, PLAYERS, by_final_rank=True, turkish=True
    ),
    "pairings": lambda event: layouts.pairings(event, PLAYERS),
    "team pairings": lambda event: layouts.pairings(event, PLAYERS, teams="rows"),
    "team pairings with a header each": (
        lambda event: layouts.pairings(event, PLAYERS, teams="headers")
    ),
    "game list": lambda event: layouts.game_list(event, PLAYERS),
    "turkish game list": lambda event: layouts.game_list(event, PLAYERS, turkish=True),
    **{notation: partial(crosstable_in_notation, notation) for notation in layouts.NOTATIONS},
}

# In the sheet of a four-player round robin, these are the players' rows and the columns of results.
GRID_ROWS = slice(5, 9)
GRID_COLUMNS = slice(5, 9)


def assert_read_rightly(path, *events, allowed=(), **options):
    """Checks that `path` gives the reference's ratings for `events`, and returns the report.

    `events` defaults to `EVENT`. The only problems may be those whose codes are in `allowed`.
    """
    events = events or [EVENT]
    report = rate(path, club.rating_list(), type=None, **options)
    assert club.ratings_by_id(report) == club.reference_ratings(*events)
    assert set(problem_codes(report)) <= {*allowed, "hours-a-day"}  # Every round has one date.
    assert len(report.tables["events"]) == len(events)
    return report


@pytest.mark.parametrize("container", ["xlsx", "xls", "ods", "csv"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_read_in_each_container(layout, container):
    report = assert_read_rightly(save_file(Path(f"event.{container}"), LAYOUTS[layout](EVENT)))
    event_row = report.tables["events"].loc[0]
    assert event_row["event"] == EVENT.name
    assert event_row["start"] == EVENT.start
    assert event_row["players"] == 7


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if not name.startswith("typed")])
def test_a_forfeit_is_recognised_in_each_layout(layout):
    event = club.swiss_event()
    report = assert_read_rightly(save_file(Path("event.xlsx"), LAYOUTS[layout](event)), event)
    count_by_status = report.tables["games"]["status"].value_counts()
    assert count_by_status["forfeit"] == 2
    assert count_by_status["bye"] == 4


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("version", [6, 16, 26])
def test_each_version_of_trf_is_read_with_any_line_ends(version, newline):
    event = club.swiss_event()
    text = layouts.trf(event, PLAYERS, version).replace("\n", newline)
    assert_read_rightly(save_file(Path("event.txt"), text), event)


def test_whole_numbers_may_be_written_with_a_point():
    rows = [
        [float(cell) if isinstance(cell, int) else cell for cell in row]
        for row in LAYOUTS["swiss-manager"](EVENT)
    ]
    assert_read_rightly(save_file(Path("event.csv"), rows))


def test_trf_may_have_accents_as_separate_characters():
    text = unicodedata.normalize("NFD", layouts.trf(EVENT, PLAYERS))
    assert_read_rightly(save_file(Path("event.trf"), text))


def test_trf_games_marked_unrated_count_for_nothing():
    event = club.swiss_event()
    event.games[0].result = "W-L"
    report = assert_read_rightly(save_file(Path("event.trf"), layouts.trf(event, PLAYERS)), event)
    assert (report.tables["games"]["status"] == "not-rated").sum() == 2


@pytest.mark.parametrize(("legs", "separator"), [(1, ""), (2, " "), (2, "/")])
def test_single_and_double_round_robins_are_read(legs, separator):
    event = club.round_robin_event(legs)
    # With a slash between them, the results of two legs must not spell 1/2.
    event.games[1].result = "1-0"
    rows = layouts.round_robin(event, PLAYERS[:4], separator)
    assert_read_rightly(save_file(Path("event.xlsx"), rows), event)


def test_a_grid_may_give_three_points_for_a_win():
    event = club.round_robin_event()
    rows = layouts.round_robin(event, PLAYERS[:4])
    for row in rows[GRID_ROWS]:
        row[GRID_COLUMNS] = [{1: 3, "½": 1}.get(cell, cell) for cell in row[GRID_COLUMNS]]
        # The total was counted at one point for a win.
        del row[-1]
    assert_read_rightly(save_file(Path("event.xlsx"), rows), event)


@pytest.mark.parametrize("layout", [layouts.round_robin, layouts.chess_results])
def test_a_table_may_be_sorted_by_name(layout):
    event = club.round_robin_event()
    rows = layout(event, PLAYERS[:4])
    first_player = next(index for index, row in enumerate(rows) if row[:1] == [1])
    players = slice(first_player, first_player + 4)
    name_column = 2
    rows[players] = sorted(rows[players], key=lambda row: row[name_column])
    assert_read_rightly(save_file(Path("event.xlsx"), rows), event)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1254"])
def test_text_is_read_with_any_separator_in_any_encoding(separator, encoding):
    rows = LAYOUTS["turkish"](EVENT)
    path = save_file(Path("event.txt"), rows, separator=separator, encoding=encoding)
    report = assert_read_rightly(path, allowed=["code-page"])
    mentions_code_page = "code-page" in problem_codes(report)
    assert mentions_code_page == (encoding == "cp1254")


@pytest.mark.parametrize(
    ("container", "extension"), [("xlsx", "csv"), ("csv", "xls"), ("ods", "xlsx"), ("xls", "trf")]
)
def test_a_wrong_extension_does_no_harm(container, extension):
    path = save_file(Path(f"event.{container}"), LAYOUTS["turkish"](EVENT))
    assert_read_rightly(path.rename(f"event.{extension}"))


@pytest.mark.parametrize("layout", ["by final rank", "pairings", "game list", "swiss-manager"])
def test_margins_blank_rows_capitals_and_padding_do_no_harm(layout):
    def make_untidy(cell):
        return f" {cell.upper()}\xa0" if isinstance(cell, str) else cell

    rows = [["", *map(make_untidy, row)] for row in LAYOUTS[layout](EVENT)]
    rows.insert(-2, [])
    assert_read_rightly(save_file(Path("event.xlsx"), [[], *rows, [], []]))


@pytest.mark.parametrize("on_one_sheet", [False, True])
def test_two_sections_in_a_workbook_are_two_events(on_one_sheet):
    round_robin = club.round_robin_event()
    swiss_rows = layouts.chess_results(EVENT, PLAYERS, event_number=1)
    round_robin_rows = layouts.round_robin(round_robin, PLAYERS[:4])
    if on_one_sheet:
        path = save_file(Path("event.xlsx"), [*swiss_rows, [], *round_robin_rows])
    else:
        path = save_file(Path("event.xlsx"), swiss_rows, round_robin_rows)
    report = assert_read_rightly(path, EVENT, round_robin)
    assert report.tables["events"]["event"].tolist() == ["Lale Kupası", "Dörtlü"]


def test_a_sheet_for_each_round_is_one_event():
    rows = layouts.pairings(EVENT, PLAYERS)
    round_starts = [
        index for index, row in enumerate(rows) if row and str(row[0]).startswith("Round")
    ]
    heading = rows[: round_starts[0]]
    sheets = [heading + rows[start:end] for start, end in pairwise([*round_starts, len(rows)])]
    assert_read_rightly(save_file(Path("event.xlsx"), *sheets))


def test_a_starting_rank_gives_its_crosstable_the_ids():
    crosstable = layouts.chess_results(EVENT, PLAYERS, by_final_rank=True, event_number=77)
    starting_rank = layouts.starting_rank(EVENT, PLAYERS, event_number=77)
    save_file(Path("in/a/chessResultsList.xlsx"), crosstable)
    save_file(Path("in/b/chessResultsList.xlsx"), starting_rank)
    list_without_names = club.rating_list().assign(name="")
    assert club.ratings_by_id(rate("in", list_without_names)) == club.reference_ratings(EVENT)


def test_a_vocabulary_file_adds_headers():
    vocabulary = '[columns]\nwhite = ["Wit"]\nblack = ["Zwart"]\nresult = ["Uitslag"]'
    Path("words.toml").write_text(vocabulary, encoding="utf-8")
    rows = [["Wit", "Zwart", "Uitslag"], ["Kaya, Eren", "Kaya, Ceren", "0-1"]]
    report = rate(save_file(Path("event.csv"), rows), club.rating_list(), vocabulary="words.toml")
    assert club.ratings_by_id(report)["9904"] == 1789


@pytest.mark.parametrize("number", [-1, "-1", "-2"])
def test_a_bye_may_have_a_number_below_zero(number):
    rows = [[*row[:-1], number] if "bye" in row else row for row in LAYOUTS["pairings"](EVENT)]
    assert_read_rightly(save_file(Path("event.xlsx"), rows))


@pytest.mark.parametrize(
    ("win", "draw", "loss"),
    [("1.0", "0.5", "0.0"), ("1,00", "0,50", "0,00"), ("1.0-0.0", "0.5-0.5", "0.0-1.0")],
)
def test_a_game_list_may_write_results_as_decimals(win, draw, loss):
    decimal_by_result = {"1-0": win, "1/2-1/2": draw, "0-1": loss}
    rows = [
        [*cells, decimal_by_result.get(result, result)]
        for *cells, result in LAYOUTS["game list"](EVENT)
    ]
    assert_read_rightly(save_file(Path("event.csv"), rows))


def test_a_grid_may_write_scores_as_decimals():
    event = club.round_robin_event()
    rows = layouts.round_robin(event, PLAYERS[:4])
    decimal_by_score = {1: "1.0", 0: "0.0", "½": "0.5"}
    for row in rows[GRID_ROWS]:
        row[GRID_COLUMNS] = [decimal_by_score.get(cell, cell) for cell in row[GRID_COLUMNS]]
    assert_read_rightly(save_file(Path("event.csv"), rows), event)


def recount_trf_totals(text, points_by_sign):
    """Returns the TRF with each player's total counted again from `points_by_sign`."""
    lines = []
    for line in text.splitlines():
        if line.startswith("001"):
            # The total is in columns 81 to 84, and a result in every tenth column from 99.
            total = sum(points_by_sign.get(sign, 0) for sign in line[98::10])
            line = f"{line[:80]}{total:4.1f}{line[84:]}"
        lines.append(line)
    return "\n".join(lines)


def test_trf_totals_follow_the_scoring_that_the_file_declares():
    text = layouts.trf(EVENT, PLAYERS, version=26)
    text = text.replace("162  W 1.0    D 0.5", "162  W 5.0    D 2.0    L 1.0    P 3.0")
    recounted_text = recount_trf_totals(text, {"1": 5, "=": 2, "0": 1, "U": 3})
    assert_read_rightly(save_file(Path("event.trf"), recounted_text))

    report = rate(save_file(Path("event.trf"), text), club.rating_list())
    assert problem_codes(report) == ["totals-disagree"]


@pytest.mark.parametrize("sign", ["?", "X", "x"])
def test_an_unknown_result_in_trf_is_an_unfinished_game(sign):
    event = club.swiss_event(forfeit=False)
    event.games[0].result = "*"
    text = layouts.trf(event, PLAYERS, version=26)
    text = text.replace("4 w  ", f"4 w {sign}").replace("1 b  ", f"1 b {sign}")
    text = recount_trf_totals(text, {"1": 1, "=": 0.5, "U": 1, sign: 0.5})
    report = assert_read_rightly(save_file(Path("event.trf"), text), event, allowed=["unfinished"])
    assert problem_codes(report) == ["unfinished"]
