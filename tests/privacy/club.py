"""An invented club with two children to hide and a guest, whose names occur nowhere else."""

from tests.support.running import read_csv, run_cli, write_file

OPENING_LIST = """id,name,rating,k,birth_year,federation,national_id
    001,"Kaya, Eren",1900,20,1987,TUR,31000000146
    002,"Demir, Ali",1850,20,1963,TUR,31000000214
    003,"Gökbudak, Nergül",1600,40,2014,TUR,31000000382
    004,"Şen, Umut",1700,20,1990,TUR,31000000450
    005,"Özkarabaş, Doruntay",1550,40,2015,TUR,31000000528
    006,"Ak, Selin",1800,20,1992,TUR,31000000696
    700,"Vandersloot, Wubbo",2000,20,1980,NED,"""
NATIONAL_IDS = ["31000000146", "31000000214", "31000000382", "31000000450", "31000000528"]
# These parts of the names are the same in any case, and with or without Turkish letters.
GIRL = ["kbuda", "nerg"]
BOY = ["zkaraba", "doruntay"]
GUEST = ["vandersloot", "wubbo"]
PAIRINGS = [("001", "003"), ("002", "005"), ("004", "006"), ("003", "005"), ("700", "001")]


def games_csv(name, start="2025-12-06", pairings=PAIRINGS):
    rows = [
        f'"{name}",{start},{number},{white},{black},1-0'
        for number, (white, black) in enumerate(pairings, 1)
    ]
    return "\n".join(["event,start,round,white_id,black_id,result", *rows])


def make_club(event_name="Winter Cup", opening_list=OPENING_LIST):
    write_file("list.csv", opening_list)
    options = ["--type", "standard", "--federation", "TUR", "--list", "2025-12=list.csv"]
    assert run_cli("init", "club", *options).exit_code == 0
    write_file("club/2026-01/games.csv", games_csv(event_name))


def public_ids_by_name(month="2026-01"):
    return {row["name"]: row["id"] for row in read_csv(f"club/public/ratings-{month}.csv")}
