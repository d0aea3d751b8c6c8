"""Makes one event of a group of views, from the games that won the vote."""

from dataclasses import replace
from pathlib import PurePosixPath

from processor.loaders.joining.draft import EventsDraft, merge_event_details
from processor.loaders.joining.people import (
    Entrant,
    fill_missing_details,
    names_are_compatible,
)
from processor.loaders.joining.starting_ranks import fill_in_players
from processor.loaders.joining.view_games import ViewGame
from processor.loaders.sites.ballot import Ballot, Statement
from processor.loaders.sites.finder import Site, View
from processor.loaders.sites.grouping import ViewGroup
from processor.loaders.sites.standings import find_wrong_totals, read_standings
from processor.model.arrays import NO_ROW
from processor.model.codes import PLAYED, SCORE_SYMBOLS
from processor.model.decisions import GAME_CORRECTIONS, Question
from processor.model.inputs import Check, Entries, Pairings
from processor.model.locations import Location
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Problems


class GroupMerger:
    """Moves a group's games and players into its main view, and reports what was outvoted.

    If one result is in dispute, the officer is asked for it. A view that disputes more stays a copy
    of its own, and `resolve/repeats` asks which is right.
    """

    def __init__(self, draft: EventsDraft, site: Site, group: ViewGroup) -> None:
        self._draft = draft
        self._group = group
        self._number = group.main_view.number
        self.entrant_lists = [
            entrant_list
            for entrant_list in site.entrant_lists
            if entrant_list.event.location.file in group.files
        ]
        self._standings = read_standings(site, group)
        self._outcome = Ballot(group.games_by_view, self._standings).count()
        self._disputed_result = self._outcome.find_only_disputed_result()
        self._rival_views = {rival.view for rival in self._outcome.rivals} - {group.main_view}
        if self._disputed_result:
            self._rival_views = set()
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

    @property
    def has_ratings(self) -> bool:
        return any(player.rating > 0 for player in self._group.players)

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
        for entrant_list in self.entrant_lists:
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
            self._ask_about_game("game-in-one-view", [statement], problems)
        if self._disputed_result:
            self._ask_about_game("results-differ", self._disputed_result, problems)
        elif self._standings:
            self._draft.add_checks(self._number, Check.POINTS)
            if names := find_wrong_totals(self._standings, self._sources):
                problems.warn("totals-disagree", location, names=names)

    def _ask_about_game(self, code: str, versions: list[Statement], problems: Problems) -> None:
        """Asks for the result of a game of the event, which is the first of these versions."""
        pairings = self._draft.pairings
        view, _, game = versions[0]
        round_name = pairings[Pairings.round][game.row]
        sides = [game.white, game.black or game.white]
        if pairings[Pairings.white][game.row] not in game.white.entry_rows:
            sides.reverse()
        white, black = (self._draft.entries[Entries.name][side.entry_rows[0]] for side in sides)
        results = [
            phrase(
                "common.result_in",
                result=_format_result(version.game, sides),
                file=PurePosixPath(version.view.file).name,
            )
            for version in versions
        ]
        file = self._group.main_view.file
        question = Question(GAME_CORRECTIONS, white, opponent=black, event=file, round=round_name)
        location = Location(view.file).with_events(self._number, game=game.row)
        details = {"round": round_name, "game": f"{white} - {black}", "results": results}
        problems.error(code, location, question, **details)


def _format_result(game: ViewGame, sides: list[Entrant]) -> str | Phrase:
    result = "-".join(SCORE_SYMBOLS[game.score_by_player[side]] for side in sides)
    return result if game.status == PLAYED else phrase("common.not_played", game=result)
