"""Mutates our own fixtures and rates them: each must give a result or a located problem.

The tests run a few hundred. For a long run:  python -m tests.fuzz COUNT [FIRST_SEED]
"""

import random
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

import processor
from processor.jobs.trf import write_trf_files
from processor.loaders.cells import notations, values
from processor.loaders.cells.dates import parse_date_range
from processor.model.inputs import ListFacts, Players
from processor.model.locations import Location
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.model.report.trf import TrfSupplement
from processor.text.time_controls import parse_time_control
from tests.loaders.test_cells import VOCABULARY
from tests.loaders.test_layouts import LAYOUTS
from tests.loaders.test_lists import COMBINED, XML
from tests.loaders.test_pages import TEXTS
from tests.support import club, layouts, pages

PIECES = [
    *(
        "",
        " ",
        "0",
        "1",
        "-1",
        "½",
        "+",
        "-",
        "=",
        "*",
        "x",
        ":",
        "/",
        ",",
        ";",
        '"',
        "\t",
        "\n",
        "\0",
        "²",
        "٣",
        "İ",
        "ß",
    ),
    *(
        "99999999999999999999",
        "1e309",
        "nan",
        "#N/A",
        "=7",
        "12w1",
        "0w1",
        "1-0",
        "bye",
        "Name",
        "Rtg",
        "Result",
        "White",
    ),
    *(
        "Round 3",
        "Date : 01/02/03",
        "31.02.2025",
        "0001-01-01",
        "9999-12-31",
        "2099-12-31",
        "90+30",
        "40/",
        "Rapid",
        "001",
        "Total",
    ),
]
PIECES += [
    "<table>",
    "</table>",
    "<tr>",
    "<td colspan=9 rowspan=3>",
    "</div>",
    "<!--",
    '[Round "?"]',
    "|",
    "{",
]
NEWER = ["text"] * 4 + ["views", "mail", "zip"]
# These are about the run as a whole, and so have no file.
UNLOCATED = {"no-events", "federation-unknown"}
DECISIONS = [
    ["decision", "name", "id", "event", "no", "round", "opponent", "type", "value", "reason"],
    ["is", "Kaya Eren", "9904", "Lale Kupası", 4, "", "", "", "", ""],
    ["guest", "Güneş, Ufuk", "", "", "", "", "", "", 1600, ""],
    ["same person", "", "9907", "", "", "", "", "", "9906", ""],
    ["start", "", "", "Lale Kupası", "", "", "", "", "2025-12-01", ""],
    ["leave out game", "Kaya, Ceren", "", "Lale Kupası", "", 1, "", "", "", "why"],
    ["rating", "", "9901", "", "", "", "", "standard", 2000, ""],
    ["k", "", "9902", "", "", "", "", "", 10, ""],
]


def mutated_text(rng, text):
    for _ in range(rng.randint(1, 4)):
        at, length = rng.randrange(len(text) + 1), rng.choice((0, 0, 1, 1, 2, 10, 200))
        piece = (
            rng.choice(PIECES) if rng.random() < 0.8 else text[rng.randrange(len(text) + 1) :][:150]
        )
        text = text[:at] + piece + text[at + (len(piece) if rng.random() < 0.4 else length) :]
    return text


def mutated_bytes(rng, sound):
    content = bytearray(sound)
    for _ in range(rng.randint(1, 5)):
        content[rng.randrange(len(content))] = rng.randrange(256)
    return bytes(content)


def mutated_rows(rng, rows):
    rows = [list(row) for row in rows]
    for _ in range(rng.randint(1, 3)):
        at, other, action = rng.randrange(len(rows)), rng.choice(rows), rng.random()
        column = rng.randrange(len(rows[at]) + 1)
        if action < 0.65:
            cell = "".join(map(str, rows[at][column : column + 1]))
            rows[at][column : column + 1] = [
                rng.choice((rng.choice(PIECES), mutated_text(rng, cell), rng.choice(other or [""])))
            ]
        elif action < 0.75:
            rows.insert(at, list(other))
        elif action < 0.85 and len(rows) > 1:
            del rows[at]
        else:
            rows = [row[:column] + row[column + 1 :] for row in rows]
    return rows


