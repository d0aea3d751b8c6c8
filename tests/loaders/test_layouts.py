"""One invented event, written in every layout, gives the reference's ratings."""

import unicodedata
from pathlib import Path

import pytest

from tests.support import club, layouts
from tests.support.club import PLAYERS
from tests.support.layouts import save_file
from tests.support.running import problem_codes, rate

EVENT = club.swiss_event(forfeit=False)
LAYOUTS = {
    "by starting rank": lambda event: layouts.chess_results(event, PLAYERS),
    "by final rank": lambda event: layouts.chess_results(event, PLAYERS, final=True),
    "turkish": lambda event: layouts.chess_results(event, PLAYERS, final=True, turkish=True),
    "pairings": lambda event: layouts.pairings(event, PLAYERS),
    "team pairings": lambda event: layouts.pairings(event, PLAYERS, teams="rows"),
    "team pairings with a header each": lambda event: layouts.pairings(
        event, PLAYERS, teams="headers"
    ),
    "game list": lambda event: layouts.game_list(event, PLAYERS),
    "turkish game list": lambda event: layouts.game_list(event, PLAYERS, turkish=True),
    **{
        name: lambda event, name=name: layouts.crosstable(event, PLAYERS, name)
        for name in layouts.NOTATIONS
    },
}


def assert_read_rightly(path, *events, allowed=(), **options):
    report = rate(path, club.rating_list(), type=None, **options)
    assert club.ratings_by_id(report) == club.reference_ratings(*(events or [EVENT]))
    assert set(problem_codes(report)) <= set(allowed)
    assert len(report.tables["events"]) == max(len(events), 1)
    return report


@pytest.mark.parametrize("container", ["xlsx", "xls", "ods", "csv"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_in_each_container(layout, container):
    report = assert_read_rightly(save_file(Path(f"event.{container}"), LAYOUTS[layout](EVENT)))
    assert report.tables["events"].loc[0, ["event", "start", "players"]].tolist() == [
        EVENT.name,
        EVENT.start,
        7,
    ]


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if not name.startswith("typed")])
def test_a_forfeit_in_each_layout(layout):
    report = assert_read_rightly(
        save_file(Path("event.xlsx"), LAYOUTS[layout](club.swiss_event())), club.swiss_event()
    )
    assert report.tables["games"]["status"].value_counts()[["forfeit", "bye"]].tolist() == [2, 4]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("version", [6, 16, 26])
def test_trf(version, newline):
    text = layouts.trf(club.swiss_event(), PLAYERS, version).replace("\n", newline)
    assert_read_rightly(save_file(Path("event.txt"), text), club.swiss_event())


def test_whole_numbers_written_with_a_point():
    rows = [
        [float(cell) if isinstance(cell, int) else cell for cell in row]
        for row in LAYOUTS["swiss-manager"](EVENT)
    ]
    assert_read_rightly(save_file(Path("event.csv"), rows))


def test_trf_with_accents_as_separate_characters():
    text = unicodedata.normalize("NFD", layouts.trf(EVENT, PLAYERS))
    assert_read_rightly(save_file(Path("event.trf"), text))


def test_trf_games_marked_unrated_count_for_nothing():
    event = club.swiss_event()
    event.games[0].result = "W-L"
    report = assert_read_rightly(save_file(Path("event.trf"), layouts.trf(event, PLAYERS)), event)
    assert (report.tables["games"]["status"] == "not-rated").sum() == 2


@pytest.mark.parametrize(("legs", "between"), [(1, ""), (2, " "), (2, "/")])
def test_round_robins(legs, between):
    event = club.round_robin_event(legs)
    event.games[1].result = "1-0"  # with a slash, two results must not spell 1/2
    assert_read_rightly(
        save_file(Path("event.xlsx"), layouts.round_robin(event, PLAYERS[:4], between)), event
    )


def test_a_grid_with_three_points_for_a_win():
    rows = layouts.round_robin(club.round_robin_event(), PLAYERS[:4])
    for row in rows[5:9]:
        row[5:] = [{1: 3, "½": 1}.get(cell, cell) for cell in row[5:9]]
    assert_read_rightly(save_file(Path("event.xlsx"), rows), club.round_robin_event())


@pytest.mark.parametrize("write", [layouts.round_robin, layouts.chess_results])
def test_a_table_sorted_by_its_user(write):
    rows = write(club.round_robin_event(), PLAYERS[:4])
    first = next(n for n, row in enumerate(rows) if row[:1] == [1])
    rows[first : first + 4] = sorted(rows[first : first + 4], key=lambda row: row[2])
    assert_read_rightly(save_file(Path("event.xlsx"), rows), club.round_robin_event())


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1254"])
def test_separators_and_encodings(separator, encoding):
    path = save_file(
        Path("event.txt"), LAYOUTS["turkish"](EVENT), separator=separator, encoding=encoding
    )
    report = assert_read_rightly(path, allowed=["code-page"])
    assert ("code-page" in problem_codes(report)) == (encoding == "cp1254")


@pytest.mark.parametrize(
    ("written", "named"), [("xlsx", "csv"), ("csv", "xls"), ("ods", "xlsx"), ("xls", "trf")]
)
def test_a_wrong_extension(written, named):
    assert_read_rightly(
        save_file(Path(f"event.{written}"), LAYOUTS["turkish"](EVENT)).rename(f"event.{named}")
    )


