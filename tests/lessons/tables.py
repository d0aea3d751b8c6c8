"""Invented tables that the program cannot read by itself, and a way to teach them."""

import html
import re
from pathlib import Path

from tests.support.running import rate, run_cli, write_file
from tests.web.site_client import Site

LIST = """ID,Name,Rating
1,Ann Alder,1800
2,Bob Birch,1700
3,Cem Cedar,1650
4,Dua Dogwood,1500
"""
GAMES = """Partij;Wit;Zwart;Uitslag;Telefoon
1;Ann Alder;Bob Birch;1-0;0555 111 22 33
1;Cem Cedar;Dua Dogwood;remise;0555 111 22 34
2;Bob Birch;Cem Cedar;0-1;0555 111 22 35
2;Dua Dogwood;Ann Alder;uitgesteld;0555 111 22 36
3;Ann Alder;Cem Cedar;remise;
3;Bob Birch;Dua Dogwood;1-0;Bob owes 5 euros
"""
MEANINGS = {"remise": "draw", "uitgesteld": "not-played"}
# These are the played games of GAMES, and of the crosstables, as the winner's or first name's ID,
# the opponent's, and the score.
PLAYED = {("1", "2", 1), ("3", "4", 0.5), ("3", "2", 1), ("1", "3", 0.5), ("2", "4", 1)}
BARE_GAMES = """Ann Alder,Bob Birch,1-0
Cem Cedar,Dua Dogwood,1/2-1/2
Bob Birch,Cem Cedar,0-1
Ann Alder,Cem Cedar,1/2-1/2
Bob Birch,Dua Dogwood,1-0
"""
CROSSTABLE = """Plek,Deelnemer,Sterkte,Avond 1,Avond 2,Avond 3
1,Ann Alder,1800,2w1,afwezig,3 remise
2,Bob Birch,1700,1b0,3w0,4w1
3,Cem Cedar,1650,4 remise,2b1,1 remise
4,Dua Dogwood,1500,3 remise,afwezig,2b0
"""
GRID = """Deelnemer,AA,BB,CC,DD
Ann Alder,X,1,rem,
Bob Birch,0,X,0,1
Cem Cedar,rem,1,X,rem
Dua Dogwood,,0,rem,X
"""
MEMBERS = """Bondsnummer;Lid;Sterkte;Jaargang;Burgernummer
1001;Ann Alder;1800;1970;99988877701
1002;Bob Birch;1700;1985;99988877702
1003;Cem Cedar;1650;2001;99988877703
1004;Dua Dogwood;1500;1999;99988877704
1005;Eli Elm;;2012;99988877705
"""
LESSONS_PATH = Path("club/lessons.toml")


def open_club(has_list=True):
    """Sets up the folder `club`, whose first list is 2026-01, and returns its pages."""
    lists = ["--list", f"2025-12={write_file('list.csv', LIST)}"] if has_list else []
    result = run_cli("init", "club", "--type", "standard", *lists)
    assert result.exit_code == 0, result.stderr
    Path("club/2026-01").mkdir(exist_ok=True)
    return Site("club")


def chosen_values(page, name):
    """Returns what is chosen in each of a page's drop-down lists of this name."""
    selects = re.findall(rf'<select name="{name}".*?</select>', page, re.DOTALL)
    return [re.search(r'value="([^"]*)" selected', select)[1] for select in selects]


def form_of(page):
    """Returns what a browser would send from the teaching page."""
    form = {"field": chosen_values(page, "field"), "word": [], "meaning": []}
    inputs = re.findall(r'type="hidden" name="([\w-]+)" value="([^"]*)"', page)
    inputs += re.findall(r'name="(\w+)" value="([^"]*)"\s+checked', page)
    for name, value in inputs:
        if name in ("word", "meaning"):
            form[name].append(html.unescape(value))
        else:
            form[name] = html.unescape(value)
    form["meaning"] += chosen_values(page, "meaning")
    return form


def send_form(site, form):
    """Returns the teaching page as it is after a change to its form."""
    return site.client.get(site.root + "teach", query_string=form).text


def teach(site, name, month="2026-01", meanings=None, **choices):
    """Accepts our guess but for these choices, gives the words' meanings, and saves."""
    form = form_of(site.get("teach", name=name, period=month or ""))
    for key, value in choices.items():
        form = form_of(send_form(site, form | {key: value}))
    for index, word in enumerate(form["word"]):
        form["meaning"][index] = (meanings or {}).get(word, form["meaning"][index])
    return site.post("teach", **form)


def rate_by_lessons(path):
    return rate(
        path, {"2025-12": write_file("list.csv", LIST)}, type="standard", lessons=LESSONS_PATH
    )


def played_games(report):
    """Returns a report's counted games in the form of PLAYED."""
    games = report.tables["games"]
    games = games[games["status"] == "counted"]
    sides = zip(games["id"], games["opponent_id"], games["score"], strict=True)
    return {side for side in sides if side[2] == 1 or (side[2] == 0.5 and side[0] < side[1])}
