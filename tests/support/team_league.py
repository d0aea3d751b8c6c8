"""An invented league of three teams of two, written out in full so that tests can read it."""

from datetime import date

NAMES = ["Acar, Ali", "Bal, Banu", "Can, Cem", "Dal, Defne", "Er, Emre", "Fidan, Filiz"]
RATINGS = [2100, 2000, 1950, 1900, 1850, 1800]
IDS = [f"630010{number}" for number in range(1, 7)]
# The numbers are starting ranks, in the order of the boards.
TEAMS = {"Martı SK": [2, 1], "Kale SK": [3, 4], "Fil Gücü": [5, 6]}
DAYS = [date(2025, 12, 6), date(2025, 12, 20), date(2026, 1, 10), date(2026, 1, 24)]
# Each player has a cell for each round. The team that sits out has byes of every kind.
CELLS = [
    ["   4 b 1", "   6 w =", "0000 - H", "   4 w 1"],
    ["   3 w =", "   5 b +", "0000 - Z", "   3 b 0"],
    ["   2 b =", "0000 - U", "   5 w 1", "   2 w 1"],
    ["   1 w 0", "0000 - F", "   6 b 0", "   1 b 0"],
    ["0000 - F", "   2 w -", "   3 b 0", "0000 - +"],
    ["0000 - -", "   1 b =", "   4 w 1", "0000 - F"],
]
HEADER = [
    "012 Kent Kupası",
    "022 Bursa",
    "032 TUR",
    "042 2025/12/06",
    "052 2026/01/24",
    "092 Team Round Robin",
    "102 Tan, Ece",
    "122 90 min + 30 sec per move",
]
_POINTS_BY_SIGN = {"1": 1, "+": 1, "F": 1, "U": 1, "=": 0.5, "H": 0.5}


def team_lines(teams=TEAMS):
    return [
        f"013 {name:32}" + " ".join(f"{number:4}" for number in numbers)
        for name, numbers in teams.items()
    ]


def league_trf(extra_lines=None, rounds=4, header=HEADER, ids=IDS, ranks=("",) * 6, days=DAYS):
    """Returns the league's TRF file after some rounds. By default it ends with the teams."""
    dates = "  ".join(f"{day:%y/%m/%d}" for day in days[:rounds])
    lines = [*header, f"{'132':91}{dates}"]
    for row, name in enumerate(NAMES):
        cells = CELLS[row][:rounds]
        points = sum(_POINTS_BY_SIGN.get(cell[-1], 0) for cell in cells)
        lines.append(
            f"001 {row + 1:4} m    {name:33} {RATINGS[row]} TUR {ids[row]:>11} 1990/00/00"
            f" {points:4.1f} {ranks[row]:>4}  {'  '.join(cells)}"
        )
    return "\n".join(lines + (team_lines() if extra_lines is None else extra_lines)) + "\n"


def league_list(rows=range(6)):
    """Returns a rating list of these players, as CSV text."""
    lines = [f'{IDS[row]},"{NAMES[row]}",{RATINGS[row]},20,1990,TUR,M' for row in rows]
    return "\n".join(["id,name,rating,k,birth_year,federation,sex", *lines])


def records(text, code):
    """Returns what follows the code in each line that has it."""
    return [line[4:] for line in text.splitlines() if line.startswith(f"{code} ")]


def cells_in(text):
    """Returns each player's cells, which the specification puts at column 92 and every 10 after."""
    lines = [line for line in text.splitlines() if line.startswith("001")]
    return [[line[start : start + 8] for start in range(91, len(line), 10)] for line in lines]


def teams_in(text):
    """Returns each team's players by name. Its name is in columns 5 to 36, and they follow."""
    names = {int(line[:4]): line[10:43].strip() for line in records(text, "001")}
    return {
        line[:32].strip(): [names[int(line[at : at + 4])] for at in range(32, len(line), 5)]
        for line in records(text, "013")
    }
