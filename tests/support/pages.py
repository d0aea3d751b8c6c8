"""Writes an invented event as web pages, PGN, US Chess text, zips and emails.

The markup is our own, made to resemble what each program or site produces.
"""

import io
import zipfile
from email.message import EmailMessage
from html import escape
from pathlib import Path

from tests.support import layouts
from tests.support.layouts import (
    CODED_TIME_CONTROLS,
    SIGNS_BY_RESULT,
    TIME_CONTROLS,
    Player,
    crosstable_rows,
    games_by_round,
    numbers_by_id,
    round_numbers,
    sort_by_rank,
)

PNG_BYTES = b"\x89PNG\r\n\x1a\n" + bytes(100)


def _html_row(row, tag="td"):
    """Returns a table row with its cells escaped. A lone cell spans the table."""
    if len(row) == 1:
        return f'<tr><td colspan="9">{escape(str(row[0]))}</td></tr>'
    cells = "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in row)
    return f"<tr>{cells}</tr>"


def _html_document(title, body, head=""):
    """Returns a whole page. Its script holds a table that a reader must not take for real."""
    script = "<script>document.write('<table><tr><td>Name</td></tr></table>')</script>"
    top = f"<!DOCTYPE html>\n<html><head>{head}<title>{escape(title)}</title></head>"
    return f"{top}\n<body>{script}\n{body}\n</body></html>"


def generic_page(rows):
    """Turns rows from `layouts` into a club's page.

    The lines above the table become a heading and paragraphs, and all of it sits inside another
    table that only lays the page out.
    """
    table_start = next(index for index, row in enumerate(rows) if len(row) > 1)
    heading = f"<h1>{escape(rows[0][0])}</h1>"
    paragraphs = "".join(f"<p>{escape(row[0])}</p>" for row in rows[1:table_start] if row)
    table = "\n".join(_html_row(row) for row in rows[table_start:] if row)
    menu = "<td><a href='/'>Home</a><br>Contact us</td>"
    content = f"<td>{heading}{paragraphs}<table>{table}</table></td>"
    return _html_document("Our club", f"<table><tr>{menu}{content}</tr></table>")


def _chess_results_table(rows):
    """Returns the rows as markup, with an empty cell added to each row under the header."""
    html_rows = []
    for index, row in enumerate(rows):
        is_data_row = index > 0 and len(row) > 1
        html_rows.append(_html_row([*row, ""] if is_data_row else row))
    return "\n".join(html_rows)


def chess_results_page(event, table, heading="", details=True, event_number=77):
    """Returns a Chess-Results page around a table, which is given as rows or as markup."""
    detail_rows = [
        [f"Time control ({event.type.title()})", TIME_CONTROLS[event.type]],
        ["Date", f"{event.start:%Y/%m/%d} to {event.end or event.start:%Y/%m/%d}"],
        ["Location", "Eskişehir"],
        ["Federation", "Türkiye ( TUR )"],
        ["Chief Arbiter", "Tan, Ece"],
        ["Number of rounds", max(game.round for game in event.games)],
    ]
    menu_rows = [["Lists", "Starting rank, Pairings"], ["Tournament selection", "Open, Women"]]
    top_rows = detail_rows + menu_rows if details else menu_rows
    top_table = "".join(_html_row(row) for row in top_rows)
    if not isinstance(table, str):
        table = _chess_results_table(table)
    body = (
        f'<form action="./tnr{event_number}.aspx?lan=1"><table><tr><td>'
        "<h3>Note: links are shown on a click</h3>\n"
        f'        <h2>{escape(event.name)}</h2><a href="tnr5.aspx">Women</a>\n'
        f"        <table><tr><td><table>{top_table}</table></td></tr></table>\n"
        f'        <h2>Results</h2><h3>{heading}</h3><table class="CRs1">{table}</table>'
        "</td></tr></table></form>"
    )
    return _html_document(f"Chess-Results Server - {event.name}", body)


