"""An invented event as web pages, PGN, US Chess text, zips and mails. The markup is ours, made to be alike."""

import io
import zipfile
from email.message import EmailMessage
from html import escape
from pathlib import Path

from tests.support import layouts
from tests.support.layouts import (
    SIGNS_BY_RESULT,
    TIME_CONTROLS,
    round_cells,
    sort_by_rank,
    total_points,
)

PNG_BYTES = b"\x89PNG\r\n\x1a\n" + bytes(100)


def _row(row, tag="td"):
    if len(row) == 1:
        return f'<tr><td colspan="9">{escape(str(row[0]))}</td></tr>'
    return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in row) + "</tr>"


def _document(title, body, head=""):
    script = "<script>document.write('<table><tr><td>Name</td></tr></table>')</script>"
    top = f"<!DOCTYPE html>\n<html><head>{head}<title>{escape(title)}</title></head>"
    return f"{top}\n<body>{script}\n{body}\n</body></html>"


def generic_page(rows):
    """Rows as `layouts` gives them: lines become headings, inside a table that only lays the page out."""
    first = next(at for at, row in enumerate(rows) if len(row) > 1)
    lines = [
        f"<h1>{escape(rows[0][0])}</h1>",
        *(f"<p>{escape(row[0])}</p>" for row in rows[1:first] if row),
    ]
    table = "\n".join(_row(row) for row in rows[first:] if row)
    menu = "<td><a href='/'>Home</a><br>Contact us</td>"
    return _document(
        "Our club", f"<table><tr>{menu}<td>{''.join(lines)}<table>{table}</table></td></tr></table>"
    )


def chess_results_page(event, table, heading="", details=True, reference=77):
    """`table` is rows, or markup."""
    facts = [
        [f"Time control ({event.type.title()})", TIME_CONTROLS[event.type]],
        ["Date", f"{event.start:%Y/%m/%d} to {event.end or event.start:%Y/%m/%d}"],
        ["Location", "Eskişehir"],
        ["Federation", "Türkiye ( TUR )"],
        ["Chief Arbiter", "Tan, Ece"],
        ["Number of rounds", max(game.round for game in event.games)],
    ]
    menu = [["Lists", "Starting rank, Pairings"], ["Tournament selection", "Open, Women"]]
    if not isinstance(table, str):
        table = "\n".join(
            _row(row + [""] * (at > 0 and len(row) > 1)) for at, row in enumerate(table)
        )
    body = f"""<form action="./tnr{reference}.aspx?lan=1"><table><tr><td><h3>Note: links are shown on a click</h3>
        <h2>{escape(event.name)}</h2><a href="tnr5.aspx">Women</a>
        <table><tr><td><table>{"".join(map(_row, facts * details + menu))}</table></td></tr></table>
        <h2>Results</h2><h3>{heading}</h3><table class="CRs1">{table}</table></td></tr></table></form>"""
    return _document(f"Chess-Results Server - {event.name}", body)


def extract_table(rows):
    """Of an export, without the lines around it."""
    first = next(
        at for at, row in enumerate(rows) if len(row) > 1 or str(row[:1]).startswith("['Round")
    )
    return [row for row in rows[first:] if len(row) > 1 or str(row[:1]).startswith("['Round")]


def round_pages(event, players, details=True):
    rows = extract_table(layouts.pairings(event, players))
    starts = [at for at, row in enumerate(rows) if len(row) == 1]
    return [
        chess_results_page(event, rows[start + 1 : end], rows[start][0], details)
        for start, end in zip(starts, [*starts[1:], None], strict=True)
    ]


def team_boards_page(event, players):
    """On every second board the left-hand player has Black."""
    who, rows = {player.id: player for player in players}, []

    def named(player, colour):
        box = f'<table><tr><td><div class="Farbe{colour}T"></div></td><td><a>{player.name}</a></td></tr></table>'
        return f"<td></td><td>{box}</td><td>{player.rating}</td>"

    for number in sorted({game.round for game in event.games}):
        rows.append(_row([f"Round {number} on {event.start:%Y/%m/%d} at 15:00"]))
        rows.append(_row(["Bo.", 1, "Martı SK", "Rtg", "-", 2, "Kale SK", "Rtg", "2 : 1"], "th"))
        for board, game in enumerate(
            [own for own in event.games if own.round == number and own.black], 1
        ):
            sides, signs = (
                [named(who[game.white], "w"), named(who[game.black], "s")],
                SIGNS_BY_RESULT[game.result],
            )
            step = 1 if board % 2 else -1
            rows.append(
                f"<tr><td>1.{board}</td>{'<td>-</td>'.join(sides[::step])}<td>{' - '.join(signs[::step])}</td>"
            )
    return chess_results_page(event, "\n".join(rows))


