"""What an officer believes a small invented club's folder to hold.

The model uses none of the program's code, so that the program can be held against it.
"""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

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
GAMES_SO_FAR = 100
PEAK_RATING = 2050
# This is player 5, in a file without IDs.
MISSPELT_NAME = "Erdemli, Peln"
# This is an unrated player, or player 1 under another name once the two are merged.
NEWCOMER_NAME = "Zorlu, Bora"
RESULTS = ("1-0", "1/2-1/2", "0-1")
LEFT_OUT = "left out"


def opening_list_csv():
    lines = ["id,name,type,rating,k,birth_year,total_games,peak"]
    common_cells = f"{ORDINARY_K},{BIRTH_YEAR},{GAMES_SO_FAR},{PEAK_RATING}"
    for player, rating in RATINGS.items():
        lines.append(f'{player},"{NAMES[player]}",standard,{rating},{common_cells}')
    return "\n".join(lines)


@dataclass
class EventFile:
    """One uploaded file, with the officer's decisions about it."""

    event: str
    start: date
    # Each game is (white, black, result). A player is an ID, MISSPELT_NAME or NEWCOMER_NAME.
    games: list
    has_rounds: bool
    # For a result that the officer set, `by_hand[game_index]` is (when it was set, result).
    corrected_results: dict = field(default_factory=dict)
    # This holds the indexes of the games that the officer left out.
    left_out: set = field(default_factory=set)
    is_left_out: bool = False

    def content(self):
        lines = ["event,type,start,round,white,black,result"]
        for number, (white, black, result) in enumerate(self.games, 1):
            round_cell = number if self.has_rounds else ""
            names = ",".join(f'"{NAMES.get(player, player)}"' for player in (white, black))
            lines.append(f"{self.event},standard,{self.start},{round_cell},{names},{result}")
        return "\n".join(lines).encode()

    def with_other_result(self, game_index):
        games = list(self.games)
        white, black, result = games[game_index]
        next_result = RESULTS[(RESULTS.index(result) + 1) % len(RESULTS)]
        games[game_index] = (white, black, next_result)
        return replace(
            self,
            games=games,
            corrected_results=dict(self.corrected_results),
            left_out=set(self.left_out),
        )


class PublishedInputs(NamedTuple):
    """What a month's list was made from."""

    files_by_name: dict
    birth_years: dict
    k: int


def _ordinary_k_by_month():
    return dict.fromkeys(MONTHS, ORDINARY_K)


def _opening_federation():
    opening_month = FIRST_MONTH - 1
    federation = reference.ReferenceFederation(birth_years={})
    for rating_type in reference.TYPES:
        federation.lists[rating_type][opening_month] = {}
    opening_list = federation.lists["standard"][opening_month]
    for player, rating in RATINGS.items():
        opening_list[player] = reference.ListEntry(rating, ORDINARY_K)
        federation.track_records["standard"][player] = reference.ReferenceTrackRecord(
            total_games=GAMES_SO_FAR, peak=PEAK_RATING, last_game_month=opening_month
        )
    return federation


