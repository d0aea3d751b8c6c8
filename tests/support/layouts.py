"""Writes an invented event as each program would. Every function gives rows of cells, or TRF text."""

import csv
import zipfile
from dataclasses import dataclass
from datetime import date
from xml.sax.saxutils import escape

import openpyxl
import xlwt

TIME_CONTROLS = {
    "standard": "90 min + 30 sec",
    "rapid": "15 min + 10 sec",
    "blitz": "3 min + 2 sec",
}
TURKISH_TYPE_NAMES = {"standard": "Standart", "rapid": "Hızlı", "blitz": "Yıldırım"}
SIGNS_BY_RESULT = {
    "1-0": "10",
    "0-1": "01",
    "1/2-1/2": "½½",
    "+/-": "+-",
    "-/+": "-+",
    "-/-": "--",
    "*": "  ",
    "0-0": "00",
}
SIGNS_BY_RESULT |= {"W-L": "WL"}
POINTS_BY_SIGN = {"1": 1, "+": 1, "½": 0.5, "W": 1}


@dataclass
class Player:
    id: str
    name: str
    rating: int = 0
    born: int = 0
    sex: str = "M"
    title: str = ""
    federation: str = "TUR"


def round_cells(event, players):
    """For each player and round: (opponent's number or 0, colour, sign); None if not paired."""
    number = {player.id: at for at, player in enumerate(players, 1)}
    found = {player.id: [None] * max(game.round for game in event.games) for player in players}
    for game in event.games:
        if game.black is None:
            found[game.white][game.round - 1] = (0, "", game.result)
            continue
        white, black = SIGNS_BY_RESULT[game.result]
        found[game.white][game.round - 1] = (number[game.black], "w", white)
        found[game.black][game.round - 1] = (number[game.white], "b", black)
    return [found[player.id] for player in players]


def total_points(row):
    return sum(POINTS_BY_SIGN.get(cell[2], 0) for cell in row if cell)


def sort_by_rank(event, players):
    scored = dict(
        zip(
            (player.id for player in players),
            map(total_points, round_cells(event, players)),
            strict=True,
        )
    )
    return sorted(players, key=lambda player: -scored[player.id])


def _dates(event, pattern, joiner):
    return event.start.strftime(pattern) + (
        joiner + event.end.strftime(pattern) if event.end else ""
    )


def event_header_rows(event, turkish=False):
    if turkish:
        control = TIME_CONTROLS[event.type].replace("min", "dk").replace("sec", "sn")
        lines = [
            f"Zaman kontrolü ({TURKISH_TYPE_NAMES[event.type]}) : {control}",
            f"Tarih : {_dates(event, '%d.%m.%Y', ' - ')}",
        ]
    else:
        lines = [f"Time control ({event.type.title()}) : {TIME_CONTROLS[event.type]}"]
        lines.append(f"Date : {_dates(event, '%Y/%m/%d', ' to ')}")
    return [[event.name], *([line] for line in lines), []]


def exported(event, title, table, turkish=False, reference=0):
    """With the lines that Chess-Results puts around a table."""
    update = "Son güncelleme 02.03.2026 18:00:00" if turkish else "Last update 02.03.2026 18:00:00"
    footer = (
        [[], [f"You find all details to this tournament under tnr{reference}.aspx"]]
        if reference
        else []
    )
    top = [
        ["From the Tournament-Database of Chess-Results"],
        *event_header_rows(event, turkish),
        [update],
        [title],
    ]
    return [*top, *table, *footer]


def upper(name):
    return name.replace("i", "İ").upper()


