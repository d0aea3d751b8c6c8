"""An invented club with three months, whose figures can be worked out by hand.

All are rated 1800 with K 20, so that the first games are worth 10 points each.
"""

from pathlib import Path

from tests.support.publishing import publish
from tests.support.running import read_csv, run_cli, write_file
from tests.support.sharing import made_once

OPENING_LIST = """id,name,rating,k,birth_year,sex,club,region
    1,"Kaya, Eren",1800,20,1987,M,Moda SK,İstanbul
    2,"Demir, Ali",1800,20,1963,M,Moda SK,İstanbul
    3,"Gökbudak, Nergül",1800,20,2012,F,Işık Koleji,İzmir
    4,"Şen, Umut",1800,20,2011,M,Işık Koleji,İzmir
    5,"Ak, Selin",1800,20,2013,F,Moda SK,İstanbul
    6,"Tan, Ece",1800,20,,F,,"""
HEADER = "event,start,round,white_id,black_id,result"
# Nergül wins the cup with 2 of 2.
WINTER_CUP = """
    Winter Cup,2025-12-06,1,3,1,1-0
    Winter Cup,2025-12-06,1,2,4,1/2-1/2
    Winter Cup,2025-12-06,2,3,2,1-0
    Winter Cup,2025-12-06,2,1,4,1-0"""
# Ali leads the league after these rounds, and Selin wins it in the next month.
LEAGUE_START = """
    League,2026-01-05,1,2,5,1-0
    League,2026-01-05,1,1,6,1/2-1/2
    League,2026-01-05,2,2,6,1/2-1/2
    League,2026-01-05,2,5,1,1-0"""
LEAGUE_END = """
    League,2026-01-05,3,5,6,1-0
    League,2026-01-05,3,1,2,1-0"""


@made_once
def make_club(cup_name="Winter Cup"):
    write_file("list.csv", OPENING_LIST)
    assert (
        run_cli("init", "club", "--type", "standard", "--list", "2025-12=list.csv").exit_code == 0
    )
    write_file("club/2026-01/cup.csv", HEADER + WINTER_CUP.replace("Winter Cup", cup_name))
    write_file("club/2026-02/league.csv", HEADER + LEAGUE_START)
    write_file("club/2026-03/league.csv", HEADER + LEAGUE_START + LEAGUE_END)
    publish()


def report(command, *options, folder="club"):
    """Runs the command, and returns the rows of each CSV file by its stem."""
    result = run_cli(command, folder, *options, "--csv", "out")
    assert result.exit_code == 0, result.output
    return {path.stem: read_csv(path) for path in Path("out").glob("*.csv")}


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]
