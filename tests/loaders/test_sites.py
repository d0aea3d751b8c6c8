"""A pairing program's folder is one event, whatever is out of date in it."""

from dataclasses import replace
from datetime import date

import pytest

from processor.jobs.month_inputs import read_inputs
from processor.model.options import Options
from tests.support import club, pages, sites, slow
from tests.support.club import PLAYERS
from tests.support.pages import write_files
from tests.support.reference import Game
from tests.support.running import problem_codes, rate, rating_errors, write_file

EVENT = club.swiss_event()
ROUND_ROBIN = club.round_robin_event(legs=2)
FOUR_PLAYERS = PLAYERS[:4]
ROUND_ONE_FILES = ["pairs1.html", "pairs1.php", "round1.pgn"]
CROSSTABLE_FILES = [
    f"{stem}.{suffix}" for stem in ("crosstable", "crosstablescore") for suffix in ("html", "php")
]


def with_game(event, index, **changes):
    games = list(event.games)
    games[index] = replace(games[index], **changes)
    return replace(event, games=games)


def up_to_round(event, last_round):
    return replace(event, games=[game for game in event.games if game.round <= last_round])


# The first game of round 1 was 1-0.
OTHER_RESULT = with_game(EVENT, 0, result="0-1")
OTHER_RESULTS = with_game(OTHER_RESULT, 2, result="1/2-1/2")


def vega_site(stale_event=None, stale_files=(), without=(), stale_players=PLAYERS):
    """Returns the site of EVENT, in which some files are those of another version of it."""
    files = pages.vega_site(EVENT, PLAYERS)
    if stale_event:
        stale_site = pages.vega_site(stale_event, stale_players)
        files |= {name: stale_site[name] for name in stale_files}
    return {name: text for name, text in files.items() if not name.startswith(tuple(without))}


def rate_as(files, *events, **options):
    """Checks that the files give just these events' ratings, and returns the other findings."""
    report = rate(write_files(files), club.rating_list(), **options)
    assert club.ratings_by_id(report) == club.reference_ratings(*events)
    assert len(report.tables["events"]) == len(events)
    assert set(report.tables["games"]["id"]) <= {player.id for player in PLAYERS}
    return [code for code in problem_codes(report) if code != "companions-passed-over"]


def event_row(files):
    (row,) = rate(write_files(files), club.rating_list()).tables["events"].to_dict("records")
    return row


def test_a_whole_site_raises_nothing_and_is_checked_in_every_way():
    assert rate_as(vega_site(), EVENT) == []
    row = event_row(vega_site())
    assert row["file"] == "crosstable.html"
    assert row["checked_against"] == "both-rows points rounds second-view"


@pytest.mark.parametrize("without", [["crosstable"], ["pairs"], ["round"], ["crosstable", "round"]])
def test_any_view_may_be_missing(without):
    assert rate_as(vega_site(without=without), EVENT) == []


def test_a_site_in_a_zip_is_read_like_its_folder():
    files = {f"www/{name}": content for name, content in vega_site().items()}
    assert rate_as({"site.zip": pages.make_zip(files)}, EVENT) == []


@pytest.mark.parametrize(
    "stale_files",
    slow.after_the_first(
        [
            ROUND_ONE_FILES,
            ["round1.pgn"],
            ["crosstable.html"],
            ["crosstable.html", "crosstable.php"],
        ]
    ),
)
def test_a_stale_result_is_outvoted_with_a_note(stale_files):
    assert rate_as(vega_site(OTHER_RESULT, stale_files), EVENT) == ["view-outvoted"]


def test_pairings_that_were_changed_after_their_page_was_written_are_outvoted():
    repaired = with_game(with_game(EVENT, 0, black="9906"), 2, black="9904")
    assert rate_as(vega_site(repaired, ROUND_ONE_FILES), EVENT) == ["view-outvoted"]


def test_a_page_from_before_the_results_raises_nothing():
    unplayed = with_game(with_game(EVENT, 0, black="9906", result="*"), 2, black="9904", result="*")
    assert rate_as(vega_site(unplayed, ROUND_ONE_FILES), EVENT) == []


