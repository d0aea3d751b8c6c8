"""The terminal says a cause once, however many files have it, and problems.csv has every file."""

from processor.resources import load_config
from processor.text.language import language_texts
from tests.support import club
from tests.support.running import read_csv, run_cli, write_file


def check_events():
    club.rating_list().to_csv("list.csv", index=False)
    options = ["--list", "2025-12=list.csv", "--type", "standard", "--csv", "out"]
    return run_cli("check", "events", *options).stderr


def test_a_cause_in_thirty_files_is_one_line_and_another_cause_is_another():
    for number in range(30):
        write_file(f"events/{number:02}.pdf", "%PDF")
    write_file("events/a.7z", "Rar!")
    pdf_line, archive_line, last_line = check_events().splitlines()
    assert "The same goes for 29 more files: 01.pdf; 02.pdf" in pdf_line
    assert "and 4 more" in pdf_line
    assert "Unpack it, and give the folder" in archive_line
    assert "The sheet Warnings has more" in last_line
    assert len(read_csv("out/problems.csv")) == 31


def test_questions_stay_apart():
    for number in range(1, 13):
        games = "event,start,white,white_rating,black_id,result\n"
        games += (
            f"Cup {number},2025-12-{number:02},{'Xyzqwvjkhgfm'[number - 1] * 5} Tan,1900,9901,1-0"
        )
        write_file(f"events/{number}.csv", games)
    assert check_events().count("[unlisted]") == 12


def test_the_arbiters_codes_exist_and_their_words_are_not_for_the_officer():
    texts = language_texts("en")
    for code in load_config("arbiter.toml")["codes"]:
        sections = ("arbiter_problem", "app_problem", "problem")
        text = next(texts[key] for section in sections if (key := f"{section}.{code}") in texts)
        for officers_words in ("decision", "event's page", "our list", "{candidates}", "--"):
            assert officers_words not in text, code
