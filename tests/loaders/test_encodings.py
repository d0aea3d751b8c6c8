"""Text that is not Unicode, and pages that declare their encoding. The players are invented."""

from pathlib import Path

import pandas as pd
import pytest

from processor.text.code_pages import offered_code_pages
from tests.support.pages import make_zip
from tests.support.running import error_codes, problem_codes, rate, rating_errors

POLISH = ["Wiśniewski, Radosław", "Łęcka, Małgorzata"]
TURKISH = ["Işıkgöz, Ayşe", "Karadağ, Çağrı"]
RUSSIAN = ["Смирнова, Ольга", "Кузнецов, Сергей"]
GERMAN = ["Müller, Jörg", "Weiß, Günther"]


def game_list(names):
    white, black = names
    header = "start;white;white_federation;black;black_federation;result"
    return f"{header}\n2025-12-06;{white};POL;{black};TUR;1-0\n"


def page(names, charset):
    white, black = names
    declaration = f'<meta charset="{charset}">' if charset else ""
    return f"""<html><head>{declaration}</head><body><h2>Cup</h2><p>Date : 2025/12/06</p><table>
        <tr><td>No.</td><td>Name</td><td>1.Rd</td><td>2.Rd</td></tr>
        <tr><td>1</td><td>{white}</td><td>2w1</td><td>2b1</td></tr>
        <tr><td>2</td><td>{black}</td><td>1b0</td><td>1w0</td></tr>
        </table>"""


