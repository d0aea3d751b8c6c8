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
from tests.loaders.test_lists import COMBINED_LIST_LINES, COMBINED_LIST_XML
from tests.loaders.test_pages import TEXT_LAYOUTS
from tests.support import club, layouts, pages, swiss_manager

# A mutation splices these into a text or a cell.
FRAGMENTS = [
    *("", " ", "0", "1", "-1", "½", "+", "-", "=", "*", "x", ":", "/", ",", ";", '"'),
    *("\t", "\n", "\0", "²", "٣", "İ", "ß"),
    *("99999999999999999999", "1e309", "nan", "#N/A", "=7", "12w1", "0w1", "1-0", "bye"),
    *("Name", "Rtg", "Result", "White", "Round 3"),
    *("Date : 01/02/03", "31.02.2025", "0001-01-01", "9999-12-31", "2099-12-31"),
    *("90+30", "40/", "Rapid", "001", "Total"),
    *("<table>", "</table>", "<tr>", "<td colspan=9 rowspan=3>", "</div>", "<!--"),
    *('[Round "?"]', "|", "{", "}", "%", "\\", "?.8", "2025.12.??"),
]
VALID_CELLS = [
    *("12w1", "+ 21N", "27:W", "1/2-1/2", "13-15 Aralık 2025", "24/12/25", "1850"),
    *("90 min/40 moves + 30 sec", "40/6000+30:900+30"),
]
# This says how often each kind of file is tried, against the others.
WEIGHTS_BY_FILE_KIND = {
    "table": 5,
    "grid": 1,
    "trf": 2,
    "list": 1,
    "fide": 1,
    "decisions": 1,
    "bytes": 1,
    "text": 4,
    "views": 1,
    "mail": 1,
    "zip": 1,
    "swiss-manager": 3,
}
FILE_KINDS = list(Counter(WEIGHTS_BY_FILE_KIND).elements())
# These problems are about the run as a whole, and so have no file.
UNLOCATED_CODES = {"no-events", "federation-unknown"}
DECISION_ROWS = [
    ["decision", "name", "id", "event", "no", "round", "opponent", "type", "value", "reason"],
    ["is", "Kaya Eren", "9904", "Lale Kupası", 4, "", "", "", "", ""],
    ["guest", "Güneş, Ufuk", "", "", "", "", "", "", 1600, ""],
    ["same person", "", "9907", "", "", "", "", "", "9906", ""],
    ["start", "", "", "Lale Kupası", "", "", "", "", "2025-12-01", ""],
    ["leave out game", "Kaya, Ceren", "", "Lale Kupası", "", 1, "", "", "", "why"],
    ["rating", "", "9901", "", "", "", "", "standard", 2000, ""],
    ["k", "", "9902", "", "", "", "", "", 10, ""],
]
CELLS_PER_FILE = 20


def mutate_text(rng, text):
    """Replaces a few stretches of the text, each with a fragment or with another part of it."""
    for _ in range(rng.randint(1, 4)):
        position = rng.randrange(len(text) + 1)
        removed_length = rng.choice((0, 0, 1, 1, 2, 10, 200))
        if rng.random() < 0.8:
            fragment = rng.choice(FRAGMENTS)
        else:
            copy_start = rng.randrange(len(text) + 1)
            fragment = text[copy_start : copy_start + 150]
        if rng.random() < 0.4:
            # Writing over the text keeps fixed-width columns in their places.
            removed_length = len(fragment)
        text = text[:position] + fragment + text[position + removed_length :]
    return text


def mutate_bytes(rng, original):
    content = bytearray(original)
    for _ in range(rng.randint(1, 5)):
        byte = rng.randrange(256)
        content[rng.randrange(len(content))] = byte
    return bytes(content)