def _is_round_heading(row):
    return len(row) == 1 and str(row[0]).startswith("Round")


def extract_table(rows):
    """Returns the table of a Chess-Results export, without the lines around it."""
    return [row for row in rows if len(row) > 1 or _is_round_heading(row)]


def round_pages(event, players, details=True):
    """Returns one Chess-Results page of pairings for each round."""
    rows = extract_table(layouts.pairings(event, players))
    starts = [index for index, row in enumerate(rows) if _is_round_heading(row)]
    ends = [*starts[1:], len(rows)]
    return [
        chess_results_page(event, rows[start + 1 : end], heading=rows[start][0], details=details)
        for start, end in zip(starts, ends, strict=True)
    ]


def _team_player_cells(player, colour):
    """Returns a player's cells. The colour is "w" or "s", and shows only in a class's name."""
    square = f'<div class="Farbe{colour}T"></div>'
    name = f"<table><tr><td>{square}</td><td><a>{player.name}</a></td></tr></table>"
    return f"<td></td><td>{name}</td><td>{player.rating}</td>"


def team_boards_page(event, players):
    """Returns a page of team pairings. On every second board the left-hand player has Black."""
    players_by_id = {player.id: player for player in players}
    match_header = ["Bo.", 1, "Martı SK", "Rtg", "-", 2, "Kale SK", "Rtg", "2 : 1"]
    rows = []
    for round_number, games in games_by_round(event).items():
        rows.append(_html_row([f"Round {round_number} on {event.start:%Y/%m/%d} at 15:00"]))
        rows.append(_html_row(match_header, "th"))
        paired_games = [game for game in games if game.black]
        for board, game in enumerate(paired_games, 1):
            white = _team_player_cells(players_by_id[game.white], "w")
            black = _team_player_cells(players_by_id[game.black], "s")
            white_sign, black_sign = SIGNS_BY_RESULT[game.result]
            if board % 2:
                cells = f"{white}<td>-</td>{black}<td>{white_sign} - {black_sign}</td>"
            else:
                cells = f"{black}<td>-</td>{white}<td>{black_sign} - {white_sign}</td>"
            rows.append(f"<tr><td>1.{board}</td>{cells}")
    return chess_results_page(event, "\n".join(rows))


def _vega_row(row):
    cells = "".join(f"<td>{markup}</td>" for markup in row)
    return f"<tr>{cells}</tr>"


def vega_page(event, heading, header, rows):
    """Returns one of Vega's pages. The cells of `rows` are markup, and are not escaped."""
    dates = f"{event.start:%d/%m/%Y} - {event.end or event.start:%d/%m/%Y}"
    top = f"<h1>{event.name}</h1><h5>Eskişehir (TUR)</h5><h5>{dates}</h5><h3>{heading}</h3>"
    table_body = "\n".join(_vega_row(row) for row in rows)
    table = f"<table><thead>{_html_row(header, 'th')}</thead><tbody>{table_body}</tbody></table>"
    body = f"<nav><ul><li>Players</ul></nav>{top}{table}"
    return _html_document(event.name, body, head='<meta content="vegachess">')


def _vega_name(player):
    return player.name.replace(", ", ",")


def vega_link(player):
    """Returns a name as the list of players has it, where only its link gives the FIDE ID."""
    address = f"http://ratings.fide.com/card.phtml?event={player.id}"
    return f'<a href="{address}">{_vega_name(player)}</a>'


def _vega_score(cell):
    return {"+": "1", "-": "0"}.get(cell.sign, cell.sign)


def _vega_cell(cell):
    """Returns a round's markup. A class gives the colour, or says that no game was played."""
    if not cell:
        return " "
    css_class = "cf" if cell.is_forfeit or cell.is_bye else f"c{cell.colour}"
    opponent = cell.opponent or "BYE"
    return f'<div class="res">{_vega_score(cell)}</div><div class="{css_class}">{opponent}  </div>'


