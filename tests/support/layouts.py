"""Lays out an invented event as each pairing program would, and saves it in any kind of file.

A layout takes an event and its players, and returns rows of cells or, for TRF, text.
"""

import csv
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple
from xml.sax.saxutils import escape

import openpyxl
import xlwt

TIME_CONTROLS = {
    "standard": "90 min + 30 sec",
    "rapid": "15 min + 10 sec",
    "blitz": "3 min + 2 sec",
}
# TRF-26 and PGN give a time control in seconds.
CODED_TIME_CONTROLS = {"standard": "40/5400+30:1800+30", "rapid": "900+10", "blitz": "180+2"}
TURKISH_TYPE_NAMES = {"standard": "Standart", "rapid": "Hızlı", "blitz": "Yıldırım"}
# Each value is White's sign followed by Black's.
SIGNS_BY_RESULT = {
    "1-0": "10",
    "0-1": "01",
    "1/2-1/2": "½½",
    "+/-": "+-",
    "-/+": "-+",
    "-/-": "--",
    "*": "  ",
    "0-0": "00",
    "W-L": "WL",
}
POINTS_BY_SIGN = {"1": 1, "+": 1, "½": 0.5, "W": 1}


@dataclass
class Player:
    """An invented player. A rating or a year of birth of 0 means that there is none."""

    id: str
    name: str
    rating: int = 0
    birth_year: int = 0
    sex: str = "M"
    title: str = ""
    federation: str = "TUR"


class RoundCell(NamedTuple):
    """One round of one player. The opponent is a row number from 1, or 0 for a bye."""

    opponent: int
    colour: str
    sign: str

    @property
    def is_bye(self):
        return not self.opponent

    @property
    def is_forfeit(self):
        return self.sign in ("+", "-")


class CrosstableRow(NamedTuple):
    """A player's row. It has one cell for each round, which is None if they were not paired."""

    number: int
    player: Player
    cells: list[RoundCell | None]

    @property
    def points(self):
        return sum(POINTS_BY_SIGN.get(cell.sign, 0) for cell in self.cells if cell)

    def cells_against(self, opponent_number):
        return [cell for cell in self.cells if cell and cell.opponent == opponent_number]


def round_numbers(event):
    """Returns the numbers from 1 to the event's last round."""
    return range(1, max(game.round for game in event.games) + 1)


def games_by_round(event):
    """Returns the games of each round that has any, in order of the rounds."""
    numbers = sorted({game.round for game in event.games})
    return {number: [game for game in event.games if game.round == number] for number in numbers}


def numbers_by_id(players):
    return {player.id: number for number, player in enumerate(players, 1)}


def crosstable_rows(event, players):
    numbers = numbers_by_id(players)
    round_count = len(round_numbers(event))
    cells_by_id = {player.id: [None] * round_count for player in players}
    for game in event.games:
        round_index = game.round - 1
        if game.black is None:
            cells_by_id[game.white][round_index] = RoundCell(0, "", game.result)
            continue
        white_sign, black_sign = SIGNS_BY_RESULT[game.result]
        cells_by_id[game.white][round_index] = RoundCell(numbers[game.black], "w", white_sign)
        cells_by_id[game.black][round_index] = RoundCell(numbers[game.white], "b", black_sign)
    return [
        CrosstableRow(number, player, cells_by_id[player.id])
        for number, player in enumerate(players, 1)
    ]


def sort_by_rank(event, players):
    rows = sorted(crosstable_rows(event, players), key=lambda row: -row.points)
    return [row.player for row in rows]


def _format_dates(event, date_format, separator):
    days = [event.start, event.end] if event.end else [event.start]
    return separator.join(day.strftime(date_format) for day in days)