def fuzz_file(seed, folder):
    rng, event, listed = random.Random(seed), club.swiss_event(forfeit=False), club.rating_list()
    path, kind = (
        folder / "fuzzed.txt",
        rng.choice(
            ["table"] * 5 + ["grid", "trf", "trf", "list", "fide", "decisions", "bytes", *NEWER]
        ),
    )
    games = layouts.save_file(folder / "sound.csv", layouts.chess_results(event, club.PLAYERS))
    if kind in ("trf", "fide"):
        text = (
            layouts.trf(event, club.PLAYERS, rng.choice((6, 16, 26)))
            if kind == "trf"
            else rng.choice(("\n".join(COMBINED), XML))
        )
        layouts.save_file(path, mutated_text(rng, text))
    elif kind == "text":
        layouts.save_file(
            path, mutated_text(rng, rng.choice(list(TEXTS.values()))(club.swiss_event()))
        )
    elif kind in ("views", "mail", "zip"):
        files = {
            name: own
            for name, own in pages.vega_site(event, club.PLAYERS).items()
            if rng.random() < 0.25
        }
        files = {
            name: mutated_text(rng, own) if isinstance(own, str) else own
            for name, own in files.items()
        }
        packed = pages.make_email(files).as_bytes() if kind == "mail" else pages.make_zip(files)
        path.write_bytes(packed if kind == "views" else mutated_bytes(rng, packed))
    elif kind == "bytes":
        sound = layouts.save_file(
            folder / f"sound.{rng.choice(('xlsx', 'xls', 'ods', 'csv'))}", LAYOUTS["turkish"](event)
        )
        path.write_bytes(mutated_bytes(rng, sound.read_bytes()))
    else:
        rows = {
            "table": rng.choice(list(LAYOUTS.values()))(event),
            "grid": layouts.round_robin(
                club.round_robin_event(rng.choice((1, 2))), club.PLAYERS[:4]
            ),
            "list": [list(listed.columns), *listed.to_numpy().tolist()],
            "decisions": DECISIONS,
        }[kind]
        layouts.save_file(path, mutated_rows(rng, rows), separator=rng.choice(",;\t"))
    lists = path if kind in ("list", "fide") else rng.choice((listed, listed, ()))
    options = {
        "unlisted": rng.choice((None, "guest", "unrated")),
        "period": rng.choice((None, "2026-01")),
        "skip_invalid": rng.random() < 0.2,
    }
    events = (
        [games]
        if kind in ("list", "fide", "decisions")
        else rng.choice(([path], [path], [path, games]))
    )
    try:
        report = processor.rate(
            events, lists, type="standard", decisions=[path] * (kind == "decisions"), **options
        )
    except processor.RatingError as refused:
        errors = refused.problems.query("severity == 'error'")
        assert len(errors) and ((errors["file"] != "") | errors["code"].isin(UNLOCATED)).all(), str(
            refused
        )
        return "refused"
    if seed % 5 == 1:
        with suppress(Refusal):
            write_trf_files(
                Options(events=events, type="standard"), TrfSupplement(), folder / "for-fide"
            )
    if seed % 5 == 0:
        # Whatever was accepted must also be readable next month.
        stored = {"workbook": folder / "report.xlsx"} if seed % 10 else {"csv": folder / "report"}
        report.write(**stored)
        processor.rate([], *stored.values())
    return "rated"


def fuzz_cell(seed):
    rng = random.Random(seed)
    cell = mutated_text(
        rng,
        rng.choice(
            (
                "12w1",
                "+ 21N",
                "27:W",
                "1/2-1/2",
                "13-15 Aralık 2025",
                "24/12/25",
                "1850",
                "90 min/40 moves + 30 sec",
                "40/6000+30:900+30",
            )
        ),
    )
    for notation in (*notations.SWISS_NOTATIONS, notations.parse_trf_cell):
        read = notation(values.normalise_symbols(cell))
        assert read is None or read.score in (0, 1, 2)
    result = notations.parse_result(cell)
    assert result is None or result[0] + result[1] <= 2
    clocks = parse_time_control(cell, VOCABULARY)
    assert clocks is None or clocks.seconds_for(60) >= 0
    assert all(day.text for day in parse_date_range(cell, VOCABULARY, Location()) if day)
    parsers = values.CellParsers(VOCABULARY)
    for parse in (
        *map(
            parsers.parser_for,
            (*Players.columns, ListFacts.rating, ListFacts.k, ListFacts.inactive),
        ),
        parsers.parse_month,
        parsers.parse_rating_type,
    ):
        try:
            parse(cell)
        except values.UnreadableCell as fault:
            assert fault.expected


def main(count, first=0):
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(first, first + count):
            try:
                outcomes[fuzz_file(seed, Path(scratch))] += 1
                for number in range(20):
                    fuzz_cell(seed * 20 + number)
                    outcomes["cells"] += 1
            except Exception:
                outcomes["FAILED"] += 1
                print(f"seed {seed}: {traceback.format_exc(limit=-2)}", flush=True)
    print(dict(outcomes))
    return bool(outcomes["FAILED"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
