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
TEXTS = {
    "crosstable": lambda event: pages.chess_results_page(
        event, extract_table(layouts.chess_results(event, PLAYERS, True))
    ),
    "pairings": lambda event: pages.chess_results_page(
        event, extract_table(layouts.pairings(event, PLAYERS))
    ),
    "team boards": lambda event: pages.team_boards_page(event, PLAYERS),
    "vega": lambda event: pages.vega_swiss(event, PLAYERS),
    "vega by rank": lambda event: pages.vega_by_rank(event, PLAYERS),
    "swiss-chess": lambda event: pages.generic_page(
        layouts.crosstable(event, PLAYERS, "swiss-chess")
    ),
    "swiss-chess rounds": lambda event: pages.generic_page(
        pages.swiss_chess_rounds(event, PLAYERS)
    ),
    "pgn": lambda event: pages.pgn(event, PLAYERS),
    "pgn with moves": lambda event: pages.pgn(
        event, PLAYERS, moves='1. e4 {\n[%clk 1:30:00] "so" } e5'
    ),
    "us chess": lambda event: pages.us_chess_text(event, PLAYERS),
    "us chess page": lambda event: (
        f"<html><body><pre>{pages.us_chess_text(event, PLAYERS)}</pre></body></html>"
    ),
}


def read_rightly(path, *events, allowed=()):
    """Vega never says an event's type."""
    report = rate(path, club.rating_list())
    assert club.ratings_by_id(report) == club.reference_ratings(*(events or [EVENT]))
    assert set(problem_codes(report)) <= {
        "companions-passed-over",
        "rating-column-national",
        *allowed,
    }
    assert len(report.tables["events"]) == max(len(events), 1)
    return report


def whites(report):
    games = report.tables["games"].query("status != 'bye' and status != 'forfeit'")
    return len(games), set(games["round"])