def event_header_rows(event, turkish=False):
    """Returns the rows with the event's name, time control and dates, and then an empty one."""
    time_control = TIME_CONTROLS[event.type]
    if turkish:
        time_control = time_control.replace("min", "dk").replace("sec", "sn")
        time_control_line = f"Zaman kontrolü ({TURKISH_TYPE_NAMES[event.type]}) : {time_control}"
        date_line = f"Tarih : {_format_dates(event, '%d.%m.%Y', ' - ')}"
    else:
        time_control_line = f"Time control ({event.type.title()}) : {time_control}"
        date_line = f"Date : {_format_dates(event, '%Y/%m/%d', ' to ')}"
    return [[event.name], [time_control_line], [date_line], []]


def _chess_results_export(event, title, table, turkish=False, event_number=0):
    """Adds the lines that Chess-Results puts around a table."""
    last_update = "Son güncelleme" if turkish else "Last update"
    rows = [
        ["From the Tournament-Database of Chess-Results"],
        *event_header_rows(event, turkish),
        [f"{last_update} 02.03.2026 18:00:00"],
        [title],
        *table,
    ]
    if event_number:
        rows += [[], [f"You find all details to this tournament under tnr{event_number}.aspx"]]
    return rows


def _turkish_upper(name):
    return name.replace("i", "İ").upper()


def _chess_results_cell(cell, turkish):
    if not cell:
        return 0
    if cell.is_bye:
        return -1 if cell.sign == "1" else "-½"
    # The Turkish letters stand for beyaz (white) and siyah (black).
    colour = {"w": "b", "b": "s"}[cell.colour] if turkish else cell.colour
    return f"{cell.opponent:3}{colour}{cell.sign}"


def chess_results(event, players, by_final_rank=False, turkish=False, event_number=0):
    """Lays out a Chess-Results crosstable, by starting rank or by final rank."""
    if turkish:
        title = "Final sıralaması çapraz tablo"
        rounds = [f"{number}.Tur" for number in round_numbers(event)]
        header = ["Sıra" if by_final_rank else "No.", "", "İsim", "Rtg", "FED", *rounds, "Puan"]
    else:
        title = "Final Ranking crosstable" if by_final_rank else "Starting rank crosstable"
        rounds = [f"{number}.Rd" for number in round_numbers(event)]
        header = ["Rk." if by_final_rank else "No.", "", "Name", "Rtg", "FED", *rounds, "Pts. "]

    if by_final_rank:
        players = sort_by_rank(event, players)
    table = [header]
    previous_points = None
    for row in crosstable_rows(event, players):
        player = row.player
        is_tied = by_final_rank and row.points == previous_points
        rank = "" if is_tied else row.number
        name = _turkish_upper(player.name) if turkish else player.name
        details = [player.title, name.replace(",", "") + " ", player.rating, player.federation]
        results = [_chess_results_cell(cell, turkish) for cell in row.cells]
        table.append([rank, *details, *results, row.points])
        previous_points = row.points
    return _chess_results_export(event, title, table, turkish, event_number)


def starting_rank(event, players, event_number):
    """Lays out a Chess-Results list of entrants, which has the IDs that a crosstable lacks."""
    table = [["No.", "", "Name", "FideID", "FED", "Rtg"]]
    for rank, player in enumerate(players, 1):
        table.append([rank, player.title, player.name, player.id, player.federation, player.rating])
    return _chess_results_export(event, "Starting rank", table, event_number=event_number)


def _round_robin_cell(row, opponent_number, separator):
    if opponent_number == row.number:
        return "*"
    signs = separator.join(cell.sign for cell in row.cells_against(opponent_number))
    return int(signs) if signs in ("0", "1") else signs


def round_robin(event, players, separator=" "):
    """Lays out a grid with a column for each opponent. `separator` parts two games in one cell."""
    opponents = range(1, len(players) + 1)
    table = [["No.", "", "Name", "Rtg", "FED", *opponents, "Pts. "]]
    for row in crosstable_rows(event, players):
        player = row.player
        details = [player.title, player.name, player.rating, player.federation]
        results = [_round_robin_cell(row, opponent, separator) for opponent in opponents]
        table.append([row.number, *details, *results, row.points])
    return [*event_header_rows(event), *table, ["Starting rank crosstable"]]