def chess_results(event, players, final=False, turkish=False, reference=0):
    players = sort_by_rank(event, players) if final else players
    colours = {"w": "b", "b": "s"} if turkish else {"w": "w", "b": "b"}
    rows, before = [], None
    for at, (player, row) in enumerate(zip(players, round_cells(event, players), strict=True), 1):
        shown = [
            0
            if not c
            else f"{c[0]:3}{colours[c[1]]}{c[2]}"
            if c[0]
            else -1
            if c[2] == "1"
            else "-½"
            for c in row
        ]
        name = (upper(player.name) if turkish else player.name).replace(",", "") + " "
        tied, before = final and total_points(row) == before, total_points(row)
        rows.append(
            [
                "" if tied else at,
                player.title,
                name,
                player.rating,
                player.federation,
                *shown,
                total_points(row),
            ]
        )
    rounds = [f"{n}.Tur" if turkish else f"{n}.Rd" for n in range(1, len(rows[0]) - 5)]
    words = (
        ("Sıra" if final else "No.", "İsim", "Puan")
        if turkish
        else ("Rk." if final else "No.", "Name", "Pts. ")
    )
    title = (
        "Final sıralaması çapraz tablo"
        if turkish
        else "Final Ranking crosstable"
        if final
        else "Starting rank crosstable"
    )
    return exported(
        event,
        title,
        [[words[0], "", words[1], "Rtg", "FED", *rounds, words[2]], *rows],
        turkish,
        reference,
    )


def starting_rank(event, players, reference):
    rows = [[at, p.title, p.name, p.id, p.federation, p.rating] for at, p in enumerate(players, 1)]
    return exported(
        event,
        "Starting rank",
        [["No.", "", "Name", "FideID", "FED", "Rtg"], *rows],
        reference=reference,
    )


def round_robin(event, players, between=" "):
    rows = []
    for at, (player, row) in enumerate(zip(players, round_cells(event, players), strict=True), 1):
        met = [
            between.join(c[2] for c in row if c and c[0] == other)
            for other in range(1, len(players) + 1)
        ]
        met = [
            "*" if other == at else int(m) if m in ("0", "1") else m
            for other, m in enumerate(met, 1)
        ]
        rows.append(
            [
                at,
                player.title,
                player.name,
                player.rating,
                player.federation,
                *met,
                total_points(row),
            ]
        )
    header = ["No.", "", "Name", "Rtg", "FED", *range(1, len(players) + 1), "Pts. "]
    return [*event_header_rows(event), header, *rows, ["Starting rank crosstable"]]


def _three_cells(c):
    if not c or not c[0]:
        return ["-", "-", c[2].replace("½", "x") if c else "0"]
    return [c[0], "-" if c[2] in "+-" else c[1], c[2].replace("½", "x")]


def _swiss_chess(c):
    return (
        ""
        if not c
        else "+"
        if not c[0]
        else f"{c[0]}{c[2]}"
        if c[2] in "+-"
        else f"{c[0]}{c[1].replace('b', 's')}{c[2]}"
    )


def _swiss_perfect(c):
    return ":" if not c else f"{c[0]}:" + {"1": "W", "½": "D", "0": "L"}.get(c[2], c[2])


def _signed(c, colours):
    if not c or not c[0]:
        return "EXE" if c else ""
    sign = {"1": "+", "½": "=", "0": "-", "+": ">", "-": "<"}[c[2]]
    return f"{sign} {c[0]}{'B' if c[1] == 'w' else 'N'}" if colours else f"{sign}{c[0]}"


def _american(c):
    return (
        "U"
        if not c
        else "B"
        if not c[0]
        else {"1": "W", "½": "D", "0": "L", "+": "X", "-": "F"}[c[2]] + f" {c[0]}"
    )


def _as_excel_keeps_it(typed):
    return int(typed) if typed[:1] in "+-" and typed else typed


