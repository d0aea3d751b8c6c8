"""A player with two rows in one event. Everyone here is invented."""

import pytest

from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    rate,
    rating_errors,
    write_file,
)

LIST = parse_table("""id,name,rating,k
    1,Kaya Eren,1800,20
    2,Demir Ali,1800,20
    3,Şen Umut,1800,20
    4,Işık Çağan,1800,20""")
RE_ENTRY = parse_table("decision,name,event\nre-entry,Kaya Eren,open.csv")
# Kaya Eren loses round 1 as No. 1, and wins both rounds, or only the second, as No. 5.
AFTER_A_BYE = """No,Name,ID,1.Rd,2.Rd
    1,Kaya Eren,{},2w0,0
    2,Demir Ali,2,1b1,3w½
    3,Şen Umut,3,4w½,2b½
    4,Işık Çağan,4,3b½,5b0
    5,Kaya Eren,{},-½,4w1"""
FROM_THE_START = """No,Name,ID,1.Rd,2.Rd
    1,Kaya Eren,{},2w0,0
    2,Demir Ali,2,1b1,3w½
    3,Şen Umut,3,5w0,2b½
    4,Işık Çağan,4,0,5b0
    5,Kaya Eren,{},3b1,4w1"""


@pytest.mark.parametrize("ids", [("1", "1"), ("", ""), ("", "1"), ("1", "")])
@pytest.mark.parametrize(
    ("table", "games", "rating"), [(AFTER_A_BYE, 2, 1800), (FROM_THE_START, 3, 1810)]
)
def test_a_re_entry_is_one_question_and_both_rows_are_then_rated(ids, table, games, rating):
    path = write_file("open.csv", table.format(*ids))
    (error,) = rating_errors(path, LIST).to_dict("records")
    assert error["code"] == "re-entry"
    assert ("Likeliest answer: “re-entry”" in error["message"]) == all(ids)

    change = player_row(rate(path, LIST, decisions=RE_ENTRY), "changes", "1")
    assert change["games"] == games
    assert change["new_rating"] == rating


def test_a_newcomer_who_enters_again_is_one_newcomer():
    path = write_file("open.csv", FROM_THE_START.format("", ""))
    report = rate(path, LIST.tail(3), decisions=RE_ENTRY)
    assert report.tables["pending"][["name", "games"]].to_numpy().tolist() == [["Kaya Eren", 3]]


def test_the_second_row_may_be_somebody_else():
    path = write_file("open.csv", AFTER_A_BYE.format("1", "1"))
    decisions = parse_table("decision,name,event,no\nnew player,Kaya Eren,open.csv,5")
    report = rate(path, LIST, decisions=decisions)
    assert player_row(report, "changes", "1")["new_rating"] == 1790
    assert report.tables["pending"]["games"].tolist() == [1]


def test_pairings_may_show_both_rows_in_one_round():
    path = write_file(
        "open.csv",
        """Round,Bo.,No.,White,Result,Black,No.
        1,1,1,Kaya Eren,0 - 1,Demir Ali,2
        1,2,3,Şen Umut,0 - 1,Kaya Eren,5
        2,1,5,Kaya Eren,1 - 0,Işık Çağan,4
        2,2,2,Demir Ali,½ - ½,Şen Umut,3""",
    )
    assert error_codes(path, LIST) == ["re-entry"]
    assert player_row(rate(path, LIST, decisions=RE_ENTRY), "changes", "1")["new_rating"] == 1810


def test_two_rows_that_meet_are_no_re_entry():
    path = write_file("open.csv", "No,Name,ID,1.Rd\n1,Kaya Eren,1,2w1\n2,Kaya Eren,1,1b0")
    assert error_codes(path, LIST) == ["id-twice"]
