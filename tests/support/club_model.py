"""What an officer believes a small invented club's folder to hold, kept without any of the program's code."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import date

from tests.support import reference

FIRST_MONTH = reference.month_index(2026, 1)
MONTHS = [FIRST_MONTH, FIRST_MONTH + 1, FIRST_MONTH + 2]
NAMES = {
    "1": "Arslan, Deniz",
    "2": "Bulut, Kemal",
    "3": "Cengiz, Melis",
    "4": "Duman, Orhan",
    "5": "Erdemli, Pelin",
    "6": "Fidan, Rauf",
}
RATINGS = {"1": 1768, "2": 1991, "3": 1732, "4": 1830, "5": 1760, "6": 1953}
BIRTH_YEAR = 1990
ORDINARY_K = 20
MISSPELT_NAME = "Erdemli, Peln"  # player 5, in a file without IDs
NEWCOMER_NAME = "Zorlu, Bora"  # unrated, or else player 1 under another name
RESULTS = ("1-0", "1/2-1/2", "0-1")
LEFT_OUT = "left out"


def opening_list_csv():
    rows = [
        f'{id_},"{NAMES[id_]}",standard,{rating},{ORDINARY_K},{BIRTH_YEAR},100,2050'
        for id_, rating in RATINGS.items()
    ]
    return "\n".join(["id,name,type,rating,k,birth_year,total_games,peak", *rows])


@dataclass
class EventFile:
    """One file. Each game is White, Black and the result; a player is an ID, MISSPELT or NEWCOMER."""

    event: str
    start: date
    games: list
    has_rounds: bool
    by_hand: dict = field(default_factory=dict)  # by game: when it was given, and the result
    left_out: set = field(default_factory=set)  # games
    is_left_out: bool = False

    def content(self):
        lines = ["event,type,start,round,white,black,result"]
        for number, (white, black, result) in enumerate(self.games, 1):
            players = ",".join(f'"{NAMES.get(player, player)}"' for player in (white, black))
            lines.append(
                f"{self.event},standard,{self.start},{number if self.has_rounds else ''},{players},{result}"
            )
        return "\n".join(lines).encode()

    def with_other_result(self, game):
        games = list(self.games)
        white, black, result = games[game]
        games[game] = white, black, RESULTS[(RESULTS.index(result) + 1) % len(RESULTS)]
        return replace(self, games=games, by_hand=dict(self.by_hand), left_out=set(self.left_out))


@dataclass
class ClubModel:
    sheets: dict = field(
        default_factory=lambda: {month: {} for month in MONTHS}
    )  # by month and file, in order of upload
    births: dict = field(
        default_factory=dict
    )  # by player and first month, which is 0 for the start
    k_histories: list = field(
        default_factory=lambda: [dict.fromkeys(MONTHS, ORDINARY_K)]
    )  # each rules file saved
    k: dict = field(default_factory=lambda: dict.fromkeys(MONTHS, ORDINARY_K))
    is_merged: bool = False
    hidden: set = field(default_factory=set)
    published: dict = field(default_factory=dict)  # by month: what its list was made from

    def born(self, player, month):
        dated = {
            since: year
            for (who, since), year in self.births.items()
            if who == player and since <= month
        }
        return dated[max(dated)] if dated else BIRTH_YEAR

    def set_birth_year(self, player, year, since):
        self.births = {
            key: old for key, old in self.births.items() if key[0] != player or key[1] < since
        }
        self.births[player, since] = year

    def set_k(self, k, since):
        self.k = {month: k if month >= since else old for month, old in self.k.items()}
        self.k_histories.append(self.k)

    def remove(self, month, name):
        """What was changed by hand stays with the other copy, if there is one."""
        gone = self.sheets[month].pop(name)
        for sheet in [sheet for sheet in self.sheets[month].values() if sheet.event == gone.event]:
            sheet.left_out |= gone.left_out
            sheet.by_hand |= {
                game: max(given, sheet.by_hand.get(game, given))
                for game, given in gone.by_hand.items()
            }

    def mark_published(self, months):
        for month in months:
            born = {player: self.born(player, month) for player in NAMES}
            self.published[month] = deepcopy(self.sheets[month]), born, self.k[month]

    def abandon(self):
        """What was said of later lists stays."""
        latest = max(self.published)
        for month, (sheets, _, _) in self.published.items():
            self.sheets[month] = deepcopy(sheets)
        for player in NAMES:
            if any(
                born[player] != self.born(player, month)
                for month, (_, born, _) in self.published.items()
            ):
                self.births = {
                    key: year
                    for key, year in self.births.items()
                    if key[0] != player or key[1] > latest
                }
                self.births |= {
                    (player, month): born[player] for month, (_, born, _) in self.published.items()
                }
        if any(k != self.k[month] for month, (_, _, k) in self.published.items()):
            agreeing = [
                k
                for k in self.k_histories
                if all(k[month] == was[2] for month, was in self.published.items())
            ]
            self.k = agreeing[-1]

    def results(self, month, event):
        """The later upload is right, and the latest result set by hand outranks both."""
        copies = [sheet for sheet in self.sheets[month].values() if sheet.event == event]
        games = []
        for number, (white, black, result) in enumerate(copies[-1].games):
            _, result = max(
                (sheet.by_hand[number] for sheet in copies if number in sheet.by_hand),
                default=(0, result),
            )
            is_out = any(sheet.is_left_out or number in sheet.left_out for sheet in copies)
            games.append((white, black, LEFT_OUT if is_out else result))
        return games

    def lists(self, last):
        """Returns each month's ratings and K of the listed players, by the slow reference."""
        federation = reference.ReferenceFederation({})
        for kind in reference.TYPES:
            federation.lists[kind][FIRST_MONTH - 1] = {}
        for player, rating in RATINGS.items():
            federation.lists["standard"][FIRST_MONTH - 1][player] = rating, ORDINARY_K
            federation.facts["standard"][player] = reference.ReferenceTrackRecord(
                100, 2050, FIRST_MONTH - 1
            )
        who = {MISSPELT_NAME: "5", NEWCOMER_NAME: "1" if self.is_merged else NEWCOMER_NAME}
        for month in range(FIRST_MONTH, last + 1):
            federation.born = {player: self.born(player, month) for player in NAMES}
            events = []
            for event, start in {
                sheet.event: sheet.start for sheet in self.sheets[month].values()
            }.items():
                games = [
                    reference.Game(number, who.get(white, white), who.get(black, black), result)
                    for number, (white, black, result) in enumerate(self.results(month, event), 1)
                ]
                events.append(reference.Event(event, "standard", start, games))
            federation.rate(month, events)
            made = federation.lists["standard"][month]
            made |= {
                player: (rating, self.k[month])
                for player, (rating, k) in made.items()
                if k == ORDINARY_K
            }
        return {
            month: {player: listed[player] for player in NAMES}
            for month, listed in federation.lists["standard"].items()
            if month >= FIRST_MONTH
        }