@pytest.mark.parametrize("layout", ["by final rank", "pairings", "game list", "swiss-manager"])
def test_as_people_save_it(layout):
    rows = [
        ["", *(f" {cell.upper()}\xa0" if isinstance(cell, str) else cell for cell in row)]
        for row in LAYOUTS[layout](EVENT)
    ]
    rows.insert(-2, [])
    assert_read_rightly(save_file(Path("event.xlsx"), [[], *rows, [], []]))


@pytest.mark.parametrize("stacked", [False, True])
def test_two_sections(stacked):
    parts = [
        layouts.chess_results(EVENT, PLAYERS, reference=1),
        layouts.round_robin(club.round_robin_event(), PLAYERS[:4]),
    ]
    path = save_file(Path("event.xlsx"), *([parts[0] + [[]] + parts[1]] if stacked else parts))
    report = assert_read_rightly(path, EVENT, club.round_robin_event())
    assert report.tables["events"]["event"].tolist() == ["Lale Kupası", "Dörtlü"]


def test_a_sheet_for_each_round_is_one_event():
    rows = layouts.pairings(EVENT, PLAYERS)
    starts = [n for n, row in enumerate(rows) if row and str(row[0]).startswith("Round")]
    sheets = [
        rows[: starts[0]] + rows[start:end]
        for start, end in zip(starts, [*starts[1:], None], strict=True)
    ]
    assert_read_rightly(save_file(Path("event.xlsx"), *sheets))


def test_a_starting_rank_gives_its_crosstable_the_ids():
    save_file(
        Path("in/a/chessResultsList.xlsx"),
        layouts.chess_results(EVENT, PLAYERS, final=True, reference=77),
    )
    save_file(Path("in/b/chessResultsList.xlsx"), layouts.starting_rank(EVENT, PLAYERS, 77))
    assert club.ratings_by_id(
        rate("in", club.rating_list().assign(name=""))
    ) == club.reference_ratings(EVENT)


def test_more_words_can_be_added():
    rows = [["Wit", "Zwart", "Uitslag"], ["Kaya, Eren", "Kaya, Ceren", "0-1"]]
    Path("words.toml").write_text(
        '[columns]\nwhite = ["Wit"]\nblack = ["Zwart"]\nresult = ["Uitslag"]', encoding="utf-8"
    )
    report = rate(save_file(Path("event.csv"), rows), club.rating_list(), vocabulary="words.toml")
    assert club.ratings_by_id(report)["9904"] == 1789


@pytest.mark.parametrize("number", [-1, "-1", "-2"])
def test_a_bye_with_a_number_below_zero(number):
    rows = [[*row[:-1], number] if "bye" in row else row for row in LAYOUTS["pairings"](EVENT)]
    assert_read_rightly(save_file(Path("event.xlsx"), rows))


@pytest.mark.parametrize(
    "scores", [("1.0", "0.5", "0.0"), ("1,00", "0,50", "0,00"), ("1.0-0.0", "0.5-0.5", "0.0-1.0")]
)
def test_scores_written_as_fractions(scores):
    written = dict(zip(("1-0", "1/2-1/2", "0-1"), scores, strict=True))
    rows = [[*row[:-1], written.get(row[-1], row[-1])] for row in LAYOUTS["game list"](EVENT)]
    assert_read_rightly(save_file(Path("event.csv"), rows))


def test_a_grid_of_fractions():
    rows = layouts.round_robin(club.round_robin_event(), PLAYERS[:4])
    for row in rows[5:9]:
        row[5:9] = [{1: "1.0", 0: "0.0", "½": "0.5"}.get(cell, cell) for cell in row[5:9]]
    assert_read_rightly(save_file(Path("event.csv"), rows), club.round_robin_event())


def with_points(text, of_sign):
    def scored(line):
        return f"{line[:80]}{sum(of_sign.get(sign, 0) for sign in line[98::10]):4.1f}{line[84:]}"

    return "\n".join(scored(line) if line.startswith("001") else line for line in text.splitlines())


def test_trf_totals_follow_its_own_scoring():
    text = layouts.trf(EVENT, PLAYERS, 26).replace(
        "162  W 1.0    D 0.5", "162  W 5.0    D 2.0    L 1.0    P 3.0"
    )
    assert_read_rightly(
        save_file(Path("event.trf"), with_points(text, {"1": 5, "=": 2, "0": 1, "U": 3}))
    )
    assert problem_codes(rate(save_file(Path("event.trf"), text), club.rating_list())) == [
        "totals-disagree"
    ]


@pytest.mark.parametrize("sign", ["?", "X", "x"])
def test_trf_results_that_are_not_known(sign):
    event = club.swiss_event(forfeit=False)
    event.games[0].result = "*"
    text = (
        layouts.trf(event, PLAYERS, 26)
        .replace("4 w  ", f"4 w {sign}")
        .replace("1 b  ", f"1 b {sign}")
    )
    text = with_points(text, {"1": 1, "=": 0.5, "U": 1, sign: 0.5})
    assert problem_codes(
        assert_read_rightly(save_file(Path("event.trf"), text), event, allowed=["unfinished"])
    ) == ["unfinished"]
