"""Events that arrive inside zip files and emails."""

import base64
import quopri
import zipfile
from pathlib import Path

import pytest

from tests.loaders.test_lists import COMBINED_LIST_LINES
from tests.loaders.test_pages import EVENT, TEXT_LAYOUTS, read_rightly
from tests.support import club, layouts, pages
from tests.support.club import PLAYERS
from tests.support.layouts import save_file
from tests.support.pages import make_email, make_zip, write_files
from tests.support.running import error_codes, problem_codes, rate, rating_errors, run_cli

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
    mail = make_email({"b.zip": make_zip({"c/d.csv": "Ada;Bora;won", "e.trf": TRF})})
    folder = write_files({"a.eml": mail.as_bytes()})
    assert rating_errors(folder)["file"].tolist() == ["a.eml/b.zip/c/d.csv"]

    for left_out_file, played_row_count in (("d.csv", 22), ("a.eml", 0)):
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
    problems = rate(write_files({"a.zip": make_zip(members)})).tables["problems"]
    files = problems.query("code == 'beside-site'")["file"].tolist()
    assert files == ["a.zip/C:/Windows/x.pdf", "a.zip/tmp/absolute.pdf"]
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


def forwarding_mail(inner_mail, content_type, encoding):
    """Returns a mail with the round robin, and with another mail attached in this encoding."""
    encode = {"base64": base64.encodebytes, "quoted-printable": quopri.encodestring, "8bit": bytes}
    mail = make_email({"a.trf": layouts.trf(club.round_robin_event(), PLAYERS[:4])})
    mail.set_boundary("outer")
    part = f"--outer\nContent-Type: {content_type}\nContent-Transfer-Encoding: {encoding}\n\n"
    body = encode[encoding.strip().lower()](inner_mail)
    return mail.as_bytes().replace(b"--outer--", part.encode() + body + b"\n--outer--")


@pytest.mark.parametrize("content_type", ["message/rfc822", "message/global"])
@pytest.mark.parametrize("encoding", ["base64", "BASE64 ", "quoted-printable", "8bit"])
def test_a_forwarded_mail_is_read_in_any_encoding(content_type, encoding):
    mail = forwarding_mail(make_email({"e.trf": TRF}).as_bytes(), content_type, encoding)
    read_rightly(write_files({"a.eml": mail}), EVENT, club.round_robin_event())


def test_every_mail_of_a_mailbox_is_read():
    round_robin = club.round_robin_event()
    mailbox = b"".join(
        b"From a@example.org Sat Dec 13 18:00:00 2025\n" + make_email({"e.trf": trf}).as_bytes()
        for trf in (TRF, layouts.trf(round_robin, PLAYERS[:4]))
    )
    read_rightly(write_files({"inbox": mailbox}), EVENT, round_robin)


def leave_out(file, period=""):
    return save_file(
        Path("d.csv"), [["decision", "event", "period"], ["leave out file", file, period]]
    )


def test_a_damaged_member_is_refused_alone_and_can_be_left_out():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("broken.csv", "sound")
        archive.writestr("cut.eml", make_email({"e.trf": TRF}).as_bytes()[:-300])
        archive.writestr("e.trf", TRF)
    folder = write_files({"a.zip": Path("a.zip").read_bytes().replace(b"sound", b"wrong")})
    errors = rating_errors(folder)
    assert errors[["code", "file"]].to_numpy().tolist() == [
        ["damaged-file", "a.zip/broken.csv"],
        ["damaged-file", "a.zip/cut.eml"],
    ]
    rows = [["decision", "event"], *(["leave out file", file] for file in errors["file"])]
    report = rate(folder, club.rating_list(), decisions=[save_file(Path("d.csv"), rows)])
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)


def test_a_file_is_not_left_out_by_a_decision_for_another_list():
    folder = write_files({"a.zip": make_zip({"e.trf": TRF})})
    decisions = [leave_out("a.zip/e.trf", period="2026-02")]
    report = rate(folder, club.rating_list(), decisions=decisions, period="2026-01")
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)


def test_last_months_decision_does_not_drop_this_months_file_in_silence():
    round_robin = layouts.trf(club.round_robin_event(), PLAYERS[:4])
    folder = write_files({"a.zip": make_zip({"e.trf": TRF, "f.trf": round_robin})})
    decisions = leave_out("a.zip/e.trf")
    club.rating_list().to_csv("list.csv", index=False)
    options = [folder, "--decisions", decisions, "--type", "standard", "--list"]
    assert run_cli("rate", *options, "2025-12=list.csv", "--csv", "january").exit_code == 0
    result = run_cli("check", *options, "january")
    assert result.exit_code == 1
    assert "decision-given-again" in result.stderr
