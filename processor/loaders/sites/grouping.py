"""Sorts a site's views into events, and finds who is who among the views of each.

An event may be renamed while it runs, and a folder may be used again for another. So names alone
do not decide.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import filterfalse

from processor.loaders.joining.draft import EventsDraft, start_dates_conflict
from processor.loaders.joining.people import Entrant, match_entrants, names_are_compatible
from processor.loaders.joining.view_games import ViewGame, read_view_games
from processor.loaders.sites.finder import Site, View
from processor.model.inputs import WrittenEvent
from processor.text.names.folding import fold_alphanumeric


class ViewGroup:
    """The views of one event. Each player is known by their entrant in the first that has them."""

    def __init__(self, draft: EventsDraft, main_view: View, free_pages: list[WrittenEvent]) -> None:
        """`free_pages` have no games and no event yet. Those that are about this one are taken."""
        self._draft = draft
        self._free_pages = free_pages
        self.main_view = main_view
        self.players: list[Entrant] = []
        self.games_by_view: dict[View, list[ViewGame]] = {}
        self.player_by_entrant: dict[Entrant, Entrant] = {}
        self.pages_without_games: list[WrittenEvent] = []
        self._names: set[str] = set()
        self._rounds: set[str] = set()
        self._rounds_by_result: dict[Hashable, set[str]] = defaultdict(set)
        self._opponent_by_seat: dict[tuple[str, Entrant], Entrant] = {}
        self._add(main_view, {})

    @property
    def views(self) -> list[View]:
        return list(self.games_by_view)

    @property
    def files(self) -> set[str]:
        events = (*self.pages_without_games, *(view.event for view in self.views))
        return {event.location.file for event in events}

    @property
    def _stated_round_count(self) -> int:
        return max((page.round_count for page in self.pages_without_games), default=0)

    def _has_name_and_start_of(self, event: WrittenEvent) -> bool:
        has_same_name = event.has_name and fold_alphanumeric(event.name) in self._names
        return has_same_name and not start_dates_conflict(self.main_view.event, event)

    def add_if_same_event(self, view: View) -> bool:
        matches = match_entrants(self.players, view.entrants)
        if not self._is_same_event(view, matches):
            return False
        self._add(view, matches | self._match_by_seat(view, matches))
        return True

    def _is_same_event(self, view: View, matches: dict[Entrant, Entrant]) -> bool:
        event = view.event
        has_same_players = 2 * len(matches) >= len(view.entrants)
        has_new_rounds = view.rounds.isdisjoint(self._rounds)
        if has_new_rounds and 0 < self._stated_round_count < _first_round(view.rounds):
            return False
        if self._has_name_and_start_of(event):
            # A crosstable has everyone, but a club's evenings may each have other players.
            return has_same_players or (has_new_rounds and not self.main_view.is_crosstable)
        if not event.has_name:
            return has_same_players
        if not (view.has_vegas_file_name and has_same_players):
            return False
        known_count = sum(map(self._has_result_of, self._read_games(view, matches)))
        if 2 * known_count > max(view.result_count, 1):
            return True
        # Without results in common, only a round from before a renaming is taken in.
        main_event = self.main_view.event
        have_starts = bool(event.start and main_event.start)
        starts_agree = have_starts and not start_dates_conflict(main_event, event)
        is_undisputed = has_new_rounds or not view.result_count
        is_earlier = not self.main_view.is_crosstable or not has_new_rounds
        return starts_agree and is_undisputed and is_earlier

    def _has_result_of(self, game: ViewGame) -> bool:
        """Says whether the group has this result, and in no other round."""
        rounds = self._rounds_by_result.get(_result_key(game), set())
        return bool(rounds) and (not game.round or not rounds.isdisjoint((game.round, "")))

    def _read_games(self, view: View, matches: dict[Entrant, Entrant]) -> list[ViewGame]:
        player_by_entry = {
            entry: matches.get(entrant, entrant)
            for entrant in view.entrants
            for entry in entrant.entry_rows
        }
        return read_view_games(self._draft, view.game_rows, player_by_entry)

    def _match_by_seat(self, view: View, matches: dict[Entrant, Entrant]) -> dict[Entrant, Entrant]:
        """Matches a name that was abbreviated or corrected, by its having the same opponents."""
        unmatched_entrants = set(view.entrants) - matches.keys()
        if not unmatched_entrants:
            return {}
        candidates_by_entrant: dict[Entrant, set[Entrant]] = defaultdict(set)
        for game in self._read_games(view, matches):
            for player, opponent in _both_sides(game):
                candidate = self._opponent_by_seat.get((game.round, opponent))
                if candidate and player in unmatched_entrants:
                    candidates_by_entrant[player].add(candidate)
        claim_counts = Counter(matches.values())
        for candidates in candidates_by_entrant.values():
            claim_counts.update(candidates)
        return {
            entrant: candidate
            for entrant, (candidate, *further_candidates) in candidates_by_entrant.items()
            if not further_candidates
            and claim_counts[candidate] == 1
            and _may_be_one_person(entrant, candidate)
        }

    def _add(self, view: View, matches: dict[Entrant, Entrant]) -> None:
        games = self._read_games(view, matches)
        self.games_by_view[view] = games
        self.players += [entrant for entrant in view.entrants if entrant not in matches]
        self.player_by_entrant |= matches
        self._rounds |= view.rounds
        if view.event.has_name:
            self._names.add(fold_alphanumeric(view.event.name))
        for page in list(filter(self._has_name_and_start_of, self._free_pages)):
            self._free_pages.remove(page)
            self.pages_without_games.append(page)
        for game in games:
            if game.has_result:
                self._rounds_by_result[_result_key(game)].add(game.round)
            for player, opponent in _both_sides(game):
                self._opponent_by_seat.setdefault((game.round, player), opponent)


def _first_round(rounds: frozenset[str]) -> int:
    return min((int(name) for name in rounds if name.isascii() and name.isdigit()), default=0)


def _result_key(game: ViewGame) -> Hashable:
    return frozenset(game.score_by_player.items())


def _both_sides(game: ViewGame) -> list[tuple[Entrant, Entrant]]:
    """Returns each player with their opponent, for a game that has two players and a round."""
    if game.black is None or not game.round:
        return []
    return [(game.white, game.black), (game.black, game.white)]


def _may_be_one_person(first: Entrant, second: Entrant) -> bool:
    has_same_number = first.start_number > 0 and first.start_number == second.start_number
    return has_same_number or names_are_compatible(first, second)


def group_views(draft: EventsDraft, site: Site, views: list[View]) -> list[ViewGroup]:
    """Gathers each event's views around the most trusted of them, which is the first given."""
    view_files = {view.file for view in views}
    free_pages = [page.event for file, page in site.pages_by_file.items() if file not in view_files]
    groups = []
    while views:
        group = ViewGroup(draft, views[0], free_pages)
        groups.append(group)
        views = views[1:]
        # A view that joins may bring the name or the results by which an earlier one is known.
        while (others := list(filterfalse(group.add_if_same_event, views))) != views:
            views = others
    return groups