def test_a_stale_crosstable_gets_the_later_rounds_from_their_pages():
    assert rate_as(vega_site(up_to_round(EVENT, 2), CROSSTABLE_FILES), EVENT) == []


def test_an_event_that_was_renamed_while_it_ran_is_one_event():
    files = vega_site(replace(EVENT, name="Lale Open"), ROUND_ONE_FILES)
    assert rate_as(files, EVENT) == []
    assert event_row(files)["event"] == EVENT.name


def test_a_player_who_was_renamed_while_it_ran_is_no_ghost():
    players = [replace(PLAYERS[0], name="Karatepe, Berna", id="1"), *PLAYERS[1:]]
    first_round = [replace(EVENT.games[0], white="1"), *EVENT.games[1:4]]
    files = vega_site(replace(EVENT, games=first_round), ROUND_ONE_FILES, stale_players=players)
    assert set(rate_as(files, EVENT)) <= {"view-outvoted"}


@slow.further_scenario
@pytest.mark.parametrize("start", [date(2025, 11, 1), EVENT.start])
def test_the_later_rounds_of_an_event_that_had_the_folder_before_are_named_and_not_rated(start):
    fifth_round = [Game(5, "9901", "9907", "0-1"), Game(5, "9902", "9906", "0-1")]
    earlier = replace(EVENT, name="Güz Kupası", start=start, games=[*EVENT.games, *fifth_round])
    files = vega_site(earlier, ["pairs5.html", "pairs5.php", "round5.pgn"])
    assert rate_as(files, EVENT) == ["left-over-pages"]


def test_a_round_beyond_the_stated_number_is_left_over_even_under_the_same_name():
    earlier = replace(EVENT, games=[*EVENT.games, Game(5, "9901", "9907", "0-1")])
    assert rate_as(vega_site(earlier, ["pairs5.html"]), EVENT) == ["left-over-pages"]


def test_another_events_page_that_was_saved_into_the_folder_is_rated_too():
    files = vega_site() | {"dortlu.html": pages.vega_round_robin(ROUND_ROBIN, FOUR_PLAYERS)}
    assert set(rate_as(files, EVENT, ROUND_ROBIN)) == {"rating-column-unsure"}


@pytest.mark.parametrize(
    "without", slow.after_the_first([["standings"], ["standings", "crosstablescore"]])
)
def test_a_disputed_result_is_one_question(without):
    files = vega_site(OTHER_RESULT, ROUND_ONE_FILES, without)
    (error,) = rating_errors(write_files(files), club.rating_list()).itertuples()
    assert error.code == "results-differ"
    assert "1-0 in crosstable.html; 0-1 in pairs1.html" in error.message

    for score, right_event in ((1, EVENT), (0, OTHER_RESULT)):
        rows = f"decision,event,id,round,value\nresult,crosstable.html,9901,1,{score}"
        assert rate_as(files, right_event, decisions=write_file("decisions.csv", rows)) == []


@slow.further_scenario
@pytest.mark.parametrize(
    ("answer", "right_event"),
    slow.after_the_first([("same event", EVENT), ("corrects event", OTHER_RESULTS)]),
)
def test_several_disputed_results_are_one_question_too(answer, right_event):
    folder = write_files(vega_site(OTHER_RESULTS, ROUND_ONE_FILES, without=["standings"]))
    errors = rating_errors(folder, club.rating_list())
    assert errors["code"].tolist() == ["copies-differ"]

    decisions = write_file("decisions.csv", f"decision,event\n{answer},pairs1.html")
    report = rate(folder, club.rating_list(), decisions=decisions)
    assert club.ratings_by_id(report) == club.reference_ratings(right_event)
    assert "part-of-event" not in problem_codes(report)


@slow.further_scenario
def test_a_game_that_only_the_rounds_page_has_is_asked_about():
    without_game = replace(EVENT, games=EVENT.games[1:])
    files = vega_site(without_game, CROSSTABLE_FILES, without=["standings"])
    errors = rating_errors(write_files(files), club.rating_list())
    assert errors["code"].tolist() == ["game-in-one-view"]

    for answer, right_event in (("result,1", EVENT), ("leave out game,", without_game)):
        rows = f"decision,value,event,id,round,reason\n{answer},crosstable.html,9901,1,asked"
        rate_as(files, right_event, decisions=write_file("decisions.csv", rows))