@dataclass
class ClubModel:
    # `sheets[month][file_name]` is an EventFile. A month's files are in order of upload.
    files: dict = field(default_factory=lambda: {month: {} for month in MONTHS})
    # `birth_year_edits[player, first_month]` is a year. Month 0 means "from the start".
    birth_year_edits: dict = field(default_factory=dict)
    # `k[month]` is the ordinary K, and `k_history` has that dict for each rules file ever saved.
    k: dict = field(default_factory=_ordinary_k_by_month)
    k_history: list = field(default_factory=lambda: [_ordinary_k_by_month()])
    is_merged: bool = False
    hidden: set = field(default_factory=set)
    # `published[month]` is a PublishedInputs.
    published: dict = field(default_factory=dict)

    def birth_year(self, player, month):
        """Returns the birth year that the register gives a player in a month."""
        years_by_first_month = {
            first_month: year
            for (edited_player, first_month), year in self.birth_year_edits.items()
            if edited_player == player and first_month <= month
        }
        if not years_by_first_month:
            return BIRTH_YEAR
        return years_by_first_month[max(years_by_first_month)]

    def set_birth_year(self, player, year, since):
        self.birth_year_edits = {
            (edited_player, first_month): old_year
            for (edited_player, first_month), old_year in self.birth_year_edits.items()
            if edited_player != player or first_month < since
        }
        self.birth_year_edits[player, since] = year

    def set_k(self, k, since):
        self.k = {month: k if month >= since else old_k for month, old_k in self.k.items()}
        self.k_history.append(self.k)

    def remove(self, month, name):
        """Removes a file. What was changed by hand stays with the other copy, if there is one."""
        removed_file = self.files[month].pop(name)
        for copy in self._copies(month, removed_file.event):
            copy.left_out |= removed_file.left_out
            for game_index, correction in removed_file.corrected_results.items():
                # The later of two corrections wins.
                copy.corrected_results[game_index] = max(
                    correction, copy.corrected_results.get(game_index, correction)
                )

    def mark_published(self, months):
        for month in months:
            files_by_name = deepcopy(self.files[month])
            birth_years = self._birth_years(month)
            self.published[month] = PublishedInputs(files_by_name, birth_years, self.k[month])

    def abandon(self):
        """Puts back what the published lists were made from. What was said of later lists stays."""
        for month, inputs in self.published.items():
            self.files[month] = deepcopy(inputs.files_by_name)
        for player in NAMES:
            self._restore_birth_years(player)
        if not self._agrees_with_published(self.k):
            agreeing_versions = [k for k in self.k_history if self._agrees_with_published(k)]
            self.k = agreeing_versions[-1]

    def results(self, month, event):
        """Returns an event's games as (white, black, result), after the officer's decisions.

        The later upload is right, and the latest result set by hand outranks both.
        """
        copies = self._copies(month, event)
        games = []
        for index, (white, black, result) in enumerate(copies[-1].games):
            corrections = [
                copy.corrected_results[index] for copy in copies if index in copy.corrected_results
            ]
            if any(copy.is_left_out or index in copy.left_out for copy in copies):
                result = LEFT_OUT
            elif corrections:
                _, result = max(corrections)
            games.append((white, black, result))
        return games

    def lists(self, last_month):
        """Returns the members' (rating, K) by month and ID, as the reference works them out."""
        federation = _opening_federation()
        lists_by_month = {}
        for month in range(FIRST_MONTH, last_month + 1):
            federation.birth_years = self._birth_years(month)
            federation.rate(month, self._reference_events(month))
            # The reference knows only FIDE's ordinary K, so the club's is put in its place.
            new_list = federation.lists["standard"][month]
            for player, entry in new_list.items():
                if entry.k == ORDINARY_K:
                    new_list[player] = entry._replace(k=self.k[month])
            lists_by_month[month] = {player: new_list[player] for player in NAMES}
        return lists_by_month

    def _copies(self, month, event):
        return [file for file in self.files[month].values() if file.event == event]

    def _birth_years(self, month):
        return {player: self.birth_year(player, month) for player in NAMES}

    def _restore_birth_years(self, player):
        published_years = {
            month: inputs.birth_years[player] for month, inputs in self.published.items()
        }
        if all(year == self.birth_year(player, month) for month, year in published_years.items()):
            return
        latest_month = max(self.published)
        self.birth_year_edits = {
            (edited_player, first_month): year
            for (edited_player, first_month), year in self.birth_year_edits.items()
            if edited_player != player or first_month > latest_month
        }
        for month, year in published_years.items():
            self.birth_year_edits[player, month] = year

    def _agrees_with_published(self, k_by_month):
        return all(k_by_month[month] == inputs.k for month, inputs in self.published.items())

    def _true_id(self, player):
        if player == MISSPELT_NAME:
            return "5"
        if player == NEWCOMER_NAME and self.is_merged:
            return "1"
        return player

    def _reference_events(self, month):
        starts_by_event = {file.event: file.start for file in self.files[month].values()}
        events = []
        for event, start in starts_by_event.items():
            games = [
                reference.Game(number, self._true_id(white), self._true_id(black), result)
                for number, (white, black, result) in enumerate(self.results(month, event), 1)
            ]
            events.append(reference.Event(event, "standard", start, games))
        return events