def vega_swiss(event, players):
    """Returns Vega's crosstable by starting rank, in which player 6 is marked as withdrawn."""
    flag = '<img src="flag/06.png" alt="ANK">'
    table = []
    for row in crosstable_rows(event, players):
        player = row.player
        mark = "(W)" if row.number == 6 else ""
        player_cell = (
            f'<span class="idn"> {row.number} </span><span class="title">{player.title}</span>'
            f" <a>{_vega_name(player)} {mark}</a>"
        )
        table.append([player_cell, player.rating, flag, row.points, *map(_vega_cell, row.cells)])
    rounds = round_numbers(event)
    header = ["Player", "Rtg", "Fed", "Pts", *rounds]
    return vega_page(event, f"Cross Table at round {rounds[-1]}", header, table)


def vega_by_rank(event, players):
    """Returns Vega's crosstable by final rank, with each player's details under their name."""
    tie_break = 12.5
    table = []
    for row in crosstable_rows(event, sort_by_rank(event, players)):
        player = row.player
        player_cell = (
            f'<div><div><span>{_vega_name(player)}</span></div><div class="player-data-box">'
            f'<div class="sort-num">{players.index(player) + 1}</div><div class="notitle2">-</div>'
            f'<div class="rating">{player.rating}</div></div></div>'
        )
        table.append([row.number, player_cell, row.points, *map(_vega_cell, row.cells), tie_break])
    header = ["#", "Player", "Pts", *round_numbers(event), "BH"]
    return vega_page(event, "Cross Table", header, table)


def _vega_grid_cell(cells):
    return "".join(
        f'<span class="cf">{_vega_score(cell)}</span>' if cell.is_forfeit else cell.sign
        for cell in cells
    )


def vega_round_robin(event, players):
    opponents = range(1, len(players) + 1)
    table = []
    for row in crosstable_rows(event, sort_by_rank(event, players)):
        player = row.player
        details = [players.index(player) + 1, _vega_name(player), player.rating]
        results = [_vega_grid_cell(row.cells_against(opponent)) for opponent in opponents]
        table.append([row.number, *details, row.points, *results])
    return vega_page(event, "Cross Table", ["Pos", "N", "NAME", "Rtg", "Pts", *opponents], table)


def _vega_pairings(event, players, round_number, games):
    names_by_id = {None: "( bye )"}
    for number, player in enumerate(players, 1):
        link = f"<a>{player.title} {_vega_name(player)}</a>"
        names_by_id[player.id] = f'<span class="badge"> {number} </span> {link}'
    table = []
    for board, game in enumerate(games, 1):
        result = game.result.replace("+/-", "1F-0F")
        table.append([board, names_by_id[game.white], result, names_by_id[game.black]])
    header = ["Bo.", "White Player", "Result", "Black Player"]
    return vega_page(event, f"Pairing of round {round_number}", header, table)


def _vega_overview_pages(event, players):
    """Returns the pages of Vega's site that are not about one round, by file stem."""
    national_rating = 1111
    national_players = [
        Player(player.id, player.name, national_rating, title=player.title) for player in players
    ]
    entrants = [
        [number, _vega_name(player), player.id, player.rating, national_rating]
        for number, player in enumerate(players, 1)
    ]
    standings = [
        [row.number, _vega_name(row.player), row.points]
        for row in crosstable_rows(event, sort_by_rank(event, players))
    ]
    statistics = [
        ["Date Begin", f"{event.start:%d/%m/%Y}"],
        ["Date End", f"{event.end or event.start:%d/%m/%Y}"],
        ["Rounds", len(round_numbers(event))],
    ]
    last_round, last_games = list(games_by_round(event).items())[-1]
    last_pairings = _vega_pairings(event, players, last_round, last_games)
    summary = last_pairings.replace(f"Pairing of round {last_round}", "Summary by Federations")
    summary = summary.replace(
        "<table><thead>",
        "<table><tr><th>Pos<th>Name<th>Points<tr><td>1<td>ANK<td>3</table>"
        "<table><caption>Pairing</caption><thead>",
    )
    fide_ratings = [[player.id, _vega_name(player), 1500, 20] for player in players]
    old_card = [[1, "Old, Player", 1500, 1]]
    return {
        "index": vega_page(event, "Players", ["N", "NAME", "FIDE ID", "RtgF", "Rtg"], entrants),
        "crosstable": vega_swiss(event, national_players),
        "crosstablescore": vega_by_rank(event, national_players),
        "standings": vega_page(event, "Standings", ["Pos", "NAME", "Pts"], standings),
        "tourstat": vega_page(event, "Tournament summary", ["Name", event.name], statistics),
        "summaryFederations": summary,
        "felovar": vega_page(event, "FIDE", ["ID", "NAME", "Rtg", "K"], fide_ratings),
        "fideplayercard": vega_page(event, "Card", ["Round", "Name", "Rtg", "Result"], old_card),
    }


