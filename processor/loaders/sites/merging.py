"""Makes one event of a group of views, from the games that won the vote."""

from collections import Counter
from dataclasses import replace

from processor.loaders.joining.draft import EventsDraft, merge_event_details
from processor.loaders.joining.people import (
    Entrant,
    fill_missing_details,
    match_entrants,
    names_are_compatible,
)
from processor.loaders.joining.starting_ranks import fill_in_players
from processor.loaders.sites.ballot import Ballot, Statement, sum_half_points
from processor.loaders.sites.finder import Site, View
from processor.loaders.sites.grouping import ViewGroup
from processor.model.arrays import NO_ROW
from processor.model.codes import SCORE_SYMBOLS
from processor.model.decisions import GAME_DECISIONS, Question
from processor.model.inputs import Check, Entries, Pairings
from processor.model.locations import Location
from processor.model.problems import Problem, Problems


class GroupMerger:
    """Moves a group's games and players into its main view, and reports what was outvoted.

    A view with as good a claim as the one that it contradicts stays a copy of its own, and
    `resolve/repeats` asks which is right.
    """

    def __init__(self, draft: EventsDraft, site: Site, group: ViewGroup) -> None:
        self._draft = draft
        self._site = site
        self._group = group
        self._number = group.main_view.number
        self._files = group.files
        self._standings = self._read_standings()
        self._outcome = Ballot(group.games_by_view, self._standings).count()
        self._rival_views = {rival.view for rival in self._outcome.rivals} - {group.main_view}
        self._merged_views = [view for view in group.views if view not in self._rival_views]
        # These are the statements whose rows become the event's games.
        self._sources: list[Statement] = []

    def merge(self) -> None:
        self._keep_accepted_games()
        self._keep_their_players()
        self._join_views()
        self._fill_in_players()
        for view in self._rival_views:
            self._make_copy_recognisable(view)

    def _read_standings(self) -> dict[Entrant | None, int]:
        """Returns the half points in the latest ranking, which is the one with the most points."""
        rankings = [
            ranking.half_points_by_name
            for ranking in self._site.rankings
            if ranking.file in self._files
        ]
        latest = max(rankings, key=lambda ranking: sum(ranking.values()), default={})
        entrants = [Entrant([], name, id="", start_number=0, rating=0) for name in latest]
        matches = match_entrants(self._group.players, entrants)
        return {player: latest[entrant.name] for entrant, player in matches.items()}

    def _keep_accepted_games(self) -> None:
        pairings = self._draft.pairings
        date_by_round = self._find_round_dates()
        for view in self._merged_views:
            pairings[Pairings.event][view.game_rows] = NO_ROW
        for version in self._outcome.games:
            statements = [line for line in version if line.view not in self._rival_views]
            if statements:
                self._keep_game(statements, date_by_round)

    def _find_round_dates(self) -> dict[str, int]:
        """Takes them from the pages alone, since Vega's PGN may have the day it was written."""
        written_dates = self._draft.pairings[Pairings.written_date]
        date_by_round: dict[str, int] = {}
        for view, games in self._group.games_by_view.items():
            for game in games:
                if game.possible_dates and game.round and not view.is_pgn:
                    date_by_round.setdefault(game.round, written_dates[game.row])
        return date_by_round

    def _keep_game(self, statements: list[Statement], date_by_round: dict[str, int]) -> None:
        """Keeps the first view's row, with the round and colours that any view gives."""
        pairings = self._draft.pairings
        view, meeting, game = statements[0]
        self._sources.append(statements[0])
        row = game.row
        pairings[Pairings.event][row] = view.number
        pairings[Pairings.white][row] = game.white.entry_rows[0]
        pairings[Pairings.black][row] = game.black.entry_rows[0] if game.black else NO_ROW
        pairings[Pairings.round][row] = meeting.round or game.round
        twins = [statement.game for statement in statements]
        pairings[Pairings.written_date][row] = date_by_round.get(meeting.round, NO_ROW)
        has_colours = pairings[Pairings.has_colours]
        if coloured_twin := next((twin for twin in twins if has_colours[twin.row]), None):
            has_colours[row] = True
            if coloured_twin.white is not game.white:
                self._draft.swap_sides(row)

    def _keep_their_players(self) -> None:
        """Keeps one entry for each player of the main view, and for each other one with a game."""
        entries = self._draft.entries
        players = {player for source in self._sources for player in source.game.players}
        players.update(self._group.main_view.entrants)
        for view in self._merged_views:
            rows = [row for entrant in view.entrants for row in entrant.entry_rows]
            entries[Entries.event][rows] = NO_ROW
        used_numbers = {0}
        for player in self._group.players:
            if player not in players:
                continue
            row = player.entry_rows[0]
            entries[Entries.event][row] = self._view_of(player).number
            # Late entries change the numbers from one round's page to the next.
            if player.start_number and player.start_number in used_numbers:
                entries[Entries.start_number][row] = max(used_numbers) + 1
            used_numbers.add(entries[Entries.start_number][row])

    def _view_of(self, player: Entrant) -> View:
        return next(view for view in self._group.views if player in view.entrants)

    def _join_views(self) -> None:
        """The pages about the whole event are the first to give it what the main view lacks."""
        draft = self._draft
        for page in self._group.pages_without_games:
            draft.events[self._number] = merge_event_details(draft.events[self._number], page)
        for view in self._merged_views[1:]:
            draft.join(view.number, into=self._number)
        if self._outcome.has_second_view:
            draft.add_checks(self._number, Check.SECOND_VIEW)

    def _fill_in_players(self) -> None:
        """The list of players is written anew each time, so it comes before the rounds' files."""
        entries = self._draft.entries
        for entrant_list in self._site.entrant_lists:
            if entrant_list.event.location.file in self._files:
                fill_in_players(self._draft, self._number, entrant_list)
        for entrant, player in self._group.player_by_entrant.items():
            if names_are_compatible(entrant, player):
                fill_missing_details(entries, player, entries, entrant)

    def _make_copy_recognisable(self, view: View) -> None:
        """Gives a rival the event's details and players, so that only its games differ."""
        draft = self._draft
        draft.events[view.number] = replace(
            draft.events[self._number], origin=view.event.origin, round_count=0
        )
        entries = draft.entries
        for entrant in view.entrants:
            if player := self._group.player_by_entrant.get(entrant):
                for column in (Entries.name, Entries.id, Entries.rating):
                    entries[column][entrant.entry_rows] = entries[column][player.entry_rows[0]]

    def needs_problem(self, problem: Problem) -> bool:
        """Says whether a problem in one of the views' files bears on what was taken from it."""
        location = problem.location
        if any(view.file == location.file for view in self._rival_views):
            return True
        if location.game is not None:
            return any(source.game.row == location.game for source in self._sources)
        return any(source.view.file == location.file for source in self._sources)

    def report(self, problems: Problems) -> None:
        location = self._draft.events[self._number].location.with_events(self._number)
        stale_statements = self._outcome.outvoted
        if stale_statements:
            files = sorted({statement.view.file for statement in stale_statements})
            names = list(dict.fromkeys(statement.game.label for statement in stale_statements))
            problems.note("view-outvoted", location, files=files, names=names)
        for statement in self._outcome.doubtful:
            self._ask_if_played(statement, problems)
        if self._standings and Check.POINTS not in self._group.main_view.event.origin.checks:
            self._check_standings(location, problems)

    def _ask_if_played(self, statement: Statement, problems: Problems) -> None:
        pairings = self._draft.pairings
        names = self._draft.entries[Entries.name]
        row = statement.game.row
        white = names[pairings[Pairings.white][row]]
        black = names[pairings[Pairings.black][row]]
        round_name = pairings[Pairings.round][row]
        file = self._group.main_view.file
        question = Question(GAME_DECISIONS, white, opponent=black, event=file, round=round_name)
        result = "-".join(
            SCORE_SYMBOLS[pairings[column][row]]
            for column in (Pairings.white_score, Pairings.black_score)
        )
        problems.error(
            "game-in-one-view",
            Location(statement.view.file).with_events(self._number, game=row),
            question,
            game=f"{white} {result} {black}",
            round=round_name,
        )

    def _check_standings(self, location: Location, problems: Problems) -> None:
        """Warns of totals that the games do not give. Whoever missed a round may have had a bye."""
        games = [source.game for source in self._sources if source.game.has_result]
        game_counts = Counter(player for game in games for player in game.players)
        round_count = len({source.meeting.round for source in self._sources})
        half_points = sum_half_points(games)
        wrong_names = []
        for player, printed_points in self._standings.items():
            surplus = printed_points - half_points[player]
            if player and (surplus < 0 or (surplus > 0 and game_counts[player] >= round_count)):
                wrong_names.append(player.name)
        self._draft.add_checks(self._number, Check.POINTS)
        if wrong_names:
            problems.warn("totals-disagree", location, names=wrong_names)