def vega_page(event, heading, header, rows):
    top = f"<h1>{event.name}</h1><h5>Eskişehir (TUR)</h5>"
    top += (
        f"<h5>{event.start:%d/%m/%Y} - {event.end or event.start:%d/%m/%Y}</h5><h3>{heading}</h3>"
    )
    body = "\n".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    table = f"<table><thead>{_row(header, 'th')}</thead><tbody>{body}</tbody></table>"
    return _document(
        event.name, f"<nav><ul><li>Players</ul></nav>{top}{table}", '<meta content="vegachess">'
    )


def _vega_name(player):
    return player.name.replace(", ", ",")


def _vega_cell(cell):
    if not cell:
        return " "
    opponent, colour, sign = cell
    kind = "cf" if sign in "+-" or not opponent else f"c{colour}"
    score = {"+": "1", "-": "0"}.get(sign, sign)
    return f'<div class="res">{score}</div><div class="{kind}">{opponent or "BYE"}  </div>'


def vega_swiss(event, players):
    rows = [
        [
            f'<span class="idn"> {at} </span><span class="title">{p.title}</span>'
            f" <a>{_vega_name(p)} {'(W)' * (at == 6)}</a>",
            p.rating,
            '<img src="flag/06.png" alt="ANK">',
            total_points(row),
            *map(_vega_cell, row),
        ]
        for at, (p, row) in enumerate(zip(players, round_cells(event, players), strict=True), 1)
    ]
    rounds = range(1, len(rows[0]) - 3)
    return vega_page(
        event, f"Cross Table at round {rounds[-1]}", ["Player", "Rtg", "Fed", "Pts", *rounds], rows
    )


def vega_by_rank(event, players):
    ranked = sort_by_rank(event, players)
    rows = [
        [
            at,
            f'<div><div><span>{_vega_name(p)}</span></div><div class="player-data-box"><div class="sort-num">'
            f'{players.index(p) + 1}</div><div class="notitle2">-</div>'
            f'<div class="rating">{p.rating}</div></div></div>',
            total_points(row),
            *map(_vega_cell, row),
            12.5,
        ]
        for at, (p, row) in enumerate(zip(ranked, round_cells(event, ranked), strict=True), 1)
    ]
    return vega_page(
        event, "Cross Table", ["#", "Player", "Pts", *range(1, len(rows[0]) - 3), "BH"], rows
    )


def vega_round_robin(event, players):
    def result(sign):
        return f'<span class="cf">{int(sign == "+")}</span>' if sign in "+-" else sign

    ranked = sort_by_rank(event, players)
    rows = [
        [
            at,
            players.index(p) + 1,
            _vega_name(p),
            p.rating,
            total_points(row),
            *(
                "".join(result(c[2]) for c in row if c and c[0] == other)
                for other in range(1, len(players) + 1)
            ),
        ]
        for at, (p, row) in enumerate(zip(ranked, round_cells(event, ranked), strict=True), 1)
    ]
    return vega_page(
        event, "Cross Table", ["Pos", "N", "NAME", "Rtg", "Pts", *range(1, len(players) + 1)], rows
    )


def vega_site(event, players):
    """By file name. Its crosstable has national ratings, and its player cards are out of date."""
    name = {player.id: _vega_name(player) for player in players} | {None: "( bye )"}
    national = [layouts.Player(p.id, p.name, 1111, title=p.title) for p in players]
    listed = [[at, name[p.id], p.id, p.rating, 1111] for at, p in enumerate(players, 1)]
    pages = {
        "index": vega_page(event, "Players", ["N", "NAME", "FIDE ID", "RtgF", "Rtg"], listed),
        "crosstable": vega_swiss(event, national),
        "crosstablescore": vega_by_rank(event, national),
        "standings": vega_page(
            event, "Standings", ["Pos", "NAME", "Pts"], [[1, name[players[0].id], 3]]
        ),
        "tourstat": vega_page(
            event, "Statistics", ["White wins", "Draws", "Black wins"], [[5, 3, 4]]
        ),
        "felovar": vega_page(
            event,
            "FIDE",
            ["ID", "NAME", "Rtg", "K"],
            [[p.id, name[p.id], 1500, 20] for p in players],
        ),
        "fideplayercard": vega_page(
            event, "Card", ["Round", "Name", "Rtg", "Result"], [[1, "Old, Player", 1500, 1]]
        ),
    }
    files = {"style.css": "td { color: red }", "flag/06.png": PNG_BYTES, "flag/34.png": PNG_BYTES}
    for number in sorted({game.round for game in event.games}):
        games = [game for game in event.games if game.round == number]
        rows = [
            [at, name[g.white], g.result.replace("+/-", "1F-0F"), name[g.black]]
            for at, g in enumerate(games, 1)
        ]
        header = ["Bo.", "White Player", "Result", "Black Player"]
        pages[f"pairs{number}"] = vega_page(event, f"Pairing of round {number}", header, rows)
        files[f"round{number}.pgn"] = pgn(event, players, games, forfeits="*")
    files |= {f"{stem}.html": page for stem, page in pages.items()}
    return files | {
        f"{stem}.php": f"<?php if ($a > 1) include 'top.php'; ?>{page}"
        for stem, page in pages.items()
    }


