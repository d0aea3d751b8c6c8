import zipfile
from pathlib import Path

import pytest

from tests.loaders.test_lists import COMBINED
from tests.loaders.test_pages import EVENT, TEXTS, read_rightly
from tests.support import club, layouts, pages
from tests.support.club import PLAYERS
from tests.support.layouts import save_file
from tests.support.pages import make_email, make_zip, write_files
from tests.support.running import error_codes, problem_codes, rate, rating_errors

TRF = layouts.trf(EVENT, PLAYERS)


def test_a_zip_in_a_forwarded_mail_in_a_zip():
    workbook = save_file(
        Path("other.xlsx"), layouts.round_robin(club.round_robin_event(), PLAYERS[:4])
    ).read_bytes()
    site = {f"www/{name}": content for name, content in pages.vega_site(EVENT, PLAYERS).items()}
    inner = make_email({"site.zip": make_zip(site | {"__MACOSX/._index.html": b"\0\5"})})
    outer = make_zip(
        {"mail.eml": make_email({"first.eml": inner, "Dörtlü.xlsx": workbook}).as_bytes()}
    )
    report = read_rightly(write_files({"all.zip": outer}), EVENT, club.round_robin_event())
    assert set(report.tables["events"]["file"]) == {
        "all.zip/mail.eml/Dörtlü.xlsx",
        "all.zip/mail.eml/first.eml/site.zip/www/crosstable.html",
    }


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_table_pasted_into_a_mail(newline):
    read_rightly(
        write_files(
            {
                "a.eml": make_email({}, TEXTS["swiss-chess"](EVENT))
                .as_bytes()
                .replace(b"\n", newline)
            }
        )
    )


def test_problems_name_the_member_and_a_decision_may_name_the_whole():
    folder = write_files(
        {"a.eml": make_email({"b.zip": make_zip({"c/d.pdf": b"%PDF", "e.trf": TRF})}).as_bytes()}
    )
    assert rating_errors(folder)["file"].tolist() == ["a.eml/b.zip/c/d.pdf"]
    for name, count in (("d.pdf", 22), ("a.eml", 0)):
        decisions = save_file(
            Path("d.csv"), [["decision", "event", "reason"], ["leave out event", name, "no"]]
        )
        games = rate(folder, club.rating_list(), decisions=[decisions]).tables["games"]
        assert (~games["status"].isin(["excluded", "bye", "forfeit"])).sum() == count


@pytest.mark.parametrize(
    "content", [make_email({}).as_bytes(), make_zip({}), make_zip({"a/.hidden": "b"})], ids=range(3)
)
def test_nothing_packed_is_one_error(content):
    assert rating_errors(write_files({"sent": content}))[["code", "file"]].to_numpy().tolist() == [
        ["no-games", "sent"]
    ]


def test_a_mail_that_was_cut_off():
    assert error_codes(write_files({"a.eml": make_email({"e.trf": TRF}).as_bytes()[:-300]})) == [
        "damaged-file"
    ]


def test_no_members_name_leads_anywhere(tmp_path):
    names = ["../../escaped.trf", "/tmp/absolute.pdf", "C:\\Windows\\..\\x.pdf"]
    folder = write_files(
        {"a.zip": make_zip(dict(zip(names, [TRF, b"%PDF", b"%PDF"], strict=True)))}
    )
    assert rating_errors(folder)["file"].tolist() == [
        "a.zip/C:/Windows/x.pdf",
        "a.zip/tmp/absolute.pdf",
    ]
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "a.zip"]


def test_two_attachments_of_one_name_are_both_read():
    message = make_email({"results.trf": TRF})
    message.add_attachment(
        layouts.trf(club.round_robin_event(), PLAYERS[:4]), filename="results.trf"
    )
    read_rightly(write_files({"a.eml": message.as_bytes()}), EVENT, club.round_robin_event())


def test_a_folder_in_a_zip_made_on_turkish_windows_gives_the_type():
    content = make_zip({"H#zl#/e.html": TEXTS["vega"](EVENT)}).replace(
        b"H#zl#", "Hızlı".encode("cp857")
    )
    assert rate(write_files({"a.zip": content}), type=None).tables["events"]["type"].tolist() == [
        "rapid"
    ]


def test_a_list_in_a_zip_does_not_hide_its_events_and_is_not_used():
    folder = write_files({"a.zip": make_zip({"a list.txt": "\n".join(COMBINED), "e.trf": TRF})})
    assert problem_codes(read_rightly(folder, allowed=["packed-not-used"])) == ["packed-not-used"]


def deep():
    content = TRF
    for _ in range(5):
        content = make_zip({"inner.zip": content})
    return content


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (deep, "4 zips or mails"),
        (
            lambda: make_zip(
                {f"{n}.zip": make_zip(dict.fromkeys(map(str, range(700)), "")) for n in range(3)}
            ),
            "2000 files",
        ),
        (lambda: make_zip({"a.txt": bytes(30 << 20)}), "200 times its size"),
    ],
)
def test_limits(make, words):
    found = rating_errors(write_files({"a.zip": make()}))
    assert found["code"].tolist() == ["over-limit"]
    assert words in found["message"].iloc[0]


def test_a_member_that_claims_to_be_huge_is_not_unpacked():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("e.trf", TRF)
        archive.infolist()[0].file_size = 600 << 20
    assert "500 MB" in rating_errors(Path("a.zip"))["message"].iloc[0]