def vega_site(event, players):
    """Returns the files of Vega's site by name.

    Its crosstables have national ratings, and its player cards are out of date.
    """
    pages_by_stem = _vega_overview_pages(event, players)
    files = {
        "style.css": "td { color: red }",
        "flag/06.png": PNG_BYTES,
        "flag/34.png": PNG_BYTES,
        "banner.webp": b"RIFF" + bytes(range(256)),
        "data.json": '{"page": {"index.html": [1, 2, 3]}}',
    }
    for round_number, games in games_by_round(event).items():
        pages_by_stem[f"pairs{round_number}"] = _vega_pairings(event, players, round_number, games)
        files[f"round{round_number}.pgn"] = pgn(event, players, games, forfeits="*")
    for stem, page in pages_by_stem.items():
        files[f"{stem}.html"] = page
    for stem, page in pages_by_stem.items():
        files[f"{stem}.php"] = f"<?php if ($a > 1) include 'top.php'; ?>{page}"
    return files


def pgn(event, players, games=None, forfeits="tag", moves=""):
    """Writes the event's games, or only `games`, as PGN.

    With `forfeits="tag"` a forfeit has a Termination tag, and with "*" it has that result.
    """
    players_by_id = {player.id: player for player in players} | {None: Player("0", "BYE")}
    text = ""
    for board, game in enumerate(games or event.games, 1):
        is_forfeit = game.result in ("+/-", "-/+")
        if not game.black or (is_forfeit and forfeits == "*"):
            result = "*"
        else:
            result = game.result.replace("+/-", "1-0").replace("-/+", "0-1")
        tags = {
            "Event": event.name,
            "Site": "Eskişehir TUR",
            "Date": f"{game.day or event.start:%Y.%m.%d}",
            "Round": f"{game.round}.{board}",
            "Result": result,
            "EventDate": f"{event.start:%Y.%m.%d}",
            **_pgn_player_tags("White", players_by_id[game.white]),
            **_pgn_player_tags("Black", players_by_id[game.black]),
            "TimeControl": CODED_TIME_CONTROLS[event.type],
        }
        if is_forfeit and forfeits == "tag":
            tags["Termination"] = "unplayed"
        tag_lines = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
        movetext = f"{moves} {result}" if moves and not is_forfeit else "*"
        text += f"{tag_lines}\n{movetext}\n\n"
    return text


def _pgn_player_tags(colour, player):
    return {colour: player.name, f"{colour}FideId": player.id, f"{colour}Elo": player.rating}


def _us_chess_player_lines(row):
    """Returns a player's two lines: the results, and under them the ID, ratings and colours."""
    results = ""
    colours = ""
    for cell in row.cells:
        (result,) = layouts.american_cells(cell)
        colour = cell.colour.upper() if cell and not cell.is_forfeit else ""
        results += f"{result:5}|"
        colours += f"{colour:5}|"
    name = " ".join(reversed(row.player.name.split(", ")))
    return [
        f"{row.number:5} | {name:20}|{row.points:<5.1f}|{results}",
        f"   ON | 1200000{row.number} / R: 1{row.number}00P12->1555 |N:2  |{colours}",
    ]