def _swiss_manager_cells(cell):
    """Writes a round as three cells, such as 12, "w" and "x" for a draw."""
    if not cell:
        return ["-", "-", "0"]
    sign = cell.sign.replace("½", "x")
    if cell.is_bye:
        return ["-", "-", sign]
    return [cell.opponent, "-" if cell.is_forfeit else cell.colour, sign]


def _swiss_chess_cells(cell):
    """Writes a round as "12s½", where s stands for schwarz (black)."""
    if not cell:
        return [""]
    if cell.is_bye:
        return ["+"]
    colour = "" if cell.is_forfeit else cell.colour.replace("b", "s")
    return [f"{cell.opponent}{colour}{cell.sign}"]


def _swiss_perfect_cells(cell):
    """Writes a round as "12:D"."""
    if not cell:
        return [":"]
    letter = {"1": "W", "½": "D", "0": "L"}.get(cell.sign, cell.sign)
    return [f"{cell.opponent}:{letter}"]


_PREFIXES_BY_SIGN = {"1": "+", "½": "=", "0": "-", "+": ">", "-": "<"}


def _papi_cells(cell):
    """Writes a round as "= 12N", where B stands for blancs (white) and N for noirs (black)."""
    if not cell:
        return [""]
    if cell.is_bye:
        return ["EXE"]
    colour = "B" if cell.colour == "w" else "N"
    return [f"{_PREFIXES_BY_SIGN[cell.sign]} {cell.opponent}{colour}"]


def _typed_cells(cell):
    """Writes a round as "=12"."""
    if not cell:
        return [""]
    if cell.is_bye:
        return ["EXE"]
    return [f"{_PREFIXES_BY_SIGN[cell.sign]}{cell.opponent}"]


def _typed_in_excel_cells(cell):
    """Writes a round as `_typed_cells` does, but Excel turns "+12" and "-12" into numbers."""
    (text,) = _typed_cells(cell)
    return [int(text) if text.startswith(("+", "-")) else text]


def american_cells(cell):
    """Writes a round as "D 12"."""
    if not cell:
        return ["U"]
    if cell.is_bye:
        return ["B"]
    letter = {"1": "W", "½": "D", "0": "L", "+": "X", "-": "F"}[cell.sign]
    return [f"{letter} {cell.opponent}"]


class Notation(NamedTuple):
    """How one program writes a Swiss crosstable."""

    # These head the columns for the number, the name, the rating and the points.
    headers: tuple[str, str, str, str]
    round_headers: Callable[[int], list]
    round_cells: Callable[[RoundCell | None], list]


NOTATIONS = {
    "swiss-manager": Notation(
        ("SNo.", "Name", "Rtg", "Pts"),
        lambda number: [f"{number}.Rd.", "", ""],
        _swiss_manager_cells,
    ),
    "swiss-chess": Notation(
        ("Nr.", "Teilnehmer", "ELO", "Punkte"), lambda number: [number], _swiss_chess_cells
    ),
    "swiss-perfect": Notation(
        ("No", "Name", "Rtg", "Total"), lambda number: [number], _swiss_perfect_cells
    ),
    "papi": Notation(("Pl", "Nom", "Elo", "Pts"), lambda number: [f"R {number}"], _papi_cells),
    "american": Notation(
        ("Pair", "Player Name", "Rating", "Total"),
        lambda number: [f"Round {number}"],
        american_cells,
    ),
    "typed": Notation(
        ("No", "Ad Soyad", "Puan", "Toplam"), lambda number: [f"{number}. tur"], _typed_cells
    ),
    "typed-in-excel": Notation(
        ("No", "Nombre", "Elo", "Pts."), lambda number: [number], _typed_in_excel_cells
    ),
    "russian": Notation(
        ("Ном.", "Имя", "Рейт.", "Очки"), lambda number: [f"{number}.Тур"], _swiss_chess_cells
    ),
    "headless-rounds": Notation(
        ("Nº.", "Nome", "EloI", "Pts."), lambda number: [""], _swiss_chess_cells
    ),
}