def mutate_rows(rng, rows):
    """Makes a few changes: each alters a cell, repeats a row, or deletes a row or a column."""
    rows = [list(row) for row in rows]
    for _ in range(rng.randint(1, 3)):
        row_index = rng.randrange(len(rows))
        donor_row = rng.choice(rows)
        action = rng.random()
        row = rows[row_index]
        # A column just past the end of the row adds a cell.
        column = rng.randrange(len(row) + 1)
        if action < 0.65:
            old_text = str(row[column]) if column < len(row) else ""
            replacements = (
                rng.choice(FRAGMENTS),
                mutate_text(rng, old_text),
                rng.choice(donor_row or [""]),
            )
            row[column : column + 1] = [rng.choice(replacements)]
        elif action < 0.75:
            rows.insert(row_index, list(donor_row))
        elif action < 0.85 and len(rows) > 1:
            del rows[row_index]
        else:
            rows = [cells[:column] + cells[column + 1 :] for cells in rows]
    return rows


def _valid_text(rng, file_kind, event):
    if file_kind == "trf":
        return layouts.trf(event, club.PLAYERS, version=rng.choice((6, 16, 26)))
    if file_kind == "fide":
        return rng.choice(("\n".join(COMBINED_LIST_LINES), COMBINED_LIST_XML))
    write_text = rng.choice(list(TEXT_LAYOUTS.values()))
    return write_text(club.swiss_event())


def _valid_rows(rng, file_kind, event):
    lay_out = rng.choice(list(LAYOUTS.values()))
    legs = rng.choice((1, 2))
    if file_kind == "table":
        return lay_out(event)
    if file_kind == "grid":
        return layouts.round_robin(club.round_robin_event(legs), club.PLAYERS[:4])
    if file_kind == "list":
        rating_list = club.rating_list()
        return [list(rating_list.columns), *rating_list.to_numpy().tolist()]
    return DECISION_ROWS


def _mutated_archive(rng, file_kind, event):
    """Packs some mutated files of Vega's site. Only for "views" is the archive itself unharmed."""
    site = pages.vega_site(event, club.PLAYERS)
    names = [name for name in site if rng.random() < 0.25]
    files = {}
    for name in names:
        content = site[name]
        files[name] = mutate_text(rng, content) if isinstance(content, str) else content
    archive = pages.make_email(files).as_bytes() if file_kind == "mail" else pages.make_zip(files)
    return archive if file_kind == "views" else mutate_bytes(rng, archive)


def _mutated_swiss_manager_file(rng, event):
    """Cuts the file, or changes some of its bytes. Most are zeros that no reader looks at."""
    content = bytearray(swiss_manager.own_file(event, club.PLAYERS, teams=rng.random() < 0.3))
    if rng.random() < 0.1:
        return content[: rng.randrange(len(content))]
    used_positions = [position for position, byte in enumerate(content) if byte]
    for _ in range(rng.randint(1, 4)):
        position = min(rng.choice(used_positions) + rng.choice((0, 0, 1, 2)), len(content) - 1)
        content[position] = rng.choice((0, 1, 7, 17, 0xD8, 0xFF, rng.randrange(256)))
    return content


def _write_mutated_file(rng, file_kind, event, path):
    if file_kind in ("trf", "fide", "text"):
        layouts.save_file(path, mutate_text(rng, _valid_text(rng, file_kind, event)))
    elif file_kind in ("views", "mail", "zip"):
        path.write_bytes(_mutated_archive(rng, file_kind, event))
    elif file_kind == "swiss-manager":
        path.write_bytes(_mutated_swiss_manager_file(rng, event))
    elif file_kind == "bytes":
        extension = rng.choice(("xlsx", "xls", "ods", "csv"))
        valid_file = layouts.save_file(
            path.with_name(f"sound.{extension}"), LAYOUTS["turkish"](event)
        )
        path.write_bytes(mutate_bytes(rng, valid_file.read_bytes()))
    else:
        rows = mutate_rows(rng, _valid_rows(rng, file_kind, event))
        layouts.save_file(path, rows, separator=rng.choice(",;\t"))