# Header of the number, name, rating and points; a round's headers; a round's cells.
NOTATIONS = {
    "swiss-manager": (("SNo.", "Name", "Rtg", "Pts"), lambda n: [f"{n}.Rd.", "", ""], _three_cells),
    "swiss-chess": (
        ("Nr.", "Teilnehmer", "ELO", "Punkte"),
        lambda n: [n],
        lambda c: [_swiss_chess(c)],
    ),
    "swiss-perfect": (("No", "Name", "Rtg", "Total"), lambda n: [n], lambda c: [_swiss_perfect(c)]),
    "papi": (("Pl", "Nom", "Elo", "Pts"), lambda n: [f"R {n}"], lambda c: [_signed(c, True)]),
    "american": (
        ("Pair", "Player Name", "Rating", "Total"),
        lambda n: [f"Round {n}"],
        lambda c: [_american(c)],
    ),
    "typed": (
        ("No", "Ad Soyad", "Puan", "Toplam"),
        lambda n: [f"{n}. tur"],
        lambda c: [_signed(c, False)],
    ),
    "typed-in-excel": (
        ("No", "Nombre", "Elo", "Pts."),
        lambda n: [n],
        lambda c: [_as_excel_keeps_it(_signed(c, False))],
    ),
    "russian": (
        ("Ном.", "Имя", "Рейт.", "Очки"),
        lambda n: [f"{n}.Тур"],
        lambda c: [_swiss_chess(c)],
    ),
    "headless-rounds": (
        ("Nº.", "Nome", "EloI", "Pts."),
        lambda n: [""],
        lambda c: [_swiss_chess(c)],
    ),
}


def crosstable(event, players, notation):
    words, header, write = NOTATIONS[notation]
    table = round_cells(event, players)
    rounds = [cell for n in range(1, len(table[0]) + 1) for cell in header(n)]
    rows = [
        [
            at,
            p.name,
            f"{p.rating} F" if notation == "papi" and p.rating else p.rating,
            *(x for c in row for x in write(c)),
            total_points(row),
        ]
        for at, (p, row) in enumerate(zip(players, table, strict=True), 1)
    ]
    return [*event_header_rows(event), [*words[:3], *rounds, words[3]], *rows]


def pairings(event, players, teams=""):
    """`teams`: "rows" puts a match row under one header; "headers" makes each match its own header."""
    who = {player.id: (at, player) for at, player in enumerate(players, 1)}
    rows = []
    for number in sorted({game.round for game in event.games}):
        games = [game for game in event.games if game.round == number]
        rows.append([f"Round {number} on {games[0].day or event.start:%Y/%m/%d}"])
        if teams == "headers":
            rows.append(["Bo.", 1, "Martı SK", "Rtg", "-", 2, "Kale SK", "Rtg", "2½:1½"])
        else:
            rows.append(
                ["Bo.", "No.", "White", "Rtg", "Pts.", "Result", "Pts.", "Black", "Rtg", "No."]
            )
            rows += [[1, 1, "Martı SK", "", "", "2½ - 1½", "", "Kale SK", "", 2]] if teams else []
        for board, game in enumerate(games, 1):
            (w, white), (b, black) = (
                who[game.white],
                who.get(game.black, ("", Player("", "bye", ""))),
            )
            result = " - ".join(SIGNS_BY_RESULT[game.result]) if game.black else game.result
            if teams == "headers":
                rows.append(
                    [
                        f"1.{board}",
                        "",
                        white.name,
                        white.rating,
                        "-",
                        "",
                        black.name,
                        black.rating,
                        result,
                    ]
                )
            else:
                rows.append(
                    [
                        f"1.{board}" if teams else board,
                        w,
                        white.name,
                        white.rating,
                        0,
                        result,
                        0,
                        black.name,
                        black.rating,
                        b,
                    ]
                )
    return exported(event, "Pairings/Results", rows)


def game_list(event, players, turkish=False):
    name = {player.id: player.name for player in players}
    if turkish:
        header = [
            "Turnuva",
            "Tür",
            "Başlangıç",
            "Bitiş",
            "Tarih",
            "Tur",
            "Beyaz ID",
            "Beyaz",
            "Siyah ID",
            "Siyah",
            "Sonuç",
        ]
    else:
        header = [
            "event",
            "type",
            "start",
            "end",
            "date",
            "round",
            "white_id",
            "white",
            "black_id",
            "black",
            "result",
        ]
    kind = TURKISH_TYPE_NAMES[event.type] if turkish else event.type
    rows = [
        [
            event.name,
            kind,
            event.start,
            event.end or "",
            g.day or "",
            g.round,
            g.white,
            name[g.white],
            g.black or "",
            name.get(g.black, "bye"),
            g.result,
        ]
        for g in event.games
    ]
    return [header, *rows]