@pytest.mark.parametrize("layout", TEXTS)
def test_each_layout_in_any_encoding_with_any_line_ends(layout):
    for at, (encoding, newline) in enumerate(
        [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r"), ("cp1254", "\r\n")]
    ):
        text = TEXTS[layout](EVENT).replace("\n", newline)
        report = read_rightly(
            save_file(Path(f"event{at}.txt"), text, encoding=encoding), allowed=["code-page"]
        )
        assert report.tables["events"].loc[0, ["event", "start"]].tolist() == [
            EVENT.name,
            EVENT.start,
        ]
        assert (report.tables["games"]["status"] == "forfeit").sum() == 2
        assert whites(report) == (22, {"1", "2", "3", "4"})


def test_a_page_that_names_its_code_page_needs_no_guess():
    text = TEXTS["vega"](EVENT).replace("<head>", '<head><meta charset="iso-8859-9">')
    read_rightly(save_file(Path("event.html"), text, encoding="cp1254"))


def test_a_page_named_xls_and_a_page_saved_as_one_file():
    read_rightly(write_files({"event.xls": TEXTS["crosstable"](EVENT)}, "a"))
    report = read_rightly(
        write_files({"event.mhtml": pages.mhtml(TEXTS["crosstable"](EVENT))}, "b")
    )
    assert set(report.tables["games"]["file"]) == {"event.mhtml"}


@pytest.mark.parametrize("legs", [1, 2])
def test_vegas_round_robins(legs):
    event = club.round_robin_event(legs)
    read_rightly(write_files({"event.html": pages.vega_round_robin(event, PLAYERS[:4])}), event)


def test_a_class_that_vega_is_not_known_to_write_is_no_game():
    text = TEXTS["vega"](EVENT).replace('"cf">5', '"cx">5')
    found = rating_errors(write_files({"event.html": text}), club.rating_list())
    assert found["code"].tolist() == ["bad-cell"]
    assert "Kaya,Eren" in found["place"].iloc[0]


def test_papis_rapid_ratings():
    event = replace(EVENT, type="rapid")
    report = rate(write_files({"event.html": pages.papi_page(event, PLAYERS)}), type=None)
    assert report.tables["events"].loc[0, ["event", "type"]].tolist() == [EVENT.name, "rapid"]
    assert (report.tables["games"]["status"] == "counted").sum() == 2 * 8


@pytest.mark.parametrize(
    ("header", "code"), [("Wertung", "rating-column-unknown"), ("UKD", "rating-column-national")]
)
@pytest.mark.parametrize("layout", [layouts.chess_results, layouts.pairings])
def test_ratings_that_are_not_used_are_named(layout, header, code):
    rows = [[header if cell == "Rtg" else cell for cell in row] for row in layout(EVENT, PLAYERS)]
    found = rate(save_file(Path("event.xlsx"), rows)).tables["problems"].query("code == @code")
    assert found["severity"].tolist() == ["warning"]
    assert header in found["message"].iloc[0]


def test_swiss_chess_rounds_on_one_sheet_are_one_event():
    assert_read_rightly(
        save_file(Path("event.csv"), pages.swiss_chess_rounds(EVENT, PLAYERS), separator=";"), EVENT
    )


def test_a_page_for_each_round_is_one_event_and_a_missing_one_is_told():
    rounds = {f"{at}.html": page for at, page in enumerate(pages.round_pages(EVENT, PLAYERS), 1)}
    read_rightly(write_files(rounds))
    for lost in ("2.html", "4.html"):
        found = rate(
            write_files({name: own for name, own in rounds.items() if name != lost}, lost[0]),
            club.rating_list(),
        )
        assert f"these rounds are missing: {lost[0]}" in found.tables["problems"]["message"].iloc[0]


def test_leaving_out_one_rounds_file_leaves_out_its_games():
    folder = write_files(
        {f"{at}.html": page for at, page in enumerate(pages.round_pages(EVENT, PLAYERS), 1)}
    )
    decisions = save_file(
        Path("d.csv"), [["decision", "event", "reason"], ["leave out event", "4.html", "replayed"]]
    )
    report = rate(folder, club.rating_list(), decisions=[decisions])
    assert club.ratings_by_id(report) == club.reference_ratings(
        replace(EVENT, games=EVENT.games[:12])
    )


def test_views_give_each_other_ids_dates_rounds_and_colours():
    event, players = club.round_robin_event(), PLAYERS[:4]
    tables = [layouts.round_robin(event, players), layouts.pairings(event, players)]
    tables += [
        layouts.starting_rank(event, players, 77),
        [["Rk.", "Name", "Pts."], [1, players[0].name, 2.5]],
    ]
    files = {
        f"{at}.html": pages.chess_results_page(event, extract_table(own), details=False)
        for at, own in enumerate(tables)
    }
    report = rate(write_files(files), club.rating_list().assign(name=""))
    assert club.ratings_by_id(report) == club.reference_ratings(event)
    assert report.tables["events"]["start"].tolist() == [event.start]
    assert whites(report) == (10, {"1", "2", "3"})
    assert problem_codes(report) == ["companions-passed-over"]


def test_a_later_rounds_page_adds_to_a_crosstable():
    three = extract_table(
        layouts.chess_results(replace(EVENT, games=EVENT.games[:12]), PLAYERS, final=True)
    )
    read_rightly(
        write_files(
            {
                "a.html": pages.chess_results_page(EVENT, three),
                "b.html": pages.round_pages(EVENT, PLAYERS)[3],
            }
        )
    )


@pytest.mark.parametrize("other", ["pairings", "pgn"])
def test_views_that_disagree_are_asked_about(other):
    changed = club.swiss_event()
    changed.games[0].result = "0-1"
    folder = write_files({"a.html": TEXTS["crosstable"](EVENT), "b.txt": TEXTS[other](changed)})
    assert error_codes(folder, club.rating_list()) == ["copies-differ"]


def test_a_forfeit_that_another_view_shows_as_played_is_not_rated():
    files = {"a.html": TEXTS["vega"](EVENT), "b.pgn": TEXTS["pgn"](club.swiss_event(forfeit=False))}
    assert "played-in-one-view" in problem_codes(
        read_rightly(write_files(files), allowed=["played-in-one-view"])
    )


def test_two_evenings_of_one_name_stay_two():
    later = replace(club.round_robin_event(), name=EVENT.name)
    read_rightly(
        write_files({"a.html": TEXTS["vega"](EVENT), "b.pgn": pages.pgn(later, PLAYERS)}),
        EVENT,
        later,
    )


def test_a_name_cut_short_in_one_view():
    long = [replace(PLAYERS[0], name="Karadaşoğulları, Bilgehan Nur"), *PLAYERS[1:]]
    cut = [replace(long[0], name="Karadaşoğulları, Bilg"), *PLAYERS[1:]]
    report = rate(
        write_files({"a.html": pages.vega_swiss(EVENT, cut), "b.pgn": pages.pgn(EVENT, long)})
    )
    assert set(report.tables["games"]["id"]) == {player.id for player in PLAYERS}


def test_vegas_whole_folder_is_one_event_with_fides_ids_and_ratings():
    folder = write_files(pages.vega_site(EVENT, PLAYERS))
    read_rightly(folder)
    games = rate(folder).tables["games"].query("status == 'counted'")
    assert set(zip(games["id"], games["rating"], strict=True)) == {
        (own.id, own.rating) for own in PLAYERS[:6]
    }


def test_vegas_pairings_in_a_form_that_we_cannot_read_are_not_needed():
    files = pages.vega_site(EVENT, PLAYERS)
    files["pairs2.html"] = files["pairs2.html"].replace("1F-0F", "by default")
    read_rightly(
        write_files(files | {"event.vegz": pages.make_zip({"a": "b"})}),
        allowed=["view-passed-over", "beside-site"],
    )


def test_a_browsers_folder_is_passed_over_and_other_files_are_not():
    files = {"lale.html": TEXTS["crosstable"](EVENT), "lale_dosyalar/logo.png": pages.PNG_BYTES}
    files |= {
        "lale_dosyalar/ad.html": "<html>Buy</html>",
        "lale_dosyalar/a.js.indir": 'var a = "' + "x" * 200_000,
    }
    read_rightly(write_files(files))
    others = {
        "photo.png": pages.PNG_BYTES,
        "b.pdf": b"%PDF",
        "c.TUNX": bytes(range(256)),
        "d.html": "<html>Hi</html>",
    }
    found = rating_errors(write_files(others), club.rating_list()).set_index("file")["message"]
    assert list(found.index) == sorted(others)
    assert "Swiss-Manager's own file" in found["c.TUNX"] and "TRF" in found["b.pdf"]


def test_pgn_with_many_events_a_file_and_many_files_an_event():
    other = club.round_robin_event()
    files = {
        f"{at:02}.pgn": pages.pgn(EVENT, PLAYERS, [game]) for at, game in enumerate(EVENT.games)
    }
    files["03.pgn"] += pages.pgn(other, PLAYERS)
    read_rightly(write_files(files), EVENT, other)


def test_pgn_without_rounds_or_dates():
    text = re.sub(
        r'Date "[\d.]+"',
        'Date "????.??.??"',
        re.sub(r'Round "[\d.]+"', 'Round "?"', TEXTS["pgn"](EVENT)),
    )
    read_rightly(write_files({"event.pgn": text}))


def test_a_broadcast_of_the_top_board_is_part_of_an_event():
    report = rate(
        write_files({"event.pgn": pages.pgn(EVENT, PLAYERS, EVENT.games[::4])}), club.rating_list()
    )
    assert problem_codes(report) == ["part-of-event"]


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
    found = rating_errors(
        write_files({"event.pgn": TEXTS["pgn with moves"](EVENT).replace(old, new, 1)}),
        club.rating_list(),
    )
    assert found["code"].tolist() == [code]
    assert found["place"].iloc[0].startswith("line ")


def test_a_win_without_moves_among_games_with_moves():
    text = TEXTS["pgn with moves"](EVENT).replace('[Termination "unplayed"]\n', "")
    assert problem_codes(rate(write_files({"event.pgn": text}), club.rating_list())) == [
        "pgn-without-moves"
    ]


@pytest.mark.parametrize(
    ("control", "kind"), [("180", "blitz"), ("900+10", "rapid"), ("90+30", "standard")]
)
def test_pgns_time_controls(control, kind):
    text = TEXTS["pgn"](EVENT).replace("40/5400+30:1800+30", control)
    assert rate(write_files({"event.pgn": text}), type=None).tables["events"]["type"].tolist() == [
        kind
    ]


def test_a_page_of_boxes_without_end_is_refused_at_once():
    assert error_codes(write_files({"event.html": "<div>" * 100_000})) == ["over-limit"]


def test_a_play_off_does_not_give_the_event_its_time_control():
    play_off = Event(EVENT.name, "blitz", EVENT.start, [Game(5, "9901", "9902", "1-0")])
    text = re.sub(r"\[TimeControl.*\n", "", TEXTS["pgn"](EVENT)) + pages.pgn(play_off, PLAYERS)
    events = rate(write_files({"a.html": TEXTS["vega"](EVENT), "b.pgn": text})).tables["events"]
    assert sorted(zip(events["type"], events["games"], strict=True)) == [
        ("blitz", 1),
        ("standard", 11),
    ]


@pytest.mark.parametrize("boards", [1, 3])
def test_a_broadcast_under_another_name_is_asked_about(boards):
    live = pages.pgn(replace(EVENT, name="Live boards"), PLAYERS, EVENT.games[12 : 12 + boards])
    assert error_codes(
        write_files({"a.html": TEXTS["vega"](EVENT), "b.pgn": live}), club.rating_list()
    ) == ["same-games"]


def test_pgn_is_not_suggested_over_a_crosstable():
    other = pages.pgn(replace(club.swiss_event(forfeit=False), name="Live boards"), PLAYERS)
    found = rating_errors(
        write_files({"a.html": TEXTS["vega"](EVENT), "b.pgn": other}), club.rating_list()
    )
    assert found["message"].iloc[0].endswith("Likeliest answer: “same event”.")


def test_a_name_that_one_view_abbreviates():
    read_rightly(
        write_files(
            {
                "a.html": TEXTS["vega"](EVENT),
                "b.pgn": TEXTS["pgn"](EVENT)
                .replace("Güneş, Ufuk", "Güneş,U.")
                .replace('"9906"', '"0"'),
            }
        )
    )


def test_a_page_with_an_unreadable_result_still_shows_its_forfeits():
    pairings = TEXTS["pairings"](EVENT).replace("½ - ½", "adj", 1)
    files = {"a.html": TEXTS["crosstable"](club.swiss_event(forfeit=False)), "b.html": pairings}
    read_rightly(write_files(files), allowed=["view-passed-over", "played-in-one-view"])


def test_two_evenings_with_one_game_alike():
    files = {}
    for day in (3, 10):
        evening = Event(
            "Club night", "standard", date(2025, 12, day), [Game(1, "9901", "9902", "1-0")]
        )
        files[f"{day}.pgn"] = re.sub(r"\[EventDate.*\n", "", pages.pgn(evening, PLAYERS))
    assert player_row(rate(write_files(files), club.rating_list()), "changes", "9901")["games"] == 2


def test_not_paired_in_a_language_that_we_do_not_know():
    read_rightly(
        write_files({"a.html": TEXTS["pairings"](EVENT).replace(">bye<", ">niet ingedeeld<")})
    )