def pgn(event, players, games=None, forfeits="tag", moves=""):
    """`forfeits` is `tag` to say so in Termination, or `*`."""
    who = {player.id: player for player in players} | {None: layouts.Player("0", "BYE")}
    control = {"standard": "40/5400+30:1800+30", "rapid": "900+10", "blitz": "180+2"}[event.type]
    text = ""
    for board, game in enumerate(games or event.games, 1):
        is_forfeit = game.result in ("+/-", "-/+")
        result = game.result.replace("+/-", "1-0").replace("-/+", "0-1")
        result = "*" if not game.black or (is_forfeit and forfeits == "*") else result
        tags = {
            "Event": event.name,
            "Site": "Eskişehir TUR",
            "Date": f"{game.day or event.start:%Y.%m.%d}",
        }
        tags |= {
            "Round": f"{game.round}.{board}",
            "Result": result,
            "EventDate": f"{event.start:%Y.%m.%d}",
        }
        for side, player in (("White", who[game.white]), ("Black", who[game.black])):
            tags |= {side: player.name, f"{side}FideId": player.id, f"{side}Elo": player.rating}
        tags |= {"TimeControl": control} | (
            {"Termination": "unplayed"} if is_forfeit and forfeits == "tag" else {}
        )
        ending = f"{moves} {result}" if moves and not is_forfeit else "*"
        text += "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{ending}\n\n"
    return text


def us_chess_text(event, players):
    rule, table = "-" * 70, round_cells(event, players)
    lines = [row[0] for row in layouts.event_header_rows(event) if row]
    lines += [rule, " Pair | Player Name         |Total|" + "Round|" * len(table[0])]
    lines += [
        " Num  | USCF ID / Rtg (Pre->Post) | Pts |"
        + "".join(f"  {n}  |" for n in range(1, len(table[0]) + 1)),
        rule,
    ]
    for at, (player, row) in enumerate(zip(players, table, strict=True), 1):
        shown = "".join(f"{layouts.NOTATIONS['american'][2](cell)[0]:5}|" for cell in row)
        colours = "".join(
            f"{cell[1].upper() if cell and cell[2] not in '+-' else '':5}|" for cell in row
        )
        lines.append(
            f"{at:5} | {' '.join(player.name.split(', ')[::-1]):20}|{total_points(row):<5.1f}|{shown}"
        )
        lines += [f"   ON | 1200000{at} / R: 1{at}00P12->1555 |N:2  |{colours}", rule]
    return "\n".join(lines) + "\n"


def swiss_chess_rounds(event, players):
    who = {player.id: (at, player.name) for at, player in enumerate(players, 1)} | {
        None: ("", "spielfrei")
    }
    rows = layouts.event_header_rows(event)
    for number in sorted({game.round for game in event.games}):
        rows += [[f"Paarungsliste der {number}. Runde"]]
        rows += [
            ["Tisch", "TNr", "Teilnehmer", "Punkte", "-", "TNr", "Teilnehmer", "Punkte", "Ergebnis"]
        ]
        for board, game in enumerate([own for own in event.games if own.round == number], 1):
            result = " - ".join(SIGNS_BY_RESULT[game.result]) if game.black else "+ - -"
            rows.append([board, *who[game.white], "(0)", "-", *who[game.black], "(0)", result])
    return rows


def papi_page(event, players):
    """A rapid event. Each name's cell also holds the player's card."""
    header, *rows = [row for row in layouts.crosstable(event, players, "papi") if len(row) > 1]
    card = "<table><tr><td>Name</td><td>Rtg</td></tr><tr><td>Someone</td><td>1999</td></tr></table>"
    body = "".join(
        _row(row).replace(f"{row[1]}</td>", f"<b>{row[1]}</b>{card}</td>") for row in rows
    )
    title = f'<tr><td colspan="12">{event.name}<br>Grille américaine après la ronde 4</td></tr>'
    return _document(
        "FFE", f"<table>{title}{_row([*header[:2], 'Rapide', *header[3:]])}{body}</table>"
    )


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def make_zip(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def make_email(files, page=""):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = (
        "arbiter@example.org",
        "officer@example.org",
        "Sonuçlar",
    )
    message.set_content('Merhaba, "the results are attached.')
    message.add_alternative(page or "<p>Merhaba <img src='cid:logo'></p>", subtype="html")
    message.get_payload()[1].add_related(PNG_BYTES, "image", "png", cid="<logo>")
    for name, content in files.items():
        if isinstance(content, EmailMessage):
            message.add_attachment(content, filename=name)
        else:
            message.add_attachment(as_bytes(content), "application", "octet-stream", filename=name)
    return message


def mhtml(page):
    message = EmailMessage()
    message["From"] = "<Saved by a browser>"
    message.add_related(
        page, subtype="html", cte="quoted-printable", headers=["Content-Location: page.html"]
    )
    message.add_related("<html><body>An advertisement</body></html>", subtype="html")
    message.add_related(PNG_BYTES * 1000, "image", "png")
    return message.as_bytes()


def write_files(files, folder="in"):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return Path(folder)