def crosstable(event, players, notation_name):
    """Lays out a Swiss crosstable in one of the NOTATIONS."""
    notation = NOTATIONS[notation_name]
    *player_headers, points_header = notation.headers
    rounds = [text for number in round_numbers(event) for text in notation.round_headers(number)]
    table = [[*player_headers, *rounds, points_header]]
    for row in crosstable_rows(event, players):
        rating = row.player.rating
        if rating and notation_name == "papi":
            rating = f"{rating} F"
        results = [value for cell in row.cells for value in notation.round_cells(cell)]
        table.append([row.number, row.player.name, rating, *results, row.points])
    return [*event_header_rows(event), *table]


def _pairing_header_rows(teams):
    if teams == "headers":
        return [["Bo.", 1, "Martı SK", "Rtg", "-", 2, "Kale SK", "Rtg", "2½:1½"]]
    rows = [["Bo.", "No.", "White", "Rtg", "Pts.", "Result", "Pts.", "Black", "Rtg", "No."]]
    if teams:
        rows.append([1, 1, "Martı SK", "", "", "2½ - 1½", "", "Kale SK", "", 2])
    return rows


def pairings(event, players, teams=""):
    """Lays out Chess-Results' pairings, round by round.

    For a team event, `teams="rows"` puts a row for the match under the usual header, and
    `teams="headers"` makes each match a header of its own.
    """
    players_by_id = {player.id: player for player in players}
    numbers = numbers_by_id(players)
    bye = Player(id="", name="bye", rating="")
    rows = []
    for round_number, games in games_by_round(event).items():
        rows.append([f"Round {round_number} on {games[0].day or event.start:%Y/%m/%d}"])
        rows += _pairing_header_rows(teams)
        for board_number, game in enumerate(games, 1):
            board = f"1.{board_number}" if teams else board_number
            white = players_by_id[game.white]
            black = players_by_id.get(game.black, bye)
            result = " - ".join(SIGNS_BY_RESULT[game.result]) if game.black else game.result
            if teams == "headers":
                white_cells = ["", white.name, white.rating]
                black_cells = ["", black.name, black.rating]
                rows.append([board, *white_cells, "-", *black_cells, result])
            else:
                white_cells = [numbers[game.white], white.name, white.rating, 0]
                black_cells = [0, black.name, black.rating, numbers.get(game.black, "")]
                rows.append([board, *white_cells, result, *black_cells])
    return _chess_results_export(event, "Pairings/Results", rows)


_TURKISH_BY_GAME_LIST_HEADER = {
    "event": "Turnuva",
    "type": "Tür",
    "start": "Başlangıç",
    "end": "Bitiş",
    "date": "Tarih",
    "round": "Tur",
    "white_id": "Beyaz ID",
    "white": "Beyaz",
    "black_id": "Siyah ID",
    "black": "Siyah",
    "result": "Sonuç",
}


def game_list(event, players, turkish=False):
    """Lays out a table with one row for each game."""
    names_by_id = {player.id: player.name for player in players}
    if turkish:
        header = list(_TURKISH_BY_GAME_LIST_HEADER.values())
        type_name = TURKISH_TYPE_NAMES[event.type]
    else:
        header = list(_TURKISH_BY_GAME_LIST_HEADER)
        type_name = event.type
    event_cells = [event.name, type_name, event.start, event.end or ""]
    rows = [header]
    for game in event.games:
        white = [game.white, names_by_id[game.white]]
        black = [game.black or "", names_by_id.get(game.black, "bye")]
        rows.append([*event_cells, game.day or "", game.round, *white, *black, game.result])
    return rows


_TRF_FIRST_ROUND_COLUMN = 91


def _trf_header_lines(event, version):
    start_format = "%d. %m. %Y" if version == 6 else "%Y/%m/%d"
    end_format = "%b %d, %Y" if version == 6 else "%Y/%m/%d"
    lines = [
        f"012 {event.name}",
        f"042 {event.start:{start_format}}",
        f"052 {event.end or event.start:{end_format}}",
    ]
    if version == 26:
        lines += ["### a comment", f"222 {CODED_TIME_CONTROLS[event.type]}", "162  W 1.0    D 0.5"]
    else:
        lines.append(f"122 {TIME_CONTROLS[event.type]}")
    days_by_round = {game.round: game.day for game in event.games}
    if all(days_by_round.values()):
        days = [f"{day:%y/%m/%d}" for _, day in sorted(days_by_round.items())]
        lines.append("132".ljust(_TRF_FIRST_ROUND_COLUMN) + "  ".join(days))
    return lines