def test_only_the_statistics_may_have_the_dates():
    dates = "<h5>13/12/2025 - 15/12/2025</h5>"
    files = {
        name: content.replace(dates, "") if isinstance(content, str) else content
        for name, content in vega_site(without=["round"]).items()
    }
    row = event_row(files)
    assert (row["start"], row["end"]) == (EVENT.start, EVENT.end)


STANDINGS_FILES = ["standings.html", "standings.php"]


def test_standings_that_the_games_do_not_bear_out_are_reported():
    assert rate_as(vega_site(OTHER_RESULT, STANDINGS_FILES), EVENT) == ["totals-disagree"]


def test_standings_from_an_earlier_round_raise_nothing():
    assert rate_as(vega_site(up_to_round(EVENT, 3), STANDINGS_FILES), EVENT) == []


def test_a_club_without_fides_ratings_is_not_rated_by_its_national_ones():
    rows = [
        [f'<span class="idn">{number}</span>', pages.vega_link(player), player.rating, 0, 1111]
        for number, player in enumerate(PLAYERS, 1)
    ]
    index = pages.vega_page(EVENT, "Players", ["#", "Player", "Rtg", "RtgF", "RtgN"], rows)
    files = vega_site(without=["round", "index"]) | {"index.html": index, "index.php": index}
    report = rate(write_files(files))
    assert set(report.tables["games"]["id"]) == {player.id for player in PLAYERS}
    assert report.tables["list"].empty
    assert problem_codes(report).count("rating-column-national") == 1


def test_an_older_copy_of_a_folder_adds_nothing():
    unplayed = [*up_to_round(EVENT, 1).games, Game(2, "9901", "9906", "*")]
    older_site = pages.vega_site(replace(EVENT, games=unplayed), PLAYERS)
    files = {f"new/{name}": content for name, content in vega_site().items()}
    files |= {f"old/{name}": content for name, content in older_site.items()}
    assert rate_as(files, EVENT) == []


def test_a_crosstable_that_was_cut_off_is_not_needed():
    files = vega_site(without=["crosstable.", "crosstablescore.php"])
    rows = files["crosstablescore.html"].split("<tr>")
    files["crosstablescore.html"] = "<tr>".join(rows[:-3])
    assert rate_as(files, EVENT) == []


def test_a_name_that_is_cut_off_inside_its_brackets_is_made_whole():
    players = [replace(PLAYERS[0], name="Karadaş, Bilge (Bige)"), *PLAYERS[1:]]
    files = pages.vega_site(EVENT, players)
    for name in CROSSTABLE_FILES:
        files[name] = files[name].replace("(Bige)", "(Bige")
    games = rate(write_files(files)).tables["games"]
    assert set(games.query("id == '9901'")["name"]) == {"Karadaş,Bilge (Bige)"}


def test_a_missing_last_round_is_noticed():
    files = vega_site(without=["crosstable", "pairs4", "round4", "standings"])
    assert rate_as(files, up_to_round(EVENT, 3)) == ["part-of-event"]


def test_a_site_without_games_is_refused_in_one_message():
    files = vega_site(without=["crosstable", "pairs", "round"])
    errors = rating_errors(write_files(files), club.rating_list())
    assert errors[["code", "file"]].to_numpy().tolist() == [["no-games", "index.html"]]


def test_a_pdf_in_a_site_is_named():
    assert rate_as(vega_site() | {"prizes.pdf": b"%PDF"}, EVENT) == ["beside-site"]


def test_a_sites_pages_among_the_months_files_do_not_hide_what_others_sent():
    files = vega_site() | {"sent.zip": pages.make_zip({"crosstable.png": pages.PNG_BYTES})}
    errors = rating_errors(write_files(files), club.rating_list())
    assert errors["file"].tolist() == ["sent.zip/crosstable.png"]


def test_a_team_event_is_read_from_its_boards():
    files = sites.orion_site(EVENT, PLAYERS)
    assert rate_as(files, EVENT) == []
    games = read_inputs(Options(events=[write_files(files)])).games
    whites = games.entries.id[games.pairings.white[games.pairings.round == "1"]]
    assert sorted(whites) == ["9901", "9903", "9905"]