def save(content, name="games.csv"):
    path = Path("events", name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path.parent


def names_in(report):
    return set(report.tables["games"]["name"])


def code_page_decision(file_name, code_page):
    return pd.DataFrame([{"decision": "code page", "event": file_name, "value": code_page}])


@pytest.mark.parametrize(
    ("names", "code_page", "options"),
    [
        (GERMAN, "cp1252", {}),
        (RUSSIAN, "cp1251", {}),
        (TURKISH, "cp1254", {"lang": "tr"}),
        (POLISH, "cp1250", {"federation": "POL"}),
        (POLISH, "cp1250", {"federation": "pol", "lang": "tr"}),
    ],
)
def test_the_country_or_language_gives_the_code_page_with_a_warning(names, code_page, options):
    report = rate(save(game_list(names).encode(code_page)), **options)
    assert names_in(report) == set(names)
    messages = report.tables["problems"].set_index("code")["message"]
    assert code_page in messages["code-page"]


@pytest.mark.parametrize("code_page", ["cp1250", "cp852", "mac_latin2"])
def test_the_option_outranks_the_country(code_page):
    events = save(game_list(POLISH).encode(code_page))
    report = rate(events, encoding=code_page, federation="TUR")
    assert names_in(report) == set(POLISH)
    assert "code-page" not in problem_codes(report)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_read_as_unicode_whatever_the_option_says(encoding):
    report = rate(save(game_list(POLISH).encode(encoding)), encoding="cp1251")
    assert names_in(report) == set(POLISH)


def test_a_decision_gives_one_file_of_a_zip_its_own_code_page():
    members = {
        "polish.csv": game_list(POLISH).encode("cp1250"),
        "turkish.csv": game_list(TURKISH).encode("cp1254"),
    }
    events = save(make_zip(members), "both.zip")
    decision = code_page_decision("both.zip/polish.csv", "Windows-1250")
    report = rate(events, encoding="cp1254", decisions=decision)
    assert names_in(report) == {*POLISH, *TURKISH}
    assert "stale-decision" not in problem_codes(report)


def test_a_decision_must_name_a_code_page_and_a_file():
    events = save(game_list(POLISH).encode("cp1250"))
    assert error_codes(events, decisions=code_page_decision("games.csv", "Polish")) == ["bad-cell"]
    report = rate(events, decisions=code_page_decision("other.csv", "cp1250"))
    assert "stale-decision" in problem_codes(report)


@pytest.mark.parametrize("code_page", offered_code_pages())
def test_every_offered_code_page_can_be_decided(code_page):
    letter = b"\xe1".decode(code_page)
    names = [f"Ka{letter}ya, Eren", "Demir, Ali"]
    events = save(game_list(names).encode(code_page))
    report = rate(events, decisions=code_page_decision("games.csv", code_page))
    assert names_in(report) == set(names)


def test_a_byte_that_the_code_page_lacks_is_an_error():
    events = save(game_list(["Šťastný, Jiří", "Novák, Petr"]).encode("cp1250"))
    assert error_codes(events, lang="tr") == ["wrong-encoding"]


@pytest.mark.parametrize("encoding", [None, "cp1254"])
def test_a_stray_byte_leaves_the_rest_of_a_page_as_it_is(encoding):
    content = page(TURKISH, "utf-8").encode() + b"<p>\xa9 2025</p>"
    report = rate(save(content, "cup.html"), encoding=encoding)
    assert names_in(report) == set(TURKISH)
    assert not {"code-page", "unreadable-letter"} & set(problem_codes(report))


def test_a_page_that_is_marked_as_utf_8_may_have_any_number_of_stray_bytes():
    names = ["Kaya, Eren", "Öz, Ali"]
    content = page(names, "").encode("utf-8-sig") + b"<p>\xa9 \xa9 \xa9</p>"
    assert names_in(rate(save(content, "cup.html"))) == set(names)


@pytest.mark.parametrize("encoding", [None, "cp1252"])
def test_a_table_that_is_marked_as_utf_8_is_never_read_in_a_code_page(encoding):
    added_row = "2025-12-07;Ünal, Ali;TUR;Kaya, Can;TUR;0-1\n".encode("cp1254")
    events = save(game_list(GERMAN).encode("utf-8-sig") + added_row)
    errors = rating_errors(events, encoding=encoding)
    assert errors[["code", "place"]].to_numpy().tolist() == [["damaged-file", "line 3"]]


def test_a_stray_byte_in_a_name_is_told():
    content = page(TURKISH, "utf-8").encode().replace(b"Karada", b"Kar\xe2da")
    report = rate(save(content, "cup.html"))
    assert TURKISH[0] in names_in(report)
    assert "unreadable-letter" in problem_codes(report)


@pytest.mark.parametrize(
    ("names", "declared", "saved_as"),
    [
        (POLISH, "iso-8859-2", "iso8859-2"),
        (POLISH, "windows-1250", "utf-8"),
        (["Šolc, Žan", "Weiß, Jörg"], "iso-8859-1", "cp1252"),
        (GERMAN, "utf-8", "cp1252"),
        (RUSSIAN, "", "cp1251"),
    ],
)
def test_a_page_is_read_whether_or_not_it_declares_the_truth(names, declared, saved_as):
    report = rate(save(page(names, declared).encode(saved_as), "cup.html"))
    assert names_in(report) == set(names)


@pytest.mark.parametrize(
    "options", [{"encoding": "cp1254"}, {"decisions": code_page_decision("cup.html", "cp1254")}]
)
def test_the_officer_can_overrule_a_declared_code_page(options):
    events = save(page(TURKISH, "iso-8859-1").encode("cp1254"), "cup.html")
    assert names_in(rate(events, **options)) == set(TURKISH)


@pytest.mark.parametrize(("encoding", "is_warned"), [("cp1250", True), ("cp1251", False)])
def test_an_option_that_contradicts_a_page_gets_a_warning(encoding, is_warned):
    events = save(page(RUSSIAN, "windows-1251").encode("cp1251"), "cup.html")
    report = rate(events, encoding=encoding)
    assert ("code-page" in problem_codes(report)) == is_warned


def test_text_that_is_not_the_unicode_it_was_said_to_be_is_told_by_line():
    events = save(game_list(POLISH).encode("cp1250"))
    assert error_codes(events, encoding="utf-8") == ["wrong-encoding"]