def _trf_cell(cell, version):
    if not cell:
        return "0000 - -"
    if cell.is_bye:
        bye_codes = {"1": "+" if version == 6 else "U", "½": "H"}
        return f"0000 - {bye_codes[cell.sign]}"
    return f"{cell.opponent:4} {cell.colour} {cell.sign.replace('½', '=')}"


def _trf_player_lines(row, version):
    player = row.player
    sex = "w" if player.sex == "F" else "m"
    identity = (
        f"{row.number:4} {sex}{player.title:>3} {player.name:33} {player.rating or '':>4}"
        f" {player.federation} {player.id:>11}"
    )
    birth_date = f"{player.birth_year}/00/00" if player.birth_year else ""
    results = "  ".join(_trf_cell(cell, version) for cell in row.cells)
    lines = [f"001 {identity} {birth_date:10} {row.points:4.1f} {row.number:4}  {results}"]
    if version == 26:
        lines.append(f"TUR {identity}")
    return lines


def trf(event, players, version=16):
    """Writes FIDE's tournament report file, in the version of 2006, 2016 or 2026."""
    lines = _trf_header_lines(event, version)
    for row in crosstable_rows(event, players):
        lines += _trf_player_lines(row, version)
    if version == 26:
        lines += ["013 Martı SK                           1    2", "310   1 Martı SK"]
    return "\n".join(lines) + "\n"


def save_file(path, *sheets, separator=",", encoding="utf-8", names=()):
    """Saves sheets of rows, or one text, in the format that the path's extension names.

    Any file but a workbook is text, and takes only the first sheet. Returns the path.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet_names = names or [f"Sheet{number}" for number in range(1, len(sheets) + 1)]
    named_sheets = list(zip(sheet_names, sheets, strict=True))
    if path.suffix == ".xlsx":
        _save_xlsx(path, named_sheets)
    elif path.suffix == ".xls":
        _save_xls(path, named_sheets)
    elif path.suffix == ".ods":
        _save_ods(path, named_sheets)
    elif isinstance(sheets[0], str):
        path.write_bytes(sheets[0].encode(encoding))
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator).writerows(sheets[0])
    return path


def _save_xlsx(path, named_sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in named_sheets:
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append([None if value == "" else value for value in row])
    workbook.save(path)


def _save_xls(path, named_sheets):
    workbook = xlwt.Workbook()
    for name, rows in named_sheets:
        sheet = workbook.add_sheet(name)
        for row_index, row in enumerate(rows):
            for column_index, value in enumerate(row):
                number_format = "yyyy-mm-dd" if isinstance(value, date) else "General"
                style = xlwt.easyxf(num_format_str=number_format)
                sheet.write(row_index, column_index, value, style)
    workbook.save(str(path))


def _ods_cell(value):
    if isinstance(value, date):
        return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
    if not isinstance(value, str):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
    if not value:
        return "<table:table-cell/>"
    paragraph = f"<text:p>{escape(value)}</text:p>"
    return f'<table:table-cell office:value-type="string">{paragraph}</table:table-cell>'


def _ods_row(row):
    cells = "".join(_ods_cell(value) for value in row or [""])
    return f"<table:table-row>{cells}</table:table-row>"


def _ods_table(name, rows):
    body = "".join(_ods_row(row) for row in rows)
    return f'<table:table table:name="{name}">{body}</table:table>'


def _save_ods(path, named_sheets):
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
        for prefix in ("office", "table", "text", "manifest")
    )
    tables = "".join(_ods_table(name, rows) for name, rows in named_sheets)
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    content = f"<office:document-content {namespaces}>{body}</office:document-content>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {namespaces}/>")
        archive.writestr("content.xml", content)