def _assert_errors_are_located(refusal):
    errors = refusal.problems.query("severity == 'error'")
    has_file = errors["file"] != ""
    needs_no_file = errors["code"].isin(UNLOCATED_CODES)
    assert len(errors), str(refusal)
    assert (has_file | needs_no_file).all(), str(refusal)


def _read_back(report, folder, as_workbook):
    """Checks that whatever was accepted can also be read next month."""
    if as_workbook:
        path = folder / "report.xlsx"
        report.write(workbook=path)
    else:
        path = folder / "report"
        report.write(csv=path)
    processor.rate([], path)


def fuzz_file(seed, folder):
    """Rates one mutated file with random options, and returns "rated" or "refused"."""
    rng = random.Random(seed)
    event = club.swiss_event(forfeit=False)
    valid_file = layouts.save_file(folder / "sound.csv", layouts.chess_results(event, club.PLAYERS))
    file_kind = rng.choice(FILE_KINDS)
    mutated_file = folder / "fuzzed.txt"
    _write_mutated_file(rng, file_kind, event, mutated_file)

    is_list = file_kind in ("list", "fide")
    is_decisions = file_kind == "decisions"
    valid_list = club.rating_list()
    lists = mutated_file if is_list else rng.choice((valid_list, valid_list, ()))
    options = {
        "decisions": [mutated_file] if is_decisions else [],
        "unlisted": rng.choice((None, "guest", "unrated")),
        "period": rng.choice((None, "2026-01")),
        "skip_invalid": rng.random() < 0.2,
    }
    if is_list or is_decisions:
        events = [valid_file]
    else:
        events = rng.choice(([mutated_file], [mutated_file], [mutated_file, valid_file]))

    try:
        report = processor.rate(events, lists, type="standard", **options)
    except processor.RatingError as refusal:
        _assert_errors_are_located(refusal)
        return "refused"
    # Writing is slow, so only some seeds go on to it.
    if seed % 5 == 1:
        trf_options = Options(events=events, type="standard")
        with suppress(Refusal):
            write_trf_files(trf_options, TrfSupplement(), folder / "for-fide")
    if seed % 5 == 0:
        _read_back(report, folder, as_workbook=seed % 10 != 0)
    return "rated"


def fuzz_cell(seed):
    """Gives one mutated cell to every parser, which must read it sensibly or turn it down."""
    rng = random.Random(seed)
    cell = mutate_text(rng, rng.choice(VALID_CELLS))

    # Scores are in half points.
    for parse_game in (*notations.SWISS_NOTATIONS, notations.parse_trf_cell):
        game = parse_game(values.normalise_symbols(cell))
        assert game is None or game.score in (0, 1, 2)
    result = notations.parse_result(cell)
    if result is not None:
        white_score, black_score, _ = result
        assert white_score + black_score <= 2

    time_control = parse_time_control(cell, VOCABULARY)
    assert time_control is None or time_control.seconds_for(60) >= 0
    assert all(day.text for day in parse_date_range(cell, VOCABULARY, Location()) if day)

    parsers = values.CellParsers(VOCABULARY)
    columns = (*Players.columns, ListFacts.rating, ListFacts.k, ListFacts.inactive)
    column_parsers = [parsers.parser_for(column) for column in columns]
    for parse in (*column_parsers, parsers.parse_month, parsers.parse_rating_type):
        try:
            parse(cell)
        except values.UnreadableCell as error:
            assert error.expected


def main(count, first_seed=0):
    """Runs `count` seeds, prints each failure and the totals, and returns the exit code."""
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(first_seed, first_seed + count):
            try:
                outcomes[fuzz_file(seed, Path(scratch))] += 1
                for number in range(CELLS_PER_FILE):
                    fuzz_cell(seed * CELLS_PER_FILE + number)
                    outcomes["cells"] += 1
            except Exception:
                outcomes["FAILED"] += 1
                print(f"seed {seed}: {traceback.format_exc(limit=-2)}", flush=True)
    print(dict(outcomes))
    return 1 if outcomes["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