def us_chess_text(event, players):
    divider = "-" * 70
    rounds = round_numbers(event)
    round_headers = "".join(f"  {number}  |" for number in rounds)
    lines = [row[0] for row in layouts.event_header_rows(event) if row]
    lines += [
        divider,
        " Pair | Player Name         |Total|" + "Round|" * len(rounds),
        " Num  | USCF ID / Rtg (Pre->Post) | Pts |" + round_headers,
        divider,
    ]
    for row in crosstable_rows(event, players):
        lines += [*_us_chess_player_lines(row), divider]
    return "\n".join(lines) + "\n"


def swiss_chess_rounds(event, players):
    """Lays out Swiss-Chess's German pairings, round by round, as rows."""
    numbers = numbers_by_id(players)
    cells_by_id = {player.id: [numbers[player.id], player.name, "(0)"] for player in players}
    cells_by_id[None] = ["", "spielfrei", "(0)"]
    player_headers = ["TNr", "Teilnehmer", "Punkte"]
    rows = layouts.event_header_rows(event)
    for round_number, games in games_by_round(event).items():
        rows.append([f"Paarungsliste der {round_number}. Runde"])
        rows.append(["Tisch", *player_headers, "-", *player_headers, "Ergebnis"])
        for board, game in enumerate(games, 1):
            result = " - ".join(SIGNS_BY_RESULT[game.result]) if game.black else "+ - -"
            rows.append([board, *cells_by_id[game.white], "-", *cells_by_id[game.black], result])
    return rows


def papi_page(event, players):
    """Returns Papi's page for a rapid event. Each name's cell also holds the player's card."""
    header, *rows = extract_table(layouts.crosstable(event, players, "papi"))
    # Only the header of the rating column says that the event is a rapid one.
    header[header.index("Elo")] = "Rapide"
    card = "<table><tr><td>Name</td><td>Rtg</td></tr><tr><td>Someone</td><td>1999</td></tr></table>"
    body = ""
    for row, player in zip(rows, players, strict=True):
        body += _html_row(row).replace(f"{player.name}</td>", f"<b>{player.name}</b>{card}</td>")
    title = f'<tr><td colspan="12">{event.name}<br>Grille américaine après la ronde 4</td></tr>'
    return _html_document("FFE", f"<table>{title}{_html_row(header)}{body}</table>")


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def make_zip(files):
    """Returns the bytes of a zip. Here and below, `files` maps each name to a text or to bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def make_email(files, page=""):
    """Returns an email with a logo, the files as attachments, and `page` as its HTML body."""
    message = EmailMessage()
    message["From"] = "arbiter@example.org"
    message["To"] = "officer@example.org"
    message["Subject"] = "Sonuçlar"
    message.set_content('Merhaba, "the results are attached.')
    message.add_alternative(page or "<p>Merhaba <img src='cid:logo'></p>", subtype="html")
    _, html_part = message.get_payload()
    html_part.add_related(PNG_BYTES, "image", "png", cid="<logo>")
    for name, content in files.items():
        if isinstance(content, EmailMessage):
            message.add_attachment(content, filename=name)
        else:
            message.add_attachment(as_bytes(content), "application", "octet-stream", filename=name)
    return message


def mhtml(page):
    """Returns the page as a browser saves it in one file, with an advertisement and a picture."""
    message = EmailMessage()
    message["From"] = "<Saved by a browser>"
    message.add_related(
        page, subtype="html", cte="quoted-printable", headers=["Content-Location: page.html"]
    )
    message.add_related("<html><body>An advertisement</body></html>", subtype="html")
    message.add_related(PNG_BYTES * 1000, "image", "png")
    return message.as_bytes()


def write_files(files, folder="in"):
    """Writes the files into a folder, and returns the folder's path."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return Path(folder)
