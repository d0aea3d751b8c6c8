"""Events that arrive inside zip files and emails."""

import zipfile
from pathlib import Path

import pytest

from tests.loaders.test_lists import COMBINED_LIST_LINES
from tests.loaders.test_pages import EVENT, TEXT_LAYOUTS, read_rightly
from tests.support import club, layouts, pages
from tests.support.club import PLAYERS
from tests.support.layouts import save_file
from tests.support.pages import make_email, make_zip, write_files
from tests.support.running import error_codes, problem_codes, rate, rating_errors

TRF = layouts.trf(EVENT, PLAYERS)
MEGABYTE = 1 << 20


def test_a_zip_in_a_forwarded_mail_in_a_zip_is_read():
    round_robin = club.round_robin_event()
    workbook = save_file(Path("other.xlsx"), layouts.round_robin(round_robin, PLAYERS[:4]))
    site = {f"www/{name}": content for name, content in pages.vega_site(EVENT, PLAYERS).items()}
    first_mail = make_email({"site.zip": make_zip(site | {"__MACOSX/._index.html": b"\0\5"})})
    forwarding_mail = make_email({"first.eml": first_mail, "Dörtlü.xlsx": workbook.read_bytes()})
    folder = write_files({"all.zip": make_zip({"mail.eml": forwarding_mail.as_bytes()})})

    report = read_rightly(folder, EVENT, round_robin)
    assert set(report.tables["events"]["file"]) == {
        "all.zip/mail.eml/Dörtlü.xlsx",
        "all.zip/mail.eml/first.eml/site.zip/www/crosstable.html",
    }


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_table_pasted_into_a_mail_is_read(newline):
    mail = make_email({}, TEXT_LAYOUTS["swiss-chess"](EVENT))
    read_rightly(write_files({"a.eml": mail.as_bytes().replace(b"\n", newline)}))


def test_problems_name_the_member_and_a_decision_may_name_the_whole_archive():
    mail = make_email({"b.zip": make_zip({"c/d.pdf": b"%PDF", "e.trf": TRF})})
    folder = write_files({"a.eml": mail.as_bytes()})
    assert rating_errors(folder)["file"].tolist() == ["a.eml/b.zip/c/d.pdf"]

    for left_out_file, played_row_count in (("d.pdf", 22), ("a.eml", 0)):
        rows = [["decision", "event", "reason"], ["leave out event", left_out_file, "no"]]
        decisions = save_file(Path("d.csv"), rows)
        games = rate(folder, club.rating_list(), decisions=[decisions]).tables["games"]
        is_played = ~games["status"].isin(["excluded", "bye", "forfeit"])
        assert is_played.sum() == played_row_count


@pytest.mark.parametrize(
    "content",
    [make_email({}).as_bytes(), make_zip({}), make_zip({"a/.hidden": "b"})],
    ids=["empty mail", "empty zip", "only a hidden file"],
)
def test_an_archive_with_nothing_in_it_is_one_error(content):
    errors = rating_errors(write_files({"sent": content}))
    assert errors[["code", "file"]].to_numpy().tolist() == [["no-games", "sent"]]


def test_a_mail_that_was_cut_off_is_a_damaged_file():
    cut_mail = make_email({"e.trf": TRF}).as_bytes()[:-300]
    assert error_codes(write_files({"a.eml": cut_mail})) == ["damaged-file"]


def test_a_members_name_cannot_lead_outside_the_archive(tmp_path):
    members = {
        "../../escaped.trf": TRF,
        "/tmp/absolute.pdf": b"%PDF",
        "C:\\Windows\\..\\x.pdf": b"%PDF",
    }
    errors = rating_errors(write_files({"a.zip": make_zip(members)}))
    assert errors["file"].tolist() == ["a.zip/C:/Windows/x.pdf", "a.zip/tmp/absolute.pdf"]
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "a.zip"]


def test_two_attachments_of_one_name_are_both_read():
    round_robin = club.round_robin_event()
    mail = make_email({"results.trf": TRF})
    mail.add_attachment(layouts.trf(round_robin, PLAYERS[:4]), filename="results.trf")
    read_rightly(write_files({"a.eml": mail.as_bytes()}), EVENT, round_robin)


def test_a_folder_in_a_zip_made_on_turkish_windows_gives_the_type():
    # zipfile would store the name as UTF-8, so a placeholder is replaced afterwards.
    content = make_zip({"H#zl#/e.html": TEXT_LAYOUTS["vega"](EVENT)})
    content = content.replace(b"H#zl#", "Hızlı".encode("cp857"))
    report = rate(write_files({"a.zip": content}), type=None)
    assert report.tables["events"]["type"].tolist() == ["rapid"]


def test_a_list_in_a_zip_does_not_hide_its_events_and_is_not_used():
    folder = write_files(
        {"a.zip": make_zip({"a list.txt": "\n".join(COMBINED_LIST_LINES), "e.trf": TRF})}
    )
    report = read_rightly(folder, allowed=["packed-not-used"])
    assert problem_codes(report) == ["packed-not-used"]


def deeply_nested_zip():
    content = TRF
    for _ in range(5):
        content = make_zip({"inner.zip": content})
    return content


def zip_of_many_files():
    inner_zip = make_zip({str(number): "" for number in range(700)})
    return make_zip({f"{number}.zip": inner_zip for number in range(3)})


def highly_compressed_zip():
    return make_zip({"a.txt": bytes(30 * MEGABYTE)})


@pytest.mark.parametrize(
    ("make_archive", "limit"),
    [
        (deeply_nested_zip, "4 zips or mails"),
        (zip_of_many_files, "2000 files"),
        (highly_compressed_zip, "200 times its size"),
    ],
)
def test_an_archive_over_a_limit_is_refused_and_the_limit_named(make_archive, limit):
    errors = rating_errors(write_files({"a.zip": make_archive()}))
    assert errors["code"].tolist() == ["over-limit"]
    assert limit in errors["message"].iloc[0]


def test_a_member_that_claims_to_be_huge_is_not_unpacked():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("e.trf", TRF)
        archive.infolist()[0].file_size = 600 * MEGABYTE
    assert "500 MB" in rating_errors(Path("a.zip"))["message"].iloc[0]