def trf(event, players, version=16):
    lines = [
        f"012 {event.name}",
        f"042 {event.start:%Y/%m/%d}",
        f"052 {event.end or event.start:%Y/%m/%d}",
    ]
    if version == 6:
        lines = [
            f"012 {event.name}",
            f"042 {event.start:%d. %m. %Y}",
            f"052 {event.end or event.start:%b %d, %Y}",
        ]
    coded = {"standard": "40/5400+30:1800+30", "rapid": "900+10", "blitz": "180+2"}[event.type]
    lines += (
        ["### a comment", f"222 {coded}", "162  W 1.0    D 0.5"]
        if version == 26
        else [f"122 {TIME_CONTROLS[event.type]}"]
    )
    days = {game.round: game.day for game in event.games}
    if all(days.values()):
        lines.append(
            "132".ljust(91) + "  ".join(f"{days[number]:%y/%m/%d}" for number in sorted(days))
        )
    for at, (p, row) in enumerate(zip(players, round_cells(event, players), strict=True), 1):
        byes = {"1": "+" if version == 6 else "U", "½": "H"}
        shown = [
            "0000 - -"
            if not c
            else f"{c[0]:4} {c[1]} {c[2].replace('½', '=')}"
            if c[0]
            else f"0000 - {byes[c[2]]}"
            for c in row
        ]
        start = f"{at:4} {'w' if p.sex == 'F' else 'm'}{p.title:>3} {p.name:33} {p.rating or '':>4}"
        start += f" {p.federation} {p.id:>11}"
        lines.append(
            f"001 {start} {f'{p.born}/00/00' if p.born else '':10} {total_points(row):4.1f} {at:4}  "
            + "  ".join(shown)
        )
        lines += [f"TUR {start}"] if version == 26 else []
    if version == 26:
        lines += ["013 Martı SK                           1    2", "310   1 Martı SK"]
    return "\n".join(lines) + "\n"


def save_file(path, *sheets, separator=",", encoding="utf-8", names=()):
    """By the path's extension; anything but a workbook is text."""
    path.parent.mkdir(parents=True, exist_ok=True)
    named = list(
        zip(names or [f"Sheet{n}" for n in range(1, len(sheets) + 1)], sheets, strict=True)
    )
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in named:
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append([None if cell == "" else cell for cell in row])
        book.save(path)
    elif path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in named:
            sheet = book.add_sheet(name)
            for r, row in enumerate(rows):
                for c, cell in enumerate(row):
                    sheet.write(
                        r,
                        c,
                        cell,
                        xlwt.easyxf(
                            num_format_str="yyyy-mm-dd" if isinstance(cell, date) else "General"
                        ),
                    )
        book.save(str(path))
    elif path.suffix == ".ods":
        _save_ods(path, named)
    elif isinstance(sheets[0], str):
        path.write_bytes(sheets[0].encode(encoding))
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator).writerows(sheets[0])
    return path


def _save_ods(path, named):
    def cell(value):
        if isinstance(value, date):
            return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        words = f' office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
        return f"<table:table-cell{words if value else '/>'}"

    def table(name, rows):
        body = "".join(
            f"<table:table-row>{''.join(map(cell, row or ['']))}</table:table-row>" for row in rows
        )
        return f'<table:table table:name="{name}">{body}</table:table>'

    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text", "manifest")
    )
    tables = "".join(table(*sheet) for sheet in named)
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        archive.writestr(
            "content.xml", f"<office:document-content {spaces}>{body}</office:document-content>"
        )