def test_a_team_event_whose_boards_we_cannot_read_is_refused_in_one_message():
    files = sites.orion_site(EVENT, PLAYERS)
    files = {name: text.replace("player-stat-row", "board") for name, text in files.items()}
    assert rating_errors(write_files(files), club.rating_list())["code"].tolist() == ["no-games"]


@pytest.mark.parametrize("part", ["Grp1", "Grp1-Rd", "Grp1-GFile", "Grp1-XTable"])
def test_sevillas_views_give_one_event_alone_or_together(part):
    site = sites.sevilla_site(ROUND_ROBIN, FOUR_PLAYERS)
    files = {name: page for name, page in site.items() if name.startswith(part)}
    assert rate_as(files, ROUND_ROBIN) == []
    assert event_row(files)["event"] == "Dörtlü - Reeks A"


def test_sevillas_groups_are_separate_events_even_with_the_same_players():
    other_group = club.round_robin_event()
    other_group = replace(
        other_group, games=[replace(game, result="1/2-1/2") for game in other_group.games]
    )
    files = sites.sevilla_site(ROUND_ROBIN, FOUR_PLAYERS)
    files |= sites.sevilla_site(other_group, FOUR_PLAYERS, group="Beker", prefix="Grp2")
    decisions = write_file("decisions.csv", "decision,event\nseparate event,Dörtlü - Beker")
    rate_as(files, ROUND_ROBIN, other_group, decisions=decisions)


def test_a_postponed_game_is_rated_once_when_it_is_caught_up():
    event = club.round_robin_event()
    postponed_game, *other_games = event.games
    games = [replace(game, round=game.round + (game.round == 3)) for game in other_games]
    games += [replace(postponed_game, result=sites.POSTPONED), replace(postponed_game, round=3)]
    names = ["Ronde 1", "Ronde 2", "Inhaalavond", "Ronde 3"]
    files = sites.sevilla_site(replace(event, games=games), FOUR_PLAYERS, round_names=names)
    assert rate_as(files, event) == []


def test_a_player_can_catch_up_two_games_in_one_evening():
    event = club.round_robin_event()
    games = [replace(game, round=min(game.round, 2)) for game in event.games]
    names = ["Ronde 1", "Inhaalavond"]
    files = sites.sevilla_site(replace(event, games=games), FOUR_PLAYERS, round_names=names)
    files = {name: page for name, page in files.items() if "-Rd" in name}
    assert rate_as(files, event) == []


def test_an_evening_that_sevillas_menu_does_not_name_is_read_too():
    files = sites.sevilla_site(ROUND_ROBIN, FOUR_PLAYERS)
    files = {name: page for name, page in files.items() if "-Rd" in name}
    files["Grp1-Rd2.html"] = files["Grp1-Rd2.html"].replace("Reeks A - Ronde 2", "Reeks A - Finale")
    assert rate_as(files, ROUND_ROBIN) == ["part-of-event"]


def test_sevillas_nought_all_is_a_double_forfeit():
    files = sites.sevilla_site(with_game(ROUND_ROBIN, 0, result="0-0"), FOUR_PLAYERS)
    files = {name: page for name, page in files.items() if "-Rd" in name}
    assert rate_as(files, with_game(ROUND_ROBIN, 0, result="-/-")) == []


def test_ratings_of_unknown_kind_are_pointed_out_if_there_is_no_list():
    report = rate(write_files(vega_site(without=["index"])))
    assert problem_codes(report).count("rating-column-unsure") == 1


def test_a_result_that_sevillas_ranking_does_not_bear_out_is_reported():
    site = sites.sevilla_site(ROUND_ROBIN, FOUR_PLAYERS)
    files = {name: page for name, page in site.items() if "-Rd" in name}
    files["Grp1-Rd1.html"] = files["Grp1-Rd1.html"].replace("1&minus;0", "0&minus;1")
    assert rate_as(files, with_game(ROUND_ROBIN, 0, result="0-1")) == ["totals-disagree"]
