"""The same invented event as pages, PGN and US Chess text, alone and in several views."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from tests.loaders.test_layouts import assert_read_rightly
from tests.support import club, layouts, pages
from tests.support.club import PLAYERS
from tests.support.layouts import save_file
from tests.support.pages import extract_table, write_files
from tests.support.reference import Event, Game
from tests.support.running import error_codes, player_row, problem_codes, rate, rating_errors

EVENT = club.swiss_event()
FIRST_THREE_ROUNDS = replace(EVENT, games=EVENT.games[:12])
LAST_ROUND_GAMES = EVENT.games[12:]


def crosstable_page(event):
    rows = layouts.chess_results(event, PLAYERS, by_final_rank=True)
    return pages.chess_results_page(event, extract_table(rows))


def pairings_page(event):
    return pages.chess_results_page(event, extract_table(layouts.pairings(event, PLAYERS)))


def swiss_chess_page(event):
    return pages.generic_page(layouts.crosstable(event, PLAYERS, "swiss-chess"))


def swiss_chess_rounds_page(event):
    return pages.generic_page(pages.swiss_chess_rounds(event, PLAYERS))


def pgn_with_moves(event):
    return pages.pgn(event, PLAYERS, moves='1. e4 {\n[%clk 1:30:00] "so" } e5')


def us_chess_page(event):
    return f"<html><body><pre>{pages.us_chess_text(event, PLAYERS)}</pre></body></html>"


# Each layout is a function from an event to the text of a file.
TEXT_LAYOUTS = {
    "crosstable": crosstable_page,
    "pairings": pairings_page,
    "team boards": lambda event: pages.team_boards_page(event, PLAYERS),
    "vega": lambda event: pages.vega_swiss(event, PLAYERS),
    "vega by rank": lambda event: pages.vega_by_rank(event, PLAYERS),
    "swiss-chess": swiss_chess_page,
    "swiss-chess rounds": swiss_chess_rounds_page,
    "pgn": lambda event: pages.pgn(event, PLAYERS),
    "pgn with moves": pgn_with_moves,
    "us chess": lambda event: pages.us_chess_text(event, PLAYERS),
    "us chess page": us_chess_page,
}
VEGA_PAGE = TEXT_LAYOUTS["vega"](EVENT)
PGN = TEXT_LAYOUTS["pgn"](EVENT)


def read_rightly(path, *events, allowed=()):
    """Checks that `path` gives the reference's ratings for `events`, and returns the report.

    Unlike `assert_read_rightly`, it supplies the rating type, which Vega never states.
    """
    events = events or [EVENT]
    allowed_codes = {"companions-passed-over", "rating-column-national", *allowed}
    allowed_codes.add("hours-a-day")  # Every round has one date.
    report = rate(path, club.rating_list())
    assert club.ratings_by_id(report) == club.reference_ratings(*events)
    assert set(problem_codes(report)) <= allowed_codes
    assert len(report.tables["events"]) == len(events)
    return report


def played_sides(report):
    return report.tables["games"].query("status != 'bye' and status != 'forfeit'")


def round_pages_by_file_name():
    round_pages = pages.round_pages(EVENT, PLAYERS)
    return {f"{number}.html": page for number, page in enumerate(round_pages, 1)}


@pytest.mark.parametrize("layout", TEXT_LAYOUTS)
def test_each_layout_is_read_in_any_encoding_with_any_line_ends(layout):
    newline_by_encoding = {"utf-8": "\n", "utf-16": "\r\n", "utf-8-sig": "\r", "cp1254": "\r\n"}
    for index, (encoding, newline) in enumerate(newline_by_encoding.items()):
        text = TEXT_LAYOUTS[layout](EVENT).replace("\n", newline)
        path = save_file(Path(f"event{index}.txt"), text, encoding=encoding)
        report = read_rightly(path, allowed=["code-page"])
        assert report.tables["events"].loc[0, "event"] == EVENT.name
        assert report.tables["events"].loc[0, "start"] == EVENT.start
        assert (report.tables["games"]["status"] == "forfeit").sum() == 2
        assert len(played_sides(report)) == 22
        assert set(played_sides(report)["round"]) == {"1", "2", "3", "4"}


def test_a_page_that_names_its_code_page_needs_no_guess():
    text = VEGA_PAGE.replace("<head>", '<head><meta charset="iso-8859-9">')
    read_rightly(save_file(Path("event.html"), text, encoding="cp1254"))


def test_a_page_is_read_when_named_xls_or_saved_as_mhtml():
    page = crosstable_page(EVENT)
    read_rightly(write_files({"event.xls": page}, folder="a"))
    report = read_rightly(write_files({"event.mhtml": pages.mhtml(page)}, folder="b"))
    assert set(report.tables["games"]["file"]) == {"event.mhtml"}


@pytest.mark.parametrize("legs", [1, 2])
def test_vegas_round_robins_are_read(legs):
    event = club.round_robin_event(legs)
    read_rightly(write_files({"event.html": pages.vega_round_robin(event, PLAYERS[:4])}), event)


def test_a_cell_with_a_class_that_vega_is_not_known_to_write_is_an_error():
    text = VEGA_PAGE.replace('"cf">5', '"cx">5')
    errors = rating_errors(write_files({"event.html": text}), club.rating_list())
    assert errors["code"].tolist() == ["bad-cell"]
    assert "Kaya,Eren" in errors["place"].iloc[0]


def test_papis_rapid_ratings_are_used():
    event = replace(EVENT, type="rapid")
    report = rate(write_files({"event.html": pages.papi_page(event, PLAYERS)}), type=None)
    assert report.tables["events"].loc[0, "event"] == EVENT.name
    assert report.tables["events"].loc[0, "type"] == "rapid"
    assert (report.tables["games"]["status"] == "counted").sum() == 2 * 8


@pytest.mark.parametrize(
    ("header", "code"), [("Wertung", "rating-column-unknown"), ("UKD", "rating-column-national")]
)
@pytest.mark.parametrize("layout", [layouts.chess_results, layouts.pairings])
def test_a_rating_column_that_is_not_used_is_named(layout, header, code):
    rows = [[header if cell == "Rtg" else cell for cell in row] for row in layout(EVENT, PLAYERS)]
    report = rate(save_file(Path("event.xlsx"), rows))
    problems = report.tables["problems"].query("code == @code")
    assert problems["severity"].tolist() == ["warning"]
    assert header in problems["message"].iloc[0]


def test_swiss_chess_rounds_on_one_sheet_are_one_event():
    rows = pages.swiss_chess_rounds(EVENT, PLAYERS)
    assert_read_rightly(save_file(Path("event.csv"), rows, separator=";"), EVENT)


def test_a_page_for_each_round_is_one_event_and_a_missing_round_is_reported():
    read_rightly(write_files(round_pages_by_file_name()))
    for missing_round in ("2", "4"):
        files = round_pages_by_file_name()
        del files[f"{missing_round}.html"]
        report = rate(write_files(files, folder=missing_round), club.rating_list())
        message = report.tables["problems"]["message"].iloc[0]
        assert f"these rounds are missing: {missing_round}" in message


def test_leaving_out_one_rounds_file_leaves_out_its_games():
    folder = write_files(round_pages_by_file_name())
    rows = [["decision", "event", "reason"], ["leave out event", "4.html", "replayed"]]
    report = rate(folder, club.rating_list(), decisions=[save_file(Path("d.csv"), rows)])
    assert club.ratings_by_id(report) == club.reference_ratings(FIRST_THREE_ROUNDS)


def test_views_give_each_other_ids_dates_rounds_and_colours():
    event = club.round_robin_event()
    players = PLAYERS[:4]
    tables = [
        layouts.round_robin(event, players),
        layouts.pairings(event, players),
        layouts.starting_rank(event, players, event_number=77),
        [["Rk.", "Name", "Pts."], [1, players[0].name, 2.5]],
    ]
    files = {
        f"{index}.html": pages.chess_results_page(event, extract_table(table), details=False)
        for index, table in enumerate(tables)
    }
    list_without_names = club.rating_list().assign(name="")
    report = rate(write_files(files), list_without_names)
    assert club.ratings_by_id(report) == club.reference_ratings(event)
    assert report.tables["events"]["start"].tolist() == [event.start]
    assert len(played_sides(report)) == 10
    assert set(played_sides(report)["round"]) == {"1", "2", "3"}
    assert problem_codes(report) == ["companions-passed-over"]


def test_a_later_rounds_page_adds_to_a_crosstable():
    crosstable = extract_table(
        layouts.chess_results(FIRST_THREE_ROUNDS, PLAYERS, by_final_rank=True)
    )
    last_round_page = pages.round_pages(EVENT, PLAYERS)[3]
    files = {"a.html": pages.chess_results_page(EVENT, crosstable), "b.html": last_round_page}
    read_rightly(write_files(files))


@pytest.mark.parametrize("layout", ["pairings", "pgn"])
def test_views_that_disagree_are_asked_about(layout):
    changed_event = club.swiss_event()
    changed_event.games[0].result = "0-1"
    folder = write_files(
        {"a.html": crosstable_page(EVENT), "b.txt": TEXT_LAYOUTS[layout](changed_event)}
    )
    assert error_codes(folder, club.rating_list()) == ["copies-differ"]


def test_a_forfeit_that_another_view_shows_as_played_is_not_rated():
    files = {"a.html": VEGA_PAGE, "b.pgn": pages.pgn(club.swiss_event(forfeit=False), PLAYERS)}
    report = read_rightly(write_files(files), allowed=["played-in-one-view"])
    assert "played-in-one-view" in problem_codes(report)


def test_two_evenings_of_one_name_stay_two_events():
    later_event = replace(club.round_robin_event(), name=EVENT.name)
    folder = write_files({"a.html": VEGA_PAGE, "b.pgn": pages.pgn(later_event, PLAYERS)})
    read_rightly(folder, EVENT, later_event)


def test_a_name_cut_short_in_one_view_is_the_same_player():
    with_full_name = [replace(PLAYERS[0], name="Karadaşoğulları, Bilgehan Nur"), *PLAYERS[1:]]
    with_cut_name = [replace(PLAYERS[0], name="Karadaşoğulları, Bilg"), *PLAYERS[1:]]
    files = {
        "a.html": pages.vega_swiss(EVENT, with_cut_name),
        "b.pgn": pages.pgn(EVENT, with_full_name),
    }
    report = rate(write_files(files))
    assert set(report.tables["games"]["id"]) == {player.id for player in PLAYERS}


def test_vegas_whole_folder_is_one_event_with_fides_ids_and_ratings():
    folder = write_files(pages.vega_site(EVENT, PLAYERS))
    read_rightly(folder)
    games = rate(folder).tables["games"].query("status == 'counted'")
    rated_players = {(player.id, player.rating) for player in PLAYERS[:6]}
    assert set(zip(games["id"], games["rating"], strict=True)) == rated_players


def test_vegas_pairings_in_a_form_that_we_cannot_read_are_not_needed():
    files = pages.vega_site(EVENT, PLAYERS)
    files["pairs2.html"] = files["pairs2.html"].replace("1F-0F", "by default")
    files["event.vegz"] = pages.make_zip({"a": "b"})
    read_rightly(write_files(files), allowed=["view-passed-over", "beside-site"])


def test_a_browsers_folder_is_passed_over_and_other_files_are_not():
    saved_page = {
        "lale.html": crosstable_page(EVENT),
        "lale_dosyalar/logo.png": pages.PNG_BYTES,
        "lale_dosyalar/ad.html": "<html>Buy</html>",
        "lale_dosyalar/a.js.indir": 'var a = "' + "x" * 200_000,
    }
    read_rightly(write_files(saved_page))

    other_files = {
        "photo.png": pages.PNG_BYTES,
        "b.pdf": b"%PDF",
        "c.TUNX": bytes(range(256)),
        "d.html": "<html>Hi</html>",
    }
    errors = rating_errors(write_files(other_files), club.rating_list())
    message_by_file = errors.set_index("file")["message"]
    assert list(message_by_file.index) == sorted(other_files)
    assert "Swiss-Manager's own file" in message_by_file["c.TUNX"]
    assert "TRF" in message_by_file["b.pdf"]


def test_pgn_may_have_many_events_in_a_file_and_many_files_for_an_event():
    round_robin = club.round_robin_event()
    files = {
        f"{index:02}.pgn": pages.pgn(EVENT, PLAYERS, [game])
        for index, game in enumerate(EVENT.games)
    }
    files["03.pgn"] += pages.pgn(round_robin, PLAYERS)
    read_rightly(write_files(files), EVENT, round_robin)


def test_pgn_needs_no_rounds_or_dates():
    text = re.sub(r'Round "[\d.]+"', 'Round "?"', PGN)
    text = re.sub(r'Date "[\d.]+"', 'Date "????.??.??"', text)
    read_rightly(write_files({"event.pgn": text}))


def test_a_broadcast_of_the_top_board_is_reported_as_part_of_an_event():
    top_board_games = EVENT.games[::4]
    folder = write_files({"event.pgn": pages.pgn(EVENT, PLAYERS, top_board_games)})
    assert problem_codes(rate(folder, club.rating_list())) == ["hours-a-day", "part-of-event"]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('[Result "1-0"]\n', "", "empty-cell"),
        ("e5 1-0", "e5 0-1", "pgn-two-results"),
        ('[White "Karadaş, Bilge"]', '[White "Karadaş, Bilge', "bad-cell"),
        ('[Result "1-0"]', '[Result "2-0"]', "bad-cell"),
    ],
)
def test_faults_in_pgn_name_their_line(old, new, code):
    text = pgn_with_moves(EVENT).replace(old, new, 1)
    errors = rating_errors(write_files({"event.pgn": text}), club.rating_list())
    assert errors["code"].tolist() == [code]
    assert errors["place"].iloc[0].startswith("line ")


def test_a_win_without_moves_among_games_with_moves_is_reported():
    text = pgn_with_moves(EVENT).replace('[Termination "unplayed"]\n', "")
    report = rate(write_files({"event.pgn": text}), club.rating_list())
    assert problem_codes(report) == ["hours-a-day", "pgn-without-moves"]


@pytest.mark.parametrize(
    ("time_control", "rating_type"), [("180", "blitz"), ("900+10", "rapid"), ("90+30", "standard")]
)
def test_the_time_control_in_pgn_gives_the_type(time_control, rating_type):
    text = PGN.replace("40/5400+30:1800+30", time_control)
    report = rate(write_files({"event.pgn": text}), type=None)
    assert report.tables["events"]["type"].tolist() == [rating_type]


def test_a_page_of_endlessly_nested_elements_is_refused():
    assert error_codes(write_files({"event.html": "<div>" * 100_000})) == ["over-limit"]


def test_a_play_off_does_not_give_the_event_its_time_control():
    play_off = Event(EVENT.name, "blitz", EVENT.start, [Game(5, "9901", "9902", "1-0")])
    text = re.sub(r"\[TimeControl.*\n", "", PGN) + pages.pgn(play_off, PLAYERS)
    events = rate(write_files({"a.html": VEGA_PAGE, "b.pgn": text})).tables["events"]
    types_and_game_counts = sorted(zip(events["type"], events["games"], strict=True))
    assert types_and_game_counts == [("blitz", 1), ("standard", 11)]


@pytest.mark.parametrize("board_count", [1, 3])
def test_a_broadcast_under_another_name_is_asked_about(board_count):
    renamed_event = replace(EVENT, name="Live boards")
    broadcast = pages.pgn(renamed_event, PLAYERS, LAST_ROUND_GAMES[:board_count])
    folder = write_files({"a.html": VEGA_PAGE, "b.pgn": broadcast})
    assert error_codes(folder, club.rating_list()) == ["same-games"]


def test_pgn_is_not_suggested_as_a_correction_of_a_crosstable():
    broadcast = pages.pgn(replace(club.swiss_event(forfeit=False), name="Live boards"), PLAYERS)
    folder = write_files({"a.html": VEGA_PAGE, "b.pgn": broadcast})
    errors = rating_errors(folder, club.rating_list())
    assert errors["message"].iloc[0].endswith("Likeliest answer: “same event”.")


def test_a_name_that_one_view_abbreviates_is_the_same_player():
    text = PGN.replace("Güneş, Ufuk", "Güneş,U.").replace('"9906"', '"0"')
    read_rightly(write_files({"a.html": VEGA_PAGE, "b.pgn": text}))


def test_a_page_with_an_unreadable_result_still_shows_its_forfeits():
    files = {
        "a.html": crosstable_page(club.swiss_event(forfeit=False)),
        "b.html": pairings_page(EVENT).replace("½ - ½", "adj", 1),
    }
    read_rightly(write_files(files), allowed=["view-passed-over", "played-in-one-view"])


def test_the_same_game_on_two_evenings_counts_twice():
    files = {}
    for day in (3, 10):
        games = [Game(1, "9901", "9902", "1-0")]
        evening = Event("Club night", "standard", date(2025, 12, day), games)
        files[f"{day}.pgn"] = re.sub(r"\[EventDate.*\n", "", pages.pgn(evening, PLAYERS))
    report = rate(write_files(files), club.rating_list())
    assert player_row(report, "changes", "9901")["games"] == 2


def test_a_bye_is_recognised_in_a_language_that_we_do_not_know():
    page = pairings_page(EVENT).replace(">bye<", ">niet ingedeeld<")
    read_rightly(write_files({"a.html": page}))
