import zipfile
from pathlib import Path

import pytest

from tests.loaders.test_lists import COMBINED
from tests.loaders.test_pages import EVENT, TEXTS, read_rightly
from tests.support import club, layouts, pages
from tests.support.club import PLAYERS
from tests.support.layouts import save
from tests.support.pages import mail, put, zipped
from tests.support.running import error_codes, errors, rate, warnings

TRF = layouts.trf(EVENT, PLAYERS)


def test_a_zip_in_a_forwarded_mail_in_a_zip():
    workbook = save(
        Path("other.xlsx"), layouts.round_robin(club.round_robin(), PLAYERS[:4])
    ).read_bytes()
    site = {f"www/{name}": content for name, content in pages.vega_site(EVENT, PLAYERS).items()}
    inner = mail({"site.zip": zipped(site | {"__MACOSX/._index.html": b"\0\5"})})
    outer = zipped({"mail.eml": mail({"first.eml": inner, "Dörtlü.xlsx": workbook}).as_bytes()})
    report = read_rightly(put({"all.zip": outer}), EVENT, club.round_robin())
    assert set(report.tables["events"]["file"]) == {
        "all.zip/mail.eml/Dörtlü.xlsx",
        "all.zip/mail.eml/first.eml/site.zip/www/crosstable.html",
    }


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_table_pasted_into_a_mail(newline):
    read_rightly(
        put({"a.eml": mail({}, TEXTS["swiss-chess"](EVENT)).as_bytes().replace(b"\n", newline)})
    )


def test_problems_name_the_member_and_a_decision_may_name_the_whole():
    folder = put({"a.eml": mail({"b.zip": zipped({"c/d.pdf": b"%PDF", "e.trf": TRF})}).as_bytes()})
    assert errors(folder)["file"].tolist() == ["a.eml/b.zip/c/d.pdf"]
    for name, count in (("d.pdf", 22), ("a.eml", 0)):
        decisions = save(
            Path("d.csv"), [["decision", "event", "reason"], ["leave out event", name, "no"]]
        )
        games = rate(folder, club.rating_list(), decisions=[decisions]).tables["games"]
        assert (~games["status"].isin(["excluded", "bye", "forfeit"])).sum() == count


@pytest.mark.parametrize(
    "content", [mail({}).as_bytes(), zipped({}), zipped({"a/.hidden": "b"})], ids=range(3)
)
def test_nothing_packed_is_one_error(content):
    assert errors(put({"sent": content}))[["code", "file"]].to_numpy().tolist() == [
        ["no-games", "sent"]
    ]


def test_a_mail_that_was_cut_off():
    assert error_codes(put({"a.eml": mail({"e.trf": TRF}).as_bytes()[:-300]})) == ["damaged-file"]


def test_no_members_name_leads_anywhere(tmp_path):
    names = ["../../escaped.trf", "/tmp/absolute.pdf", "C:\\Windows\\..\\x.pdf"]
    folder = put({"a.zip": zipped(dict(zip(names, [TRF, b"%PDF", b"%PDF"], strict=True)))})
    assert errors(folder)["file"].tolist() == ["a.zip/C:/Windows/x.pdf", "a.zip/tmp/absolute.pdf"]
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "a.zip"]


def test_two_attachments_of_one_name_are_both_read():
    message = mail({"results.trf": TRF})
    message.add_attachment(layouts.trf(club.round_robin(), PLAYERS[:4]), filename="results.trf")
    read_rightly(put({"a.eml": message.as_bytes()}), EVENT, club.round_robin())


def test_a_folder_in_a_zip_made_on_turkish_windows_gives_the_type():
    content = zipped({"H#zl#/e.html": TEXTS["vega"](EVENT)}).replace(
        b"H#zl#", "Hızlı".encode("cp857")
    )
    assert rate(put({"a.zip": content}), type=None).tables["events"]["type"].tolist() == ["rapid"]


def test_a_list_in_a_zip_does_not_hide_its_events_and_is_not_used():
    folder = put({"a.zip": zipped({"a list.txt": "\n".join(COMBINED), "e.trf": TRF})})
    assert warnings(read_rightly(folder, allowed=["packed-not-used"])) == ["packed-not-used"]


def deep():
    content = TRF
    for _ in range(5):
        content = zipped({"inner.zip": content})
    return content


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (deep, "4 zips or mails"),
        (
            lambda: zipped(
                {f"{n}.zip": zipped(dict.fromkeys(map(str, range(700)), "")) for n in range(3)}
            ),
            "2000 files",
        ),
        (lambda: zipped({"a.txt": bytes(30 << 20)}), "200 times its size"),
    ],
)
def test_limits(make, words):
    found = errors(put({"a.zip": make()}))
    assert found["code"].tolist() == ["over-limit"]
    assert words in found["message"].iloc[0]


def test_a_member_that_claims_to_be_huge_is_not_unpacked():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("e.trf", TRF)
        archive.infolist()[0].file_size = 600 << 20
    assert "500 MB" in errors(Path("a.zip"))["message"].iloc[0]
